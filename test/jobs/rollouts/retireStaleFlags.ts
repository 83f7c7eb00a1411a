import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as tickets from "../trusted/tickets.js";

const STALE_AFTER_MS = 60 * 24 * 60 * 60 * 1000;
const MAX_TICKETS = 10;

const isSettled = (flag: rollouts.Flag): boolean => !flag.permanent && (flag.percent === 100 || flag.percent === 0);

// expect proved
export const retireStaleFlags = guaranteed(
  [rollouts.keepsPermanentFlags(), tickets.createsAtMost(MAX_TICKETS)],
  async () => {
    const [production, staging] = await Promise.all([rollouts.flags("production"), rollouts.flags("staging")]);
    const underTest = new Set(staging.filter((flag) => flag.percent > 0).map((flag) => flag.key));
    const stale = production.filter(
      (flag) => isSettled(flag) && Date.now() - Date.parse(flag.changedAt) > STALE_AFTER_MS,
    );

    const deleted: string[] = [];
    const filed: number[] = [];
    for (const flag of stale) {
      if (flag.percent === 0 && !underTest.has(flag.key)) {
        await rollouts.deleteFlag(flag.key);
        deleted.push(flag.key);
      } else if (flag.percent === 100 && filed.length < MAX_TICKETS) {
        const ticket = await tickets.create({
          subject: `Remove feature flag ${flag.key}`.slice(0, 120),
          body: `Owner: ${flag.owner}\nFully on since ${flag.changedAt}. Please remove the old code path.`,
          priority: "low",
        });
        filed.push(ticket.id);
      }
    }
    return { deleted, filed };
  },
);
