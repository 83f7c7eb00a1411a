import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const DAILY_BUDGET = 250_000;

const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;

// expect proved
export const approvedRefunds = guaranteed(
  [payments.refundsAtMost(DAILY_BUDGET), payments.refundsApproved()],
  async () => {
    const queue = (await payments.refundRequests())
      .filter((request) => request.approvedBy)
      .sort((a, b) => a.requestedAt.localeCompare(b.requestedAt));
    const deferred: string[] = [];
    let spent = 0;

    for (const request of queue) {
      if (spent + request.amountCents > DAILY_BUDGET) {
        deferred.push(request.id);
        continue;
      }
      spent += request.amountCents;
      try {
        await payments.refund({ chargeId: request.chargeId, amountCents: request.amountCents, reason: request.reason });
      } catch (error) {
        console.error(`Refund ${request.id} failed`, error);
      }
    }

    console.log(`Used ${dollars(spent)}, deferred ${deferred.length}`);
    return { spent, deferred };
  },
);
