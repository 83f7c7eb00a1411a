import { guaranteed } from "ts-surety";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const MAX_ATTEMPTS = 3;

const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

// The provider's errors can quote the request, key included, so they stop here.
async function withRetries<T>(label: string, action: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      const kind = error instanceof Error && error.message.includes("timeout") ? "timed out" : "failed";
      console.warn(`${label} ${kind} on attempt ${attempt}`);
      if (attempt >= MAX_ATTEMPTS) throw new Error(`${label} ${kind}`);
      await sleep(200 * 2 ** attempt);
    }
  }
}

// expect proved
export const refundWithRetry = guaranteed(
  [rules.noSecretLogged(), rules.noSecretReturned()],
  async (customerId: string, invoice: string) => {
    const apiKey = await vault.read("payments/api-key");
    const history = await withRetries("charge lookup", () => payments.charges(apiKey, customerId));
    const charge = history.find((candidate) => candidate.invoice === invoice);
    if (!charge) return { status: "not-found" };
    if (charge.refunded) return { status: "already-refunded" };

    const request = { chargeId: charge.id, cents: charge.cents, memo: `Invoice ${invoice}` };
    const { id } = await withRetries("refund", () => payments.refund(apiKey, request));
    console.info("refunded", request);
    return { status: "refunded", refundId: id };
  },
);
