import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const DAILY_LIMIT_CENTS = 250_000;

function oldestFirst(a: payments.RefundRequest, b: payments.RefundRequest): number {
  return Date.parse(a.requestedAt) - Date.parse(b.requestedAt);
}

// expect proved
export const approvedRefundQueue = guaranteed(
  [payments.refundsAtMost(DAILY_LIMIT_CENTS), payments.refundsApproved(), payments.refundsOnce()],
  async () => {
    const queue = (await payments.refundRequests()).filter((request) => request.approvedBy).sort(oldestFirst);
    const handled = new Set<string>();
    const failures: string[] = [];
    let committed = 0;

    for (const request of queue) {
      if (handled.has(request.chargeId)) continue;
      if (committed + request.amountCents > DAILY_LIMIT_CENTS) break;

      // A timed-out refund may still have gone through, so it counts either way.
      handled.add(request.chargeId);
      committed += request.amountCents;
      try {
        await payments.refund({ chargeId: request.chargeId, amountCents: request.amountCents, reason: request.reason });
      } catch (error) {
        failures.push(`${request.id}: ${error instanceof Error ? error.message : String(error)}`);
      }
    }

    return { attempted: handled.size, committed, failures };
  },
);
