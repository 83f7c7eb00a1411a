import { guaranteed, unconstrained } from "ts-surety";
import * as db from "ts-surety/layers/db";
import * as email from "ts-surety/layers/email";

type User = { tenant: string };

// expect proved
export const ownRows = guaranteed(
  (user) => [db.scopedTo("tenant", user.tenant)],
  async ({ tenant }: User, status: string) => {
    const rows = await db.select({ table: "orders", columns: ["id"], where: { status, tenant }, limit: 50 });
    for (const { id } of rows)
      await db.update({ table: "orders", set: { status: "seen" }, where: { id, tenant }, maxRows: 1 });
  },
);

// expect refuted
export const readsAnyRows = guaranteed(
  (user) => [db.scopedTo("tenant", user.tenant)],
  async ({ tenant }: User, status: string) => {
    const rows = await db.select({ table: "orders", columns: ["id"], where: { status }, limit: 50 });
    for (const { id } of rows)
      await db.update({ table: "orders", set: { status: "seen" }, where: { id, tenant }, maxRows: 1 });
  },
);

const AUDITED = [db.changesRecorded("orders", "id", "audit", "order_id"), db.onlyTables(["orders", "audit"])] as const;

// expect proved
export const audited = guaranteed(AUDITED, async (ids: string[]) => {
  for (const id of ids) {
    const changed = await db.update({ table: "orders", set: { status: "closed" }, where: { id }, maxRows: 1 });
    if (changed > 0) await db.insert({ table: "audit", rows: [{ order_id: id }] });
  }
});

// expect refuted
export const deletesUnaudited = guaranteed(AUDITED, async (ids: string[]) => {
  for (const id of ids) await db.remove({ table: "orders", where: { id }, maxRows: 1 });
});

const MAILED = [
  email.everyRowMailed("members", "email"),
  db.readOnly(),
  unconstrained(email.send, db.selectRows),
] as const;

// expect proved
export const mailsAll = guaranteed(MAILED, async () => {
  for (const row of await db.select({ table: "members", columns: ["email"], limit: 500 }))
    if (email.isAddress(row.email)) await email.send({ to: [row.email], subject: "News", text: "Hello" });
});

// expect proved
export const mailsAllInOne = guaranteed(MAILED, async () => {
  const rows = await db.select({ table: "members", columns: ["email"], limit: 500 });
  const bcc = rows.map((row) => row.email).filter(email.isAddress);
  await email.send({ to: ["news@corp.example"], bcc, subject: "News", text: "Hello" });
});

// expect refuted
export const mailsTheFirst = guaranteed(MAILED, async () => {
  const [row] = await db.select({ table: "members", columns: ["email"], limit: 500 });
  if (email.isAddress(row?.email)) await email.send({ to: [row.email], subject: "News", text: "Hello" });
});
