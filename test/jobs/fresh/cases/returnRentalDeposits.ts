import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const LARGEST_DEPOSIT_CENTS = 75_000;

interface Inspection {
  depositChargeId: string;
  damages: { item: string; costCents: number }[];
}

function deductions({ damages }: Inspection): number {
  return damages.reduce((sum, { costCents }) => sum + Math.max(0, Math.round(costCents)), 0);
}

// expect proved
export const returnRentalDeposits = guaranteed(
  [payments.refundsOnce(), payments.refundsWithinCharge(), payments.eachRefundAtMost(LARGEST_DEPOSIT_CENTS)],
  async (inspections: Inspection[]) => {
    // A later inspection of the same rental replaces an earlier one.
    const latest = new Map(inspections.map((inspection) => [inspection.depositChargeId, inspection]));
    const outcomes: { chargeId: string; outcome: string }[] = [];

    for (const [chargeId, inspection] of latest) {
      const charge = await payments.getCharge(chargeId);
      if (charge.status !== "succeeded" || charge.metadata.kind !== "deposit") {
        outcomes.push({ chargeId, outcome: "not a settled deposit" });
        continue;
      }

      const amountCents = charge.amountCents - charge.refundedCents - deductions(inspection);
      if (!Number.isInteger(amountCents) || amountCents > LARGEST_DEPOSIT_CENTS) {
        outcomes.push({ chargeId, outcome: "needs review" });
      } else if (amountCents <= 0) {
        outcomes.push({ chargeId, outcome: "kept in full" });
      } else {
        const { id } = await payments.refund({ chargeId, amountCents, reason: "requested_by_customer" });
        outcomes.push({ chargeId, outcome: `returned as ${id}` });
      }
    }
    return outcomes;
  },
);
