// Only the database knows its tables and how many rows match, so the effects check those.
import { guaranteed } from "ts-surety";
import * as db from "ts-surety/layers/db";

// expect proved
export const readsTwoColumns = guaranteed(
  [db.readOnly(), db.onlyTables(["users"]), db.rowsReadAtMost(10), db.onlyColumns("users", ["id", "name"])],
  async (name: string) => {
    await db.select({ table: "users", columns: ["id"], where: { name }, limit: 10 });
  },
);

// expect refuted
export const anyTable = guaranteed([db.onlyTables(["users"])], async (table: string) => {
  await db.select({ table, columns: ["id"], limit: 1 });
});

// expect refuted
export const sqlInATableName = guaranteed([db.onlyTables(["users"])], async () => {
  await db.select({ table: "users, secrets", columns: ["id"], limit: 1 });
});

// expect refuted
export const sqlInAColumnName = guaranteed([db.onlyColumns("users", ["id", "name"])], async () => {
  await db.select({ table: "users", columns: ["id, password"], limit: 1 });
});

// expect refuted
export const filtersByAHiddenColumn = guaranteed([db.onlyColumns("users", ["id", "name"])], async (guess: string) => {
  await db.select({ table: "users", columns: ["id"], where: { password: guess }, limit: 1 });
});

// expect refuted
export const writes = guaranteed([db.readOnly()], async () => {
  await db.insert({ table: "users", rows: [{ id: 1 }] });
});

// expect proved
export const scopedWrites = guaranteed(
  [db.writesScopedTo("tenant", "acme"), db.rowsAffectedAtMost(3)],
  async (id: number, name: string) => {
    await db.insert({ table: "users", rows: [{ tenant: "acme", id, name }] });
    await db.update({ table: "users", set: { name }, where: { tenant: "acme", id }, maxRows: 1 });
    await db.remove({ table: "users", where: { tenant: "acme", id }, maxRows: 1 });
  },
);

// expect refuted
export const unscopedUpdate = guaranteed([db.writesScopedTo("tenant", "acme")], async (id: number) => {
  await db.update({ table: "users", set: { name: "x" }, where: { id }, maxRows: 1 });
});

// expect refuted
export const handsARowOver = guaranteed([db.writesScopedTo("tenant", "acme")], async (tenant: string) => {
  await db.update({ table: "users", set: { tenant }, where: { tenant: "acme" }, maxRows: 1 });
});

// expect refuted
export const everyOtherTenant = guaranteed([db.writesScopedTo("tenant", "acme")], async () => {
  await db.remove({ table: "users", where: { tenant: ["!=", "acme"] }, maxRows: 1 });
});

// expect refuted
export const tooManyRows = guaranteed([db.rowsAffectedAtMost(10)], async () => {
  await db.remove({ table: "users", where: {}, maxRows: 11 });
});

// expect refuted requires
export const negativeRows = guaranteed([db.rowsAffectedAtMost(10)], async (maxRows: number) => {
  if (Number.isInteger(maxRows) && maxRows <= 10) await db.remove({ table: "users", where: {}, maxRows });
});

// expect unsupported
export const changesDatabase = guaranteed([db.readOnly()], async (url: string) => {
  db.configure({ url });
  await db.select({ table: "users", columns: ["id"], limit: 1 });
});

// expect proved, no warnings
export const movesInATransaction = guaranteed([db.rowsAffectedAtMost(2)], async (id: number) => {
  const left = await db.transaction(async () => {
    await db.insert({ table: "archive", rows: [{ id }] });
    return 1;
  });
  await db.remove({ table: "users", where: { id }, maxRows: left });
});

// expect refuted
export const deletesInATransaction = guaranteed([db.noDeletes()], (id: number) =>
  db.transaction(() => db.remove({ table: "users", where: { id }, maxRows: 1 })),
);

// expect refuted
export const retriesATransaction = guaranteed([db.rowsAffectedAtMost(1)], async (id: number) => {
  const add = () => db.transaction(() => db.insert({ table: "users", rows: [{ id }] }));
  await add().catch(add);
});
