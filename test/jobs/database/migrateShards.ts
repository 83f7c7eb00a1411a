import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const SHARDS = Array.from({ length: 4 }, (_, n) => `orders_${n}`);

async function migrate(shard: string, statements: readonly string[]): Promise<void> {
  const { verified } = await database.snapshot(shard);
  if (!verified) throw new Error("unverified snapshot");
  for (const statement of statements) {
    await database.execute(shard, statement);
  }
}

// expect proved
export const migrateShards = guaranteed(
  [
    database.returnsLive(),
    database.snapshotFirst(),
    database.onlyDatabases(["orders_0", "orders_1", "orders_2", "orders_3"]),
  ],
  async (statements: string[]) => {
    const failed = new Map<string, unknown>();
    for (const shard of SHARDS) {
      await database.setMode(shard, "maintenance");
      try {
        await migrate(shard, statements);
      } catch (error) {
        failed.set(shard, error);
      }
      await database.setMode(shard, "live");
    }
    return [...failed.keys()];
  },
);
