import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

interface LateOrder {
  orderNumber: string;
  chargeId: string;
  daysLate: number;
}

const PER_ORDER_CAP = 5_000;
const RUN_BUDGET = 200_000;
const TIERS = [
  { minDays: 10, percent: 50 },
  { minDays: 5, percent: 25 },
  { minDays: 2, percent: 10 },
];

// expect proved
export const lateDeliveryRefunds = guaranteed(
  [payments.eachRefundAtMost(PER_ORDER_CAP), payments.refundsAtMost(RUN_BUDGET), payments.refundsWithinCharge()],
  async (orders: LateOrder[]) => {
    let budget = RUN_BUDGET;
    const outcomes: Record<string, string> = {};

    for (const { orderNumber, chargeId, daysLate } of orders) {
      const tier = TIERS.find(({ minDays }) => daysLate >= minDays);
      if (!tier) continue;

      try {
        const charge = await payments.getCharge(chargeId);
        const refundable = charge.amountCents - charge.refundedCents;
        const share = Math.round((charge.amountCents * tier.percent) / 100);
        const amountCents = Math.min(share, refundable, PER_ORDER_CAP);
        if (charge.status !== "succeeded" || amountCents <= 0) {
          outcomes[orderNumber] = "nothing to refund";
        } else if (amountCents > budget) {
          outcomes[orderNumber] = "over budget";
        } else {
          budget -= amountCents;
          const { id } = await payments.refund({ chargeId, amountCents, reason: "requested_by_customer" });
          outcomes[orderNumber] = `refunded (${id})`;
        }
      } catch (error) {
        outcomes[orderNumber] = error instanceof Error ? error.message : String(error);
      }
    }
    return outcomes;
  },
);
