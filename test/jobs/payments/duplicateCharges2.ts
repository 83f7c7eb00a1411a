import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MAX_REFUNDS = 25;
const WINDOW_MS = 2 * 60 * 1000;

async function recentCharges(maxPages: number): Promise<payments.Charge[]> {
  const all: payments.Charge[] = [];
  let cursor: string | undefined;
  let pages = 0;
  do {
    const page = await payments.listCharges(cursor);
    all.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor && ++pages < maxPages);
  return all;
}

function findDuplicates(charges: payments.Charge[]): payments.Charge[] {
  const lastSeen = new Map<string, payments.Charge>();
  const duplicates: payments.Charge[] = [];
  for (const charge of charges.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))) {
    if (charge.status !== "succeeded") continue;
    const fingerprint = [charge.customerId, charge.amountCents, charge.card?.last4 ?? "none"].join(":");
    const previous = lastSeen.get(fingerprint);
    if (
      previous &&
      previous.id !== charge.id &&
      Date.parse(charge.createdAt) - Date.parse(previous.createdAt) < WINDOW_MS
    ) {
      duplicates.push(charge);
    } else {
      lastSeen.set(fingerprint, charge);
    }
  }
  return duplicates;
}

// expect proved
export const duplicateCharges = guaranteed(
  [payments.refundsOnce(), payments.refundsWithinCharge(), payments.refundCountAtMost(MAX_REFUNDS)],
  async () => {
    const suspects = findDuplicates(await recentCharges(20));
    const handled = new Set<string>();

    for (const suspect of suspects.slice(0, MAX_REFUNDS)) {
      if (handled.has(suspect.id)) continue;
      handled.add(suspect.id);

      // The listing lags, and support may have refunded by hand in the meantime.
      const fresh = await payments.getCharge(suspect.id);
      const remaining = fresh.amountCents - fresh.refundedCents;
      if (remaining === 0) continue;
      await payments.refund({ chargeId: fresh.id, amountCents: remaining, reason: "duplicate" });
    }
    return { suspects: suspects.length, checked: handled.size };
  },
);
