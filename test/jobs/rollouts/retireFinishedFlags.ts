import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as tickets from "../trusted/tickets.js";

const STALE_AFTER_MS = 120 * 86_400_000;
const MAX_TICKETS = 10;

function isStale(flag: rollouts.Flag, now: number): boolean {
  const settled = flag.percent === 0 || flag.percent === 100;
  return !flag.permanent && settled && now - Date.parse(flag.changedAt) > STALE_AFTER_MS;
}

// expect proved
export const retireFinishedFlags = guaranteed(
  [rollouts.keepsPermanentFlags(), tickets.createsAtMost(MAX_TICKETS), tickets.uniqueSubjects()],
  async () => {
    const now = Date.now();
    const stale = (await rollouts.flags("production")).filter((flag) => isStale(flag, now));
    const existing = new Set((await tickets.search({ status: "open", label: "flag-cleanup" })).map((t) => t.subject));

    let filed = 0;
    for (const flag of stale) {
      if (flag.percent === 0) {
        await rollouts.deleteFlag(flag.key);
        continue;
      }
      const subject = `Remove fully rolled out flag ${flag.key}`.slice(0, 120);
      if (existing.has(subject) || filed >= MAX_TICKETS) continue;
      await tickets.create({
        subject,
        body: `Owner: ${flag.owner}\nUnchanged since ${flag.changedAt}`,
        priority: "low",
      });
      existing.add(subject);
      filed += 1;
    }
    return { stale: stale.length, filed };
  },
);
