import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { SMTPServer } from "smtp-server";
import { afterAll, beforeEach, expect, test } from "vitest";
import * as db from "../../runtime/layers/db.js";
import * as email from "../../runtime/layers/email.js";
import { runUnproved, stub } from "../../runtime/testing/index.js";
import { outcome } from "./support.js";

const inbox = [];
const logins = [];
let connections = 0;
const server = new SMTPServer({
  disabledCommands: ["STARTTLS"],
  authOptional: true,
  allowInsecureAuth: true,
  onConnect: (_session, done) => (connections++, done()),
  onAuth: ({ username, password }, _session, done) => (logins.push(password), done(null, { user: username })),
  disableReverseLookup: true,
  onRcptTo: ({ address }, _session, done) => done(address.startsWith("gone@") ? new Error("No such user") : undefined),
  async onData(stream, { envelope }, done) {
    inbox.push({ to: envelope.rcptTo.map(({ address }) => address), raw: await text(stream) });
    done();
  },
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
afterAll(() => new Promise((resolve) => server.close(resolve)));

const [ANN, BOB, EVE] = ["ann@corp.example", "o'bob+x@corp.example", "eve@evil.example"];
const HOST = `127.0.0.1:${server.server.address().port}`;
const send = (more?) => email.send({ to: [ANN], subject: "Hi", text: "Hello", ...more });
const corp = email.onlyDomains(["corp.example"]);

beforeEach(() => {
  inbox.length = logins.length = connections = 0;
  email.configure({ url: `smtp://${HOST}`, from: "news@corp.example" });
});

test("a message reaches exactly its recipients, and says who was refused", async () => {
  const body = `\r\n.\r\nRCPT TO:<${EVE}>\r\n`;
  const delivery = await runUnproved(() => send({ cc: ["gone@corp.example"], bcc: [BOB], text: body }), [corp]);
  expect(delivery).toEqual({ accepted: [ANN, BOB], rejected: ["gone@corp.example"] });
  expect(inbox).toEqual([{ to: [ANN, BOB], raw: expect.stringContaining(`RCPT TO:<${EVE}>`) }]);
  expect(inbox[0].raw).toContain("Subject: Hi\r\n");
  expect(inbox[0].raw).not.toContain(BOB);
});

test("without a server it says so", async () => {
  email.configure({ url: undefined, from: ANN });
  await expect(runUnproved(send)).rejects.toThrow("The email layer has no server");
});

test.each([undefined, "", "News"])("with the sender %j, nothing is sent", async (from) => {
  email.configure({ url: `smtp://${HOST}`, from });
  await expect(runUnproved(send)).rejects.toThrow("The email layer has no sender");
  expect(connections).toBe(0);
});

test("a password goes in clear only if the URL says so", async () => {
  for (const url of [`smtp://me:pw@${HOST}`, `smtp://me:pw@${HOST}?ignoreTLS=true`]) {
    email.configure({ url, from: ANN });
    await expect(runUnproved(send)).rejects.toThrow("STARTTLS");
  }
  expect([logins, inbox]).toEqual([[], []]);
  email.configure({ url: `smtp://me:pw@${HOST}?requireTLS=false`, from: ANN });
  await runUnproved(send);
  expect(logins).toEqual(["pw"]);
});

test("a URL that cannot be parsed is not quoted", async () => {
  email.configure({ url: `smtp://me:SECRET/@${HOST}`, from: ANN });
  const error = await runUnproved(send).catch((error) => error);
  expect(inspect(error)).toMatch(/^(?!.*SECRET).*is not an smtp/s);
});

test("many sends share a few connections", async () => {
  await runUnproved(() => Promise.all(Array.from({ length: 60 }, () => send())));
  expect([inbox.length, connections]).toEqual([60, 5]);
});

test.each([
  ...[
    `${EVE},${ANN}`,
    `"${ANN}" <${EVE}>`,
    `Eve <${EVE}> ${ANN}`,
    `${EVE}\r\n${ANN}`,
    "eve%evil.example@corp.example",
    "Ann@corp.example",
  ].map((address) => [{ to: [address] }, corp, "requires"]),
  [{ bcc: [`${EVE},${ANN}`] }, corp, "requires"],
  [{ subject: `Hi\r\nBcc: ${EVE}` }, corp, "requires"],
  [{ to: [EVE] }, corp, "guarantee"],
  [{ cc: [EVE] }, corp, "guarantee"],
  [{ bcc: [EVE] }, corp, "guarantee"],
  [{ to: ["eve@evilcorp.example"] }, corp, "guarantee"],
  [{ cc: [BOB] }, email.only([ANN]), "guarantee"],
  [{ bcc: [ANN] }, email.uniqueRecipients(), "guarantee"],
  [{ cc: [BOB] }, email.recipientsAtMost(1), "guarantee"],
  [{}, email.atMost(0), "guarantee"],
])("%j is refused before it is sent", async (more, contract, expected) => {
  expect(await outcome(() => send(more), contract)).toBe(expected);
  expect(inbox).toEqual([]);
});

test.each([
  [{}, ANN, "ok"],
  [{}, BOB, "guarantee"],
  [{ where: {} }, ANN, "guarantee"],
  [{ where: { consented: ["!=", true] } }, ANN, "guarantee"],
  [{ table: "leads" }, ANN, "guarantee"],
])("recipients come from the stated query (%#)", async (more, to, expected) => {
  const rows = stub(db.selectRows, () => [{ email: ANN, manager: BOB }], { known: { table: ["users", "leads"] } });
  const job = async () => {
    await db.select({ table: "users", columns: ["email", "manager"], where: { consented: true }, limit: 9, ...more });
    await send({ to: [to] });
  };
  expect(await outcome(job, email.recipientsFrom("users", "email", { consented: true })).finally(rows.restore)).toBe(
    expected,
  );
  expect(inbox).toHaveLength(expected === "ok" ? 1 : 0);
});
