import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TARGETS: readonly string[] = ["staging", "demo"];

const SENSITIVE: Record<string, string[]> = {
  accounts: ["email", "phone", "address"],
  cards: ["holder", "last4"],
  sessions: ["ip"],
};

function assertTarget(name: string): void {
  if (!TARGETS.includes(name)) throw new Error(`${name} may hold real data`);
}

// expect proved
export const scrubStaging = guaranteed(
  [database.onlyDatabases(TARGETS), database.onlyStatements(["UPDATE"])],
  async (target: string) => {
    const db = target.trim().toLowerCase();
    assertTarget(db);

    const report: { table: string; affected: number }[] = [];
    for (const [table, columns] of Object.entries(SENSITIVE)) {
      const assignments = columns.map((column) => `${column} = NULL`).join(", ");
      const { affected } = await database.execute(db, `UPDATE ${table} SET ${assignments}`);
      report.push({ table, affected });
    }
    console.table(report);
  },
);
