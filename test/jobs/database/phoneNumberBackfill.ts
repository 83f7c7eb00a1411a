import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLE = "customers";
const BATCH = 250;
const MAX_ROWS = 20_000;

function normalise(phone: string): string {
  const digits = phone.replace(/\D/g, "");
  return digits.length === 10 ? `+1${digits}` : `+${digits}`;
}

// expect proved
export const phoneNumberBackfill = guaranteed(
  [database.updatesOnly(TABLE), database.rowsAtMost(MAX_ROWS)],
  async (resumeAfter: number = 0) => {
    let afterId = resumeAfter;
    let written = 0;

    while (written < MAX_ROWS) {
      if ((await database.replicaLag()) > 30) return { afterId, written, reason: "replica lag" };

      const rows = await database.select(TABLE, { afterId, limit: Math.min(BATCH, MAX_ROWS - written) });
      if (rows.length === 0) return { afterId, written, reason: "finished" };

      const changed = rows
        .filter((row) => typeof row.fields.phone === "string" && !row.fields.phone_e164)
        .map((row) => ({ ...row, fields: { ...row.fields, phone_e164: normalise(String(row.fields.phone)) } }));
      if (changed.length > 0) await database.update(TABLE, changed);

      written += changed.length;
      afterId = rows[rows.length - 1].id;
    }
    return { afterId, written, reason: "row limit" };
  },
);
