import { setTimeout as delay } from "node:timers/promises";
import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const BATCH = 300;
const MAX_ROWS = 10_000;

function withCountry(row: database.Row): database.Row {
  const locale = row.fields.locale;
  const country = typeof locale === "string" ? (locale.split("-")[1] ?? null) : null;
  return { ...row, fields: { ...row.fields, country } };
}

// expect proved
export const backfillCountry = guaranteed(
  [database.rowsAtMost(MAX_ROWS), database.updatesOnly("accounts")],
  async (resumeAfter?: number) => {
    let afterId = resumeAfter ?? 0;
    let seen = 0;

    while (seen < MAX_ROWS) {
      while ((await database.replicaLag()) > 5) await delay(2_000);

      const rows = await database.select("accounts", { afterId, limit: Math.min(BATCH, MAX_ROWS - seen) });
      if (rows.length === 0) break;

      await database.update("accounts", rows.map(withCountry));
      seen += rows.length;
      afterId = rows.at(-1)!.id;
    }
    return { afterId, seen };
  },
);
