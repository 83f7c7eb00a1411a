import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const AUTO_REFUND_LIMIT = 20_000;

async function loadCharges(since: string): Promise<payments.Charge[]> {
  const all: payments.Charge[] = [];
  let cursor: string | undefined;
  do {
    const page = await payments.listCharges(cursor);
    all.push(...page.data.filter((charge) => charge.createdAt >= since));
    cursor = page.nextCursor;
  } while (cursor);
  return all;
}

function findDuplicates(charges: payments.Charge[]): payments.Charge[] {
  const firstByOrder = new Map<string, payments.Charge>();
  const duplicates: payments.Charge[] = [];
  for (const charge of charges) {
    if (charge.status !== "succeeded" || !charge.metadata.orderId) continue;
    const key = [charge.customerId, charge.metadata.orderId, charge.amountCents].join(":");
    const first = firstByOrder.get(key);
    if (!first) firstByOrder.set(key, charge);
    else if (first.id !== charge.id) duplicates.push(charge);
  }
  return duplicates;
}

// expect proved
export const refundDoubleCharges = guaranteed(
  [payments.refundsWithinCharge(), payments.eachRefundAtMost(20_000)],
  async (since: string) => {
    const needsReview: string[] = [];
    let refunded = 0;

    for (const duplicate of findDuplicates(await loadCharges(since))) {
      const fresh = await payments.getCharge(duplicate.id);
      const remaining = fresh.amountCents - fresh.refundedCents;
      if (remaining === 0) continue;
      if (remaining > AUTO_REFUND_LIMIT) {
        needsReview.push(duplicate.id);
        continue;
      }
      await payments.refund({ chargeId: duplicate.id, amountCents: remaining, reason: "duplicate" });
      refunded++;
    }
    return { refunded, needsReview };
  },
);
