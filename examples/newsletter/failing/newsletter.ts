// The query has lost its filter, so people who never consented would get mail.
import { guaranteed } from "ts-surety";
import * as db from "ts-surety/layers/db";
import * as email from "ts-surety/layers/email";
import * as fs from "ts-surety/layers/fs";

interface User {
  name: string;
  email: string;
}

export const sendNewsletter = guaranteed(
  [
    db.readOnly(),
    db.onlyTables(["users"]),
    email.recipientsFrom("users", "email", { consented: true }),
    email.uniqueRecipients(),
    fs.onlyUnder(["/reports"]),
  ],
  async (edition: string) => {
    if (!fs.isName(edition)) throw new Error("An edition's name is letters, digits, dots and dashes.");
    const users = await db.select<User>({
      table: "users",
      columns: ["name", "email"],
      orderBy: "name",
      limit: 1000,
    });

    const sent = new Set<string>();
    for (const user of users) {
      if (!email.isAddress(user.email) || sent.has(user.email)) continue;
      sent.add(user.email);
      await email.send({ to: [user.email], subject: "Our news", text: `Hello ${user.name}, here is ${edition}.` });
    }

    await fs.mkdir("/reports");
    await fs.write(`/reports/${edition}.txt`, `Sent to ${sent.size} of ${users.length} consenting users.\n`);
  },
);
