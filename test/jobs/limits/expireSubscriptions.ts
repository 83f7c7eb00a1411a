import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const MAX_FAILURES = Number(process.env.DUNNING_MAX_FAILURES) || 4;

const hasLapsed = (subscription: m.Subscription): boolean =>
  subscription.status === "past_due" && subscription.failedPayments >= MAX_FAILURES;

async function allSubscriptions(tenant: string): Promise<m.Subscription[]> {
  const all: m.Subscription[] = [];
  let page = await m.listSubscriptions(tenant);
  all.push(...page.items);
  while (page.next) {
    page = await m.listSubscriptions(tenant, page.next);
    all.push(...page.items);
  }
  return all;
}

// expect proved
export const expireSubscriptions = guaranteed(
  (tenant) => [m.cancelsLapsedOnly(MAX_FAILURES), m.scopedTo(tenant)],
  async (tenant: string, options?: { dryRun?: boolean }) => {
    const candidates = (await allSubscriptions(tenant)).filter(hasLapsed);
    if (options?.dryRun) return candidates.map(({ id }) => id);

    const cancelled: string[] = [];
    for (const candidate of candidates) {
      // A payment may have come in since the list was read.
      const current = await m.getSubscription(candidate.id).catch(() => null);
      if (!current || !hasLapsed(current)) continue;

      await m.cancelSubscription(current.id, "unpaid");
      cancelled.push(current.id);
      await Promise.all([
        m.audit({ tenant, action: "subscription.expired", subject: current.id }),
        m.sendNotice({ tenant, to: current.ownerEmail, template: "subscription-ended" }),
      ]);
    }
    return cancelled;
  },
);
