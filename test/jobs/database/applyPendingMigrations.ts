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
export const applyPendingMigrations = guaranteed(
  [database.releasesLocks(), database.snapshotFirst(), database.nothingAfterUnlock()],
  async (db: string, options: { allowDestructive?: boolean } = {}) => {
    const pending = (await database.migrations(db))
      .filter((migration) => migration.appliedAt === null)
      .sort((a, b) => a.version - b.version);
    if (!pending.length) return [];

    const risky = pending.find((migration) => migration.destructive);
    if (risky && !options.allowDestructive) {
      throw new Error(`Migration ${risky.version} (${risky.name}) is destructive`);
    }

    return withLock(`migrate:${db}`, async () => {
      const backup = await database.snapshot(db);
      if (!backup.verified) throw new Error(`Snapshot ${backup.id} failed verification`);

      const applied: number[] = [];
      for (const { version, statements } of pending) {
        for (const sql of statements) await database.execute(db, sql);
        await database.execute(db, `INSERT INTO schema_versions (version) VALUES (${version})`);
        applied.push(version);
      }
      return applied;
    });
  },
);
