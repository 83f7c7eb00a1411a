import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as database from "../trusted/database.js";

const DB = "analytics";
const SCRATCH_NAME = /^(tmp|scratch)_[a-z0-9_]+$/;
const UNUSED_DAYS = 45;

function daysSince(iso: string | undefined): number {
  return iso ? (Date.now() - new Date(iso).getTime()) / 86_400_000 : Infinity;
}

// expect proved
export const dropScratchTables = guaranteed(
  [database.onlyDatabases([DB]), database.singleStatements(), database.snapshotFirst()],
  async () => {
    const unused = (await database.tables(DB)).filter(
      (t) => SCRATCH_NAME.test(t.name) && daysSince(t.lastReadAt) > UNUSED_DAYS,
    );
    if (unused.length === 0) return;

    let backup = await database.snapshot(DB);
    for (let retries = 0; !backup.verified && retries < 2; retries++) {
      backup = await database.snapshot(DB);
    }
    if (!backup.verified) throw new Error("No verified snapshot after three tries");

    for (const table of unused) {
      await database.execute(DB, `DROP TABLE IF EXISTS ${table.name}`);
    }
    const rows = unused.reduce((total, table) => total + table.rows, 0);
    await chat.post(
      "#data",
      `Dropped ${unused.length} scratch tables (${rows} rows). Restore from ${backup.id} if needed.`,
    );
  },
);
