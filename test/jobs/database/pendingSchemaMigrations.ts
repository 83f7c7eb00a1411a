import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

class Migrator {
  readonly applied: number[] = [];
  constructor(private readonly db: string) {}

  async pending(): Promise<database.Migration[]> {
    const all = await database.migrations(this.db);
    return all.filter((m) => m.appliedAt === null).sort((a, b) => a.version - b.version);
  }

  async apply(migration: database.Migration): Promise<void> {
    for (const sql of migration.statements) await database.execute(this.db, sql);
    await database.execute(this.db, `INSERT INTO schema_migrations (version) VALUES (${migration.version})`);
    this.applied.push(migration.version);
  }
}

// expect proved
export const pendingSchemaMigrations = guaranteed(
  [database.snapshotFirst(), database.releasesLocks(), database.nothingAfterUnlock()],
  async (db: string, options: { allowDestructive?: boolean } = {}) => {
    const migrator = new Migrator(db);
    const lockName = `migrate:${db}`;

    await database.lock(lockName);
    try {
      const pending = await migrator.pending();
      if (pending.length === 0) return [];
      if (!options.allowDestructive && pending.some((m) => m.destructive))
        throw new Error("Destructive migrations need sign-off");

      const backup = await database.snapshot(db);
      if (!backup.verified) throw new Error(`Snapshot of ${db} could not be verified`);

      for (const migration of pending) await migrator.apply(migration);
      return migrator.applied;
    } finally {
      await database.unlock(lockName);
    }
  },
);
