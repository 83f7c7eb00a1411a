import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const DAILY_BUDGET_CENTS = 250_000;

interface Outcome {
  requestId: string;
  status: "refunded" | "deferred" | "failed";
  detail?: string;
}

// expect proved
export const processRefundQueue = guaranteed(
  [payments.refundsApproved(), payments.refundsAtMost(250_000), payments.refundsOnce()],
  async () => {
    const queue = (await payments.refundRequests())
      .filter((request) => request.approvedBy)
      .sort((a, b) => a.requestedAt.localeCompare(b.requestedAt));

    const outcomes: Outcome[] = [];
    const handled = new Set<string>();
    let committed = 0;

    for (const request of queue) {
      if (handled.has(request.chargeId)) continue;
      if (committed + request.amountCents > DAILY_BUDGET_CENTS) {
        outcomes.push({ requestId: request.id, status: "deferred" });
        continue;
      }

      // A timed-out refund may still have gone through, so count it up front.
      handled.add(request.chargeId);
      committed += request.amountCents;
      try {
        const { chargeId, amountCents, reason } = request;
        const { id } = await payments.refund({ chargeId, amountCents, reason });
        outcomes.push({ requestId: request.id, status: "refunded", detail: id });
      } catch (error) {
        const detail = error instanceof Error ? error.message : "unknown error";
        outcomes.push({ requestId: request.id, status: "failed", detail });
      }
    }
    return { committed, outcomes };
  },
);
