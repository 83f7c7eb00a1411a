import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

const BATCH_SIZE = 40;

async function settle(request: payments.RefundRequest): Promise<number> {
  const charge = await payments.getCharge(request.chargeId);
  if (charge.status === "disputed") throw new Error(`${charge.id} is in dispute`);

  const amountCents = Math.min(request.amountCents, charge.amountCents - charge.refundedCents);
  if (amountCents < 1) throw new Error(`${charge.id} is fully refunded`);

  await payments.refund({ chargeId: request.chargeId, amountCents, reason: request.reason });
  return amountCents;
}

// expect proved
export const refundQueue = guaranteed(
  [payments.refundsApproved(), payments.refundsWithinCharge(), payments.refundCountAtMost(BATCH_SIZE)],
  async () => {
    const requests = await payments.refundRequests();
    const batch = requests
      .filter((request) => request.approvedBy !== undefined)
      .filter((request, i, all) => all.findIndex((other) => other.chargeId === request.chargeId) === i)
      .slice(0, BATCH_SIZE);

    const results = await Promise.allSettled(batch.map(settle));
    const problems = results.flatMap((result, i) =>
      result.status === "rejected" ? [`${batch[i].id}: ${String(result.reason)}`] : [],
    );

    if (problems.length > 0) {
      await chat.post("#billing-ops", `Refunds that need a look:\n${problems.join("\n")}`);
    }
    return { refunded: results.length - problems.length, failed: problems.length };
  },
);
