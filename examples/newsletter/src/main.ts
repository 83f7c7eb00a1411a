// Starts an embedded database and a mail server on loopback, then runs the job against them.
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { SMTPServer } from "smtp-server";
import * as db from "ts-surety/layers/db";
import * as email from "ts-surety/layers/email";
import * as fs from "ts-surety/layers/fs";
import { sendNewsletter } from "./newsletter.js";

const mail = new SMTPServer({
  disabledCommands: ["AUTH", "STARTTLS"],
  disableReverseLookup: true,
  onData(stream, { envelope }, done) {
    for (const { address } of envelope.rcptTo) console.log(`mail for ${address}`);
    stream.on("end", () => done()).resume();
  },
});
await new Promise<void>((resolve) => mail.listen(0, "127.0.0.1", resolve));

email.configure({ url: `smtp://127.0.0.1:${(mail.server.address() as AddressInfo).port}`, from: "news@example.com" });
fs.configure({ root: "out" });
db.configure({
  inMemory: true,
  setup: `
    create table users (name text, email text, consented boolean);
    insert into users values
      ('One', 'one@example.com', true),
      ('One again', 'one@example.com', true),
      ('Two', 'two@example.com', true),
      ('Declined', 'declined@example.com', false),
      ('Smuggled', 'a@example.org,b@example.com', true);`,
});

try {
  await sendNewsletter("spring");
  console.log(`out/reports/spring.txt: ${readFileSync("out/reports/spring.txt", "utf8").trim()}`);
} finally {
  await db.close();
  mail.close();
}
