import { guaranteed, unconstrained } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const WORKERS = 4;

interface Policy {
  minFailures: number;
  exempt?: string[];
}

// expect proved
export const closeDelinquent = guaranteed(
  (_ids, policy) => [m.cancelsLapsedOnly(policy.minFailures), unconstrained(m.audit)],
  async (ids: string[], policy: Policy) => {
    const exempt = new Set(policy.exempt ?? []);
    const queue = [...new Set(ids)].filter((id) => !exempt.has(id));
    const tally = { closed: 0, kept: 0, errors: 0 };

    async function worker(): Promise<void> {
      for (let id = queue.shift(); id !== undefined; id = queue.shift()) {
        try {
          const { status, failedPayments, tenant } = await m.getSubscription(id);
          const delinquent = status === "past_due" && failedPayments >= policy.minFailures;
          if (!delinquent) {
            tally.kept++;
            continue;
          }
          await m.cancelSubscription(id, `${failedPayments} failed payments`);
          tally.closed++;
          await m.audit({ tenant, action: "subscription.closed", subject: id });
        } catch {
          tally.errors++;
        }
      }
    }

    await Promise.all(Array.from({ length: WORKERS }, () => worker()));
    return tally;
  },
);
