import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const DB = "orders";
const IDENTIFIER = /^[a-z_][a-z0-9_]*$/;
const MAX_LAG_SECONDS = 20;

interface Constraint {
  table: string;
  name: string;
}

function quote(identifier: string): string {
  if (!IDENTIFIER.test(identifier)) throw new Error(`Not a plain identifier: ${identifier}`);
  return `"${identifier}"`;
}

// expect proved
export const validateForeignKeys = guaranteed(
  [database.onlyDatabases([DB]), database.onlyStatements(["ALTER"]), database.singleStatements()],
  async (pending: Constraint[]) => {
    const sizes = new Map((await database.tables(DB)).map(({ name, rows }) => [name, rows]));
    const smallestFirst = pending
      .filter(({ table }) => sizes.has(table))
      .sort((a, b) => sizes.get(a.table)! - sizes.get(b.table)!);

    const report = { valid: [] as string[], failed: [] as string[], postponed: [] as string[] };
    for (const { table, name } of smallestFirst) {
      if ((await database.replicaLag()) > MAX_LAG_SECONDS) {
        report.postponed.push(name);
        continue;
      }
      try {
        await database.execute(DB, `ALTER TABLE ${quote(table)} VALIDATE CONSTRAINT ${quote(name)}`);
        report.valid.push(name);
      } catch (error) {
        console.error(`Could not validate ${name}`, error);
        report.failed.push(name);
      }
    }
    return report;
  },
);
