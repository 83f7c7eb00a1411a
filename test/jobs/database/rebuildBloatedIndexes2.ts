import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const DATABASES = ["orders", "catalog"] as const;
const IDENTIFIER = /^[a-z_][a-z0-9_]*$/;

function statementsFor(table: database.Table, threshold: number): string[] {
  if (!IDENTIFIER.test(table.name)) return [];
  const bloated = table.indexes.filter((index) => index.bloat > threshold && IDENTIFIER.test(index.name));
  if (bloated.length === 0) return [];
  return [...bloated.map((index) => `REINDEX INDEX CONCURRENTLY ${index.name}`), `ANALYZE ${table.name}`];
}

// expect proved
export const rebuildBloatedIndexes = guaranteed(
  [
    database.onlyDatabases(["orders", "catalog"]),
    database.onlyStatements(["REINDEX", "ANALYZE"]),
    database.singleStatements(),
  ],
  async (threshold: number = 0.3) => {
    const deadline = Date.now() + 45 * 60_000;
    let executed = 0;

    for (const db of DATABASES) {
      const smallestFirst = (await database.tables(db)).sort((a, b) => a.rows - b.rows);
      for (const sql of smallestFirst.flatMap((table) => statementsFor(table, threshold))) {
        if (Date.now() > deadline) return { executed, finished: false };
        await database.execute(db, sql);
        executed += 1;
      }
    }
    return { executed, finished: true };
  },
);
