import { guaranteed } from "ts-surety";
import { listCharges, refund, refundsOnce, refundCountAtMost, type Charge } from "../trusted/payments.js";

const MAX_REFUNDS = 25;

function fingerprint({ customerId, amountCents, createdAt, card }: Charge): string {
  return [customerId, amountCents, createdAt.slice(0, 16), card?.last4 ?? "none"].join("|");
}

// expect proved
export const duplicateCharges = guaranteed([refundsOnce(), refundCountAtMost(MAX_REFUNDS)], async () => {
  const originals = new Map<string, string>();
  const refunded = new Set<string>();
  let cursor: string | undefined;

  do {
    const page = await listCharges(cursor);
    for (const charge of page.data) {
      if (charge.status !== "succeeded") continue;
      const original = originals.get(fingerprint(charge));
      if (original === undefined) {
        originals.set(fingerprint(charge), charge.id);
        continue;
      }
      const amountCents = charge.amountCents - charge.refundedCents;
      if (original === charge.id || amountCents === 0 || refunded.has(charge.id)) continue;
      if (refunded.size >= MAX_REFUNDS) return [...refunded];
      refunded.add(charge.id);
      await refund({ chargeId: charge.id, amountCents, reason: "duplicate" });
    }
    cursor = page.nextCursor;
  } while (cursor);

  return [...refunded];
});
