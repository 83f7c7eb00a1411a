import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const ALLOWANCE = 1_000_000;

// expect proved
export const fraudSweep = guaranteed(
  [payments.refundsAtMost(ALLOWANCE), payments.refundsWithinCharge(), payments.refundsOnce()],
  async (report: { chargeIds: string[]; source: string }) => {
    const failures: string[] = [];
    let remaining = ALLOWANCE;

    for (const id of new Set(report.chargeIds)) {
      const { amountCents, refundedCents, status } = await payments.getCharge(id);
      const outstanding = amountCents - refundedCents;
      if (status !== "succeeded" || !outstanding) continue;
      if (outstanding > remaining) break;

      remaining -= outstanding;
      try {
        await payments.refund({ chargeId: id, amountCents: outstanding, reason: "fraudulent" });
      } catch {
        failures.push(id);
      }
    }
    console.log(`${report.source}: ${ALLOWANCE - remaining} cents, ${failures.length} failures`);
    return failures;
  },
);
