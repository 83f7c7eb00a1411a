import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const DB = "analytics";
const PARTITIONED = ["events", "page_views"];

function monthStart(from: Date, offset: number): string {
  return new Date(Date.UTC(from.getUTCFullYear(), from.getUTCMonth() + offset, 1)).toISOString().slice(0, 10);
}

// expect proved
export const createMonthlyPartitions = guaranteed(
  [database.onlyDatabases([DB]), database.onlyStatements(["CREATE"])],
  async (monthsAhead: number = 3) => {
    const now = new Date();
    const existing = new Set((await database.tables(DB)).map((table) => table.name));
    const created: string[] = [];

    for (const parent of PARTITIONED) {
      for (let offset = 0; offset <= Math.min(monthsAhead, 12); offset++) {
        const [from, to] = [monthStart(now, offset), monthStart(now, offset + 1)];
        const name = `${parent}_${from.slice(0, 7).replace("-", "_")}`;
        if (existing.has(name)) continue;
        const sql = [`CREATE TABLE ${name}`, `PARTITION OF ${parent}`, `FOR VALUES FROM ('${from}') TO ('${to}')`];
        await database.execute(DB, sql.join(" "));
        created.push(name);
      }
    }
    return created;
  },
);
