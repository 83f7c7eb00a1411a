import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

function assert(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

// expect proved
export const supportRefund = guaranteed(
  [payments.refundsApproved(), payments.refundCountAtMost(1), tickets.internalOnly()],
  async (ticketId: number, requestId: string, partialCents?: number) => {
    assert(partialCents === undefined || (Number.isSafeInteger(partialCents) && partialCents > 0), "Bad amount");

    const request = (await payments.refundRequests()).find(({ id }) => id === requestId);
    assert(request, `No request ${requestId}`);
    assert(request.approvedBy != null, `${requestId} has not been approved`);

    const { chargeId, reason } = request;
    const amountCents = Math.min(partialCents ?? Infinity, request.amountCents);
    const receipt = await payments.refund({ chargeId, reason, amountCents });

    await tickets.comment(ticketId, `Refund ${receipt.id}, approved by ${request.approvedBy}`, "internal");
    return receipt;
  },
);
