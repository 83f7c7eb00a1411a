import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const VIEWS = ["daily_revenue", "active_accounts", "funnel_by_week"] as const;

async function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  await database.lock(name);
  try {
    return await work();
  } finally {
    await database.unlock(name);
  }
}

// expect proved
export const refreshReportViews = guaranteed(
  [database.releasesLocks(), database.nothingAfterUnlock(), database.onlyStatements(["REFRESH"])],
  async () =>
    withLock("report-views", async () => {
      const timings: Record<string, number | string> = {};
      for (const view of VIEWS) {
        const started = performance.now();
        try {
          await database.execute("reports", `REFRESH MATERIALIZED VIEW CONCURRENTLY ${view}`);
          timings[view] = Math.round(performance.now() - started);
        } catch (error) {
          timings[view] = error instanceof Error ? error.message : String(error);
        }
      }
      return timings;
    }),
);
