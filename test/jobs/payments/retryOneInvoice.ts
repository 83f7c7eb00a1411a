import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const TRIES = 4;

async function attempt(invoiceId: string, triesLeft: number, waitMs: number): Promise<payments.Collection> {
  const result = await payments.collect(invoiceId, { idempotencyKey: `manual-${invoiceId}` });
  if (!result.ok && result.code === "try_again" && triesLeft > 1) {
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    return attempt(invoiceId, triesLeft - 1, waitMs * 2);
  }
  return result;
}

// expect proved
export const retryOneInvoice = guaranteed(
  [payments.attemptsPerInvoice(TRIES), payments.paidOnlyIfCollected()],
  async (invoiceId: string) => {
    const result = await attempt(invoiceId, TRIES, 250);
    if (!result.ok) {
      return { paid: false, message: result.code.replace(/_/g, " ") };
    }
    await payments.markPaid(invoiceId);
    return { paid: true, message: `Charge ${result.chargeId}` };
  },
);
