import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const SMALL_CENTS = 5_000;
const RUN_BUDGET = 100_000;

class Budget {
  #left: number;

  constructor(cents: number) {
    this.#left = cents;
  }

  tryTake(cents: number): boolean {
    if (cents > this.#left) return false;
    this.#left -= cents;
    return true;
  }
}

function qualifies(request: payments.RefundRequest): boolean {
  return Boolean(request.approvedBy) && request.reason !== "fraudulent" && request.amountCents <= SMALL_CENTS;
}

// expect proved
export const smallRefundFastTrack = guaranteed(
  [payments.refundsApproved(), payments.eachRefundAtMost(SMALL_CENTS), payments.refundsAtMost(RUN_BUDGET)],
  async () => {
    const budget = new Budget(RUN_BUDGET);
    const requests = await payments.refundRequests();
    const outcomes = new Map<string, "refunded" | "deferred" | "failed">();

    for (const { id, chargeId, amountCents, reason } of requests.filter(qualifies)) {
      if (!budget.tryTake(amountCents)) {
        outcomes.set(id, "deferred");
        continue;
      }
      // A failed call may still have moved money, so its share is not given back.
      await payments.refund({ chargeId, amountCents, reason }).then(
        () => outcomes.set(id, "refunded"),
        () => outcomes.set(id, "failed"),
      );
    }
    return Object.fromEntries(outcomes);
  },
);
