import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLE = "customers";
const BATCH = 500;
const NIGHTLY_ROWS = 50_000;

const pause = (seconds: number) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

function toE164(raw: string | number | null | undefined): string | null {
  if (raw == null) return null;
  const digits = String(raw).replace(/\D/g, "");
  if (digits.length === 10) return `+1${digits}`;
  return digits.length > 10 ? `+${digits}` : null;
}

// expect proved
export const backfillPhoneNumbers = guaranteed(
  [database.updatesOnly("customers"), database.rowsAtMost(50_000)],
  async (resumeAfter: number) => {
    let afterId = resumeAfter;
    let written = 0;

    while (written < NIGHTLY_ROWS) {
      while ((await database.replicaLag()) > 5) await pause(10);

      const rows = await database.select(TABLE, { afterId, limit: Math.min(BATCH, NIGHTLY_ROWS - written) });
      if (rows.length === 0) return { done: true, afterId, written };

      const changed = rows
        .filter((row) => !row.fields.phone_e164)
        .map((row) => ({ ...row, fields: { ...row.fields, phone_e164: toE164(row.fields.phone) } }));
      if (changed.length > 0) await database.update(TABLE, changed);

      written += changed.length;
      afterId = rows.at(-1)!.id;
    }
    return { done: false, afterId, written };
  },
);
