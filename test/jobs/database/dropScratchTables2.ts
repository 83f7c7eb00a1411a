import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as database from "../trusted/database.js";

const DB = "analytics";
const UNUSED_FOR_MS = 60 * 24 * 3_600_000;

async function verifiedSnapshot(db: string): Promise<string> {
  for (let attempt = 0; attempt < 3; attempt++) {
    const snapshot = await database.snapshot(db).catch(() => null);
    if (!snapshot) continue;
    if (snapshot.verified) return snapshot.id;
  }
  throw new Error(`Could not take a verified snapshot of ${db}`);
}

function isAbandoned({ name, lastReadAt }: database.Table): boolean {
  if (!/^(tmp|scratch)_\w+$/.test(name)) return false;
  return !lastReadAt || Date.now() - Date.parse(lastReadAt) > UNUSED_FOR_MS;
}

// expect proved
export const dropScratchTables = guaranteed(
  [database.snapshotFirst(), database.onlyDatabases(["analytics"])],
  async (dryRun: boolean) => {
    const names = (await database.tables(DB)).filter(isAbandoned).map((table) => table.name);
    if (dryRun || names.length === 0) return { names, snapshotId: null };

    const snapshotId = await verifiedSnapshot(DB);
    for (const name of names) {
      await database.execute(DB, `DROP TABLE IF EXISTS ${name}`);
    }
    await chat.post("#data", `Dropped ${names.join(", ")}. Restore from ${snapshotId} if you need one back.`);
    return { names, snapshotId };
  },
);
