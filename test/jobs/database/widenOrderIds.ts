import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as database from "../trusted/database.js";
import * as rollouts from "../trusted/rollouts.js";

const DB = "orders";
const SERVICE = "orders-api";
const STEPS = [
  "ALTER TABLE order_items ALTER COLUMN order_id TYPE bigint",
  "ALTER TABLE orders ALTER COLUMN id TYPE bigint",
  "ALTER SEQUENCE orders_id_seq AS bigint",
];

async function verifiedSnapshot(db: string, triesLeft = 3): Promise<string> {
  const { id, verified } = await database.snapshot(db);
  if (verified) return id;
  if (triesLeft <= 1) throw new Error(`No verified snapshot of ${db}`);
  return verifiedSnapshot(db, triesLeft - 1);
}

// expect proved
export const widenOrderIds = guaranteed(
  [database.endsLive(), rollouts.alertsRestored(), database.snapshotFirst()],
  async () => {
    const snapshotId = await verifiedSnapshot(DB);
    await chat.post("#ops", `Starting maintenance on ${DB}. Restore point: ${snapshotId}`);

    await rollouts.muteAlerts(SERVICE);
    try {
      await database.setMode(DB, "maintenance");
      try {
        for (const [i, sql] of STEPS.entries()) {
          console.log(`Step ${i + 1} of ${STEPS.length}: ${sql}`);
          await database.execute(DB, sql);
        }
      } catch (error) {
        throw new Error(`Migration failed; consider restoring ${snapshotId}`, { cause: error });
      } finally {
        await database.setMode(DB, "live");
      }
    } finally {
      await rollouts.unmuteAlerts(SERVICE);
    }

    await chat.post("#ops", `Maintenance on ${DB} is finished.`);
  },
);
