import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const ROW_BUDGET = 20_000;
const PAGE = 500;

const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

function fixed(row: database.Row): database.Row[] {
  const { email } = row.fields;
  if (typeof email !== "string" || email === email.trim().toLowerCase()) return [];
  return [{ ...row, fields: { ...row.fields, email: email.trim().toLowerCase() } }];
}

// expect proved
export const lowercaseEmails = guaranteed(
  [database.updatesOnly("users"), database.rowsAtMost(ROW_BUDGET)],
  async (resumeAfter: number) => {
    let afterId = resumeAfter;
    let remaining = ROW_BUDGET;

    while (remaining > 0) {
      const rows = await database.select("users", { afterId, limit: Math.min(PAGE, remaining) });
      if (rows.length === 0) return { done: true, afterId };

      const changes = rows.flatMap(fixed);
      if (changes.length > 0) await database.update("users", changes);
      remaining -= changes.length;
      afterId = rows[rows.length - 1].id;

      const lag = await database.replicaLag();
      if (lag > 5) await sleep(Math.min(lag, 60) * 1000);
    }
    return { done: false, afterId };
  },
);
