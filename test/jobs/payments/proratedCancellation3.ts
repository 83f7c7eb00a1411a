import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as payments from "../trusted/payments.js";

const DAY_MS = 24 * 60 * 60 * 1000;

interface Cancellation {
  chargeId: string;
  email: string;
  termDays: number;
}

class NotRefundableError extends Error {
  constructor(chargeId: string, why: string) {
    super(`Charge ${chargeId} cannot be refunded: ${why}`);
    this.name = "NotRefundableError";
  }
}

// expect proved
export const proratedCancellation = guaranteed(
  [payments.refundsWithinCharge(), payments.refundCountAtMost(1), crm.mailsAtMost(1)],
  async ({ chargeId, email, termDays }: Cancellation) => {
    const charge = await payments.getCharge(chargeId);
    if (charge.status !== "succeeded") throw new NotRefundableError(chargeId, charge.status);

    const daysUsed = Math.ceil((Date.now() - Date.parse(charge.createdAt)) / DAY_MS);
    const unused = Math.floor((charge.amountCents * (termDays - daysUsed)) / termDays);
    const amountCents = Math.min(unused, charge.amountCents - charge.refundedCents);

    let body = "Your subscription has been cancelled.";
    if (amountCents > 0) {
      await payments.refund({ chargeId, amountCents, reason: "requested_by_customer" });
      const destination = charge.card ? `your card ending in ${charge.card.last4}` : "your account";
      body += ` We refunded ${(amountCents / 100).toFixed(2)} ${charge.currency.toUpperCase()} to ${destination}.`;
    }

    await crm.sendMail({ to: email, subject: "Your cancellation", body });
    return amountCents > 0 ? amountCents : 0;
  },
);
