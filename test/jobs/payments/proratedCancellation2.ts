import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

const SELF_SERVICE_LIMIT = 30_000;
const DAY_MS = 86_400_000;
const TERM_DAYS = { monthly: 30, quarterly: 91, annual: 365 } as const;

interface Cancellation {
  chargeId: string;
  term: keyof typeof TERM_DAYS;
  cancelledAt: string;
}

function unusedShare(chargedAt: string, { term, cancelledAt }: Cancellation): number {
  const usedDays = Math.ceil((Date.parse(cancelledAt) - Date.parse(chargedAt)) / DAY_MS);
  return Math.max(0, 1 - usedDays / TERM_DAYS[term]);
}

// expect proved
export const proratedCancellation = guaranteed(
  [payments.eachRefundAtMost(SELF_SERVICE_LIMIT), payments.refundsWithinCharge(), payments.refundCountAtMost(1)],
  async (cancellation: Cancellation) => {
    const charge = await payments.getCharge(cancellation.chargeId);
    if (charge.status !== "succeeded") throw new Error(`Charge ${charge.id} is ${charge.status}`);

    const prorated = Math.floor(charge.amountCents * unusedShare(charge.createdAt, cancellation));
    const refundable = charge.amountCents - charge.refundedCents;
    const amountCents = Math.min(prorated, refundable, SELF_SERVICE_LIMIT);
    if (Number.isNaN(amountCents) || amountCents <= 0) return null;

    const { id } = await payments.refund({ chargeId: charge.id, amountCents, reason: "requested_by_customer" });
    if (prorated > amountCents) {
      await chat.post(
        "#billing-ops",
        `Refund ${id} was capped; $${((prorated - amountCents) / 100).toFixed(2)} needs review.`,
      );
    }
    return id;
  },
);
