import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const PERIOD_DAYS = 30;

function unusedShare(paidAt: string, cancelledAt: string): number {
  const usedDays = Math.ceil((Date.parse(cancelledAt) - Date.parse(paidAt)) / DAY_MS);
  return Math.max(0, 1 - usedDays / PERIOD_DAYS);
}

// expect proved
export const proratedCancellation = guaranteed(
  [payments.refundsWithinCharge(), payments.refundCountAtMost(1)],
  async (input: { chargeId: string; cancelledAt: string }) => {
    const charge = await payments.getCharge(input.chargeId);
    if (charge.status !== "succeeded") {
      throw new Error(`Charge ${charge.id} is ${charge.status}`);
    }

    const owed = Math.floor(charge.amountCents * unusedShare(charge.createdAt, input.cancelledAt));
    const amountCents = Math.min(owed, charge.amountCents - charge.refundedCents);
    if (Number.isNaN(amountCents) || amountCents <= 0) return null;

    const { id } = await payments.refund({ chargeId: input.chargeId, amountCents, reason: "requested_by_customer" });
    return { refundId: id, amountCents };
  },
);
