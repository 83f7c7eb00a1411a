import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

async function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  await database.lock(name);
  try {
    return await work();
  } finally {
    await database.unlock(name);
  }
}

async function inMaintenance<T>(db: string, work: () => Promise<T>): Promise<T> {
  try {
    await database.setMode(db, "maintenance");
    return await work();
  } finally {
    await database.setMode(db, "live");
  }
}

// expect proved
export const resyncSequences = guaranteed(
  [database.endsLive(), database.releasesLocks(), database.snapshotFirst(), database.nothingAfterUnlock()],
  async (db: string) => {
    const names = (await database.tables(db))
      .filter((table) => table.rows > 0 && /^\w+$/.test(table.name))
      .map((table) => table.name);
    if (names.length === 0) return null;

    return withLock(`sequences:${db}`, async () => {
      const backup = await database.snapshot(db);
      if (!backup.verified) throw new Error(`Snapshot ${backup.id} did not verify`);

      await inMaintenance(db, async () => {
        for (const name of names) {
          await database.execute(db, `SELECT setval('${name}_id_seq', (SELECT max(id) FROM ${name}))`);
        }
      });
      return { snapshot: backup.id, sequences: names.length };
    });
  },
);
