import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

async function releaseAll(names: string[]): Promise<void> {
  const errors: unknown[] = [];
  for (const name of names.toReversed()) {
    await database.unlock(name).catch((error) => errors.push(error));
  }
  if (errors.length > 0) throw new AggregateError(errors, "Some locks may still be held");
}

function renames(live: string, staged: string): string[] {
  return [`ALTER TABLE ${live} RENAME TO ${live}_old`, `ALTER TABLE ${staged} RENAME TO ${live}`];
}

// expect proved
export const swapTables = guaranteed(
  [database.nothingAfterUnlock(), database.onlyStatements(["ALTER TABLE"]), database.releasesLocks()],
  async (table: "prices" | "stock") => {
    const staged = `${table}_next`;
    const held: string[] = [];
    try {
      for (const name of [table, staged]) {
        await database.lock(name);
        held.push(name);
      }
      for (const sql of renames(table, staged)) {
        await database.execute("catalogue", sql);
      }
    } finally {
      await releaseAll(held);
    }
  },
);
