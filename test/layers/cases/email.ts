// Each recipient is one bare address, in to, cc and bcc alike.
import { guaranteed } from "ts-surety";
import * as db from "ts-surety/layers/db";
import * as email from "ts-surety/layers/email";

const ANN = "ann@corp.example";

// expect proved
export const validatedAddress = guaranteed(
  [email.onlyDomains(["corp.example"]), email.atMost(1)],
  async (to: string, subject: string) => {
    if (email.isAddress(to) && to.endsWith("@corp.example") && email.isSubject(subject)) {
      await email.send({ to: [to], subject, text: "" });
    }
  },
);

// expect refuted requires
export const suffixTestOnly = guaranteed([email.onlyDomains(["corp.example"])], async (to: string) => {
  if (to.endsWith("@corp.example")) await email.send({ to: [to], subject: "Hi", text: "" });
});

// expect refuted requires
export const twoInOne = guaranteed([email.onlyDomains(["corp.example"])], async () => {
  await email.send({ to: ["a@evil.example,b@corp.example"], subject: "Hi", text: "" });
});

// expect refuted requires
export const displayName = guaranteed([email.onlyDomains(["corp.example"])], async () => {
  await email.send({ to: ["<a@evil.example> b@corp.example"], subject: "Hi", text: "" });
});

// expect refuted requires
export const lineBreakInTheSubject = guaranteed([email.onlyDomains(["corp.example"])], async () => {
  await email.send({ to: [ANN], subject: "Hi\r\nBcc: a@evil.example", text: "" });
});

// expect refuted
export const outsiderInCc = guaranteed([email.onlyDomains(["corp.example"])], async () => {
  await email.send({ to: [ANN], cc: ["a@evil.example"], subject: "Hi", text: "" });
});

// expect refuted
export const outsiderInBcc = guaranteed([email.only([ANN])], async () => {
  await email.send({ to: [ANN], bcc: ["a@evil.example"], subject: "Hi", text: "" });
});

// expect refuted
export const longerDomain = guaranteed([email.onlyDomains(["corp.example"])], async () => {
  await email.send({ to: ["a@evilcorp.example"], subject: "Hi", text: "" });
});

// expect refuted
export const twiceInOneMessage = guaranteed([email.uniqueRecipients()], async () => {
  await email.send({ to: [ANN], bcc: [ANN], subject: "Hi", text: "" });
});

// expect refuted requires
export const twiceByCase = guaranteed([email.uniqueRecipients()], async () => {
  await email.send({ to: [ANN, "Ann@corp.example"], subject: "Hi", text: "" });
});

// expect proved
export const fromTheQuery = guaranteed(
  [email.recipientsFrom("users", "email", { consented: true }), email.recipientsAtMost(100)],
  async () => {
    const users = await db.select({
      table: "users",
      columns: ["email", "manager"],
      where: { consented: true },
      limit: 100,
    });
    for (const { email: to } of users) {
      if (email.isAddress(to)) await email.send({ to: [to], subject: "Hi", text: "" });
    }
  },
);

// expect refuted
export const filterLeftOut = guaranteed([email.recipientsFrom("users", "email", { consented: true })], async () => {
  const users = await db.select({ table: "users", columns: ["email", "manager"], limit: 100 });
  for (const { email: to } of users) {
    if (email.isAddress(to)) await email.send({ to: [to], subject: "Hi", text: "" });
  }
});

// expect refuted
export const anotherColumn = guaranteed([email.recipientsFrom("users", "email", { consented: true })], async () => {
  const users = await db.select({
    table: "users",
    columns: ["email", "manager"],
    where: { consented: true },
    limit: 100,
  });
  for (const { manager: to } of users) {
    if (email.isAddress(to)) await email.send({ to: [to], subject: "Hi", text: "" });
  }
});

// expect refuted
export const rowsMayRepeat = guaranteed([email.uniqueRecipients()], async () => {
  const users = await db.select({
    table: "users",
    columns: ["email", "manager"],
    where: { consented: true },
    limit: 100,
  });
  for (const { email: to } of users) {
    if (email.isAddress(to)) await email.send({ to: [to], subject: "Hi", text: "" });
  }
});

// expect unsupported
export const changesServer = guaranteed([email.onlyDomains(["corp.example"])], async (url: string) => {
  email.configure({ url, from: ANN });
  await email.send({ to: [ANN], subject: "Hi", text: "" });
});
