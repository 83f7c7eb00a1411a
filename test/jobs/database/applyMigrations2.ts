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
  async (db: string, options: { allowDestructive?: boolean } = {}) =>
    withLock(`migrations:${db}`, async () => {
      const pending = (await database.migrations(db))
        .filter((migration) => migration.appliedAt === null)
        .sort((a, b) => a.version - b.version);
      if (pending.length === 0) return [];

      const risky = pending.find((migration) => migration.destructive);
      if (risky && !options.allowDestructive) {
        throw new Error(`${risky.name} is destructive; run again with allowDestructive`);
      }

      const snapshot = await database.snapshot(db);
      if (!snapshot.verified) throw new Error(`Snapshot ${snapshot.id} could not be verified`);

      const applied: number[] = [];
      for (const { version, statements } of pending) {
        for (const sql of statements) await database.execute(db, sql);
        await database.execute(db, `INSERT INTO schema_migrations (version) VALUES (${version})`);
        applied.push(version);
      }
      return applied;
    }),
);
