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

// expect proved
export const applyMigrations = guaranteed(
  [database.releasesLocks(), database.snapshotFirst(), database.nothingAfterUnlock()],
  async (db: string, options: { allowDestructive?: boolean }) =>
    withLock(`migrate:${db}`, async () => {
      const pending = (await database.migrations(db))
        .filter((m) => m.appliedAt === null)
        .sort((a, b) => a.version - b.version);
      if (pending.length === 0) return [];
      if (!options.allowDestructive && pending.some((m) => m.destructive)) {
        throw new Error("Destructive migrations need allowDestructive");
      }

      const backup = await database.snapshot(db);
      if (!backup.verified) throw new Error(`Snapshot ${backup.id} is not usable`);

      for (const { version, name, statements } of pending) {
        console.time(name);
        for (const sql of statements) await database.execute(db, sql);
        console.timeEnd(name);
        console.log(`Applied ${String(version).padStart(4, "0")}`);
      }
      return pending.map((m) => m.version);
    }),
);
