import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLE = "addresses";
const BATCH = 500;
const ROW_BUDGET = 20_000;
const CODES: Record<string, string | undefined> = {
  "united states": "US",
  usa: "US",
  "united kingdom": "GB",
  germany: "DE",
  france: "FR",
};

function withCode(row: database.Row): database.Row | null {
  const { country, country_code: existing } = row.fields;
  if (existing || typeof country !== "string") return null;
  const code = CODES[country.trim().toLowerCase()];
  return typeof code === "string" ? { ...row, fields: { ...row.fields, country_code: code } } : null;
}

// expect proved
export const backfillCountryCodes = guaranteed(
  [database.updatesOnly(TABLE), database.rowsAtMost(ROW_BUDGET)],
  async (resumeAfter: number = 0) => {
    let afterId = resumeAfter;
    let written = 0;

    while (written + BATCH <= ROW_BUDGET) {
      if ((await database.replicaLag()) > 30) return { afterId, written, stopped: "replica lag" };

      const rows = await database.select(TABLE, { afterId, limit: BATCH });
      if (rows.length === 0) return { afterId, written, stopped: "finished" };

      const changed = rows.map(withCode).filter((row): row is database.Row => row !== null);
      if (changed.length > 0) await database.update(TABLE, changed);
      written += changed.length;
      afterId = rows.at(-1)!.id;
    }
    return { afterId, written, stopped: "budget" };
  },
);
