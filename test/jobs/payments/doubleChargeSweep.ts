import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MAX_PAGES = 20;
const MAX_REFUNDS = 25;

async function recentCharges(): Promise<payments.Charge[]> {
  const all: payments.Charge[] = [];
  let cursor: string | undefined;
  let pages = 0;
  do {
    const page = await payments.listCharges(cursor);
    all.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor && ++pages < MAX_PAGES);
  return all;
}

function findDuplicates(charges: payments.Charge[]): string[] {
  const firstByOrder = new Map<string, string>();
  const duplicates = new Set<string>();
  for (const charge of charges) {
    const orderId = charge.metadata["order_id"];
    if (!orderId || charge.status !== "succeeded") continue;
    const key = [charge.customerId, orderId, charge.amountCents].join(":");
    const first = firstByOrder.get(key);
    if (first === undefined) firstByOrder.set(key, charge.id);
    else if (first !== charge.id) duplicates.add(charge.id);
  }
  return [...duplicates];
}

// expect proved
export const doubleChargeSweep = guaranteed(
  [payments.refundsWithinCharge(), payments.refundCountAtMost(MAX_REFUNDS), payments.refundsOnce()],
  async () => {
    const duplicates = findDuplicates(await recentCharges());
    for (const chargeId of duplicates.slice(0, MAX_REFUNDS)) {
      const charge = await payments.getCharge(chargeId);
      const remaining = charge.amountCents - charge.refundedCents;
      if (remaining === 0) continue;
      await payments.refund({ chargeId, amountCents: remaining, reason: "duplicate" });
    }
    return { found: duplicates.length };
  },
);
