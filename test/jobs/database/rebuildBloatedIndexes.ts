import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const DATABASES = ["orders", "catalog"];
const IDENTIFIER = /^[a-z_][a-z0-9_]*$/i;
const BLOAT_THRESHOLD = 0.4;

// expect proved
export const rebuildBloatedIndexes = guaranteed(
  [database.onlyDatabases(DATABASES), database.onlyStatements(["REINDEX", "ANALYZE"]), database.singleStatements()],
  async () => {
    const report: string[] = [];

    for (const db of DATABASES) {
      const worst = (await database.tables(db))
        .flatMap((table) => table.indexes.map((index) => ({ table: table.name, ...index })))
        .filter(({ bloat }) => bloat > BLOAT_THRESHOLD)
        .sort((a, b) => b.bloat - a.bloat)
        .slice(0, 5);

      for (const { table, name, bloat } of worst) {
        if (!IDENTIFIER.test(name) || !IDENTIFIER.test(table)) {
          report.push(`${db}: skipped oddly named index ${JSON.stringify(name)}`);
          continue;
        }
        const started = Date.now();
        await database.execute(db, `REINDEX INDEX CONCURRENTLY ${name}`);
        await database.execute(db, `ANALYZE ${table}`);
        report.push(`${db}.${name}: ${(bloat * 100).toFixed(0)}% bloat, rebuilt in ${Date.now() - started} ms`);
      }
    }
    return report;
  },
);
