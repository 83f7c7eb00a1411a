import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLES_IN_ORDER = ["comments", "documents", "memberships", "workspaces"];

async function verifiedSnapshot(db: string): Promise<string> {
  for (let attempt = 1; attempt <= 3; attempt++) {
    const { id, verified } = await database.snapshot(db);
    if (verified) return id;
    console.warn(`Snapshot ${id} failed verification (attempt ${attempt})`);
  }
  throw new Error(`Could not take a verified snapshot of ${db}`);
}

// expect proved
export const offboardTenant = guaranteed(
  [database.snapshotFirst(), database.returnsLive(), database.singleStatements()],
  async (tenantId: number) => {
    if (!Number.isSafeInteger(tenantId) || tenantId <= 0) throw new RangeError("Invalid tenant id");
    const db = `shard_${tenantId % 8}`;
    const snapshotId = await verifiedSnapshot(db);

    let deleted = 0;
    await database.setMode(db, "maintenance");
    try {
      for (const table of TABLES_IN_ORDER) {
        const { affected } = await database.execute(db, `DELETE FROM ${table} WHERE tenant_id = ${tenantId}`);
        deleted += affected;
      }
    } finally {
      await database.setMode(db, "live");
    }
    return { snapshotId, deleted };
  },
);
