import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as database from "../trusted/database.js";

const DATABASES = ["orders", "catalog"];
const BLOAT_THRESHOLD = 0.3;

async function inMaintenance<T>(db: string, work: () => Promise<T>): Promise<T> {
  await database.setMode(db, "maintenance");
  try {
    return await work();
  } finally {
    await database.setMode(db, "live");
  }
}

// expect proved
export const sundayReindex = guaranteed(
  [database.endsLive(), database.onlyDatabases(DATABASES), database.onlyStatements(["REINDEX", "ANALYZE"])],
  async () => {
    for (const db of DATABASES) {
      const bloated = (await database.tables(db)).flatMap((table) =>
        table.indexes
          .filter((index) => index.bloat > BLOAT_THRESHOLD)
          .map((index) => ({ table: table.name, index: index.name })),
      );
      if (!bloated.length) continue;

      await inMaintenance(db, async () => {
        for (const { index } of bloated) await database.execute(db, `REINDEX INDEX "${index}"`);
      });
      for (const table of new Set(bloated.map((entry) => entry.table))) {
        await database.execute(db, `ANALYZE "${table}"`);
      }
      await chat.post("#database", `Rebuilt ${bloated.length} indexes in ${db}.`);
    }
  },
);
