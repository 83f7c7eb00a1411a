import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as payments from "../trusted/payments.js";

const MAX_TRIES = 3;

const totalOf = (invoice: payments.Invoice): number =>
  invoice.lines.reduce((sum, line) => sum + line.quantity * line.unitCents, 0);

async function collectWithRetry(invoice: payments.Invoice): Promise<payments.Collection> {
  const idempotencyKey = `dunning-${invoice.id}-${invoice.attempts}`;
  for (let attempt = 1; attempt <= MAX_TRIES; attempt++) {
    try {
      const result = await payments.collect(invoice.id, { idempotencyKey });
      if (result.ok || result.code !== "try_again") return result;
    } catch (error) {
      console.warn(`Attempt ${attempt} on ${invoice.id} failed`, error);
    }
  }
  return { ok: false, code: "try_again" };
}

// expect proved
export const dunningRun = guaranteed(
  [payments.paidOnlyIfCollected(), payments.attemptsPerInvoice(MAX_TRIES)],
  async () => {
    const now = new Date();
    const byId = new Map((await payments.openInvoices()).map((invoice) => [invoice.id, invoice]));
    let recovered = 0;

    for (const invoice of byId.values()) {
      if (new Date(invoice.dueAt) > now || invoice.attempts >= 4) continue;

      const outcome = await collectWithRetry(invoice);
      if (outcome.ok) {
        await payments.markPaid(invoice.id);
        recovered += totalOf(invoice);
      } else if (outcome.code === "expired_card") {
        await crm.sendMail({
          to: invoice.customer.email,
          subject: "Your card has expired",
          body: `We could not collect invoice ${invoice.id}. Update your card at https://example.com/billing.`,
        });
      }
    }
    return { recovered };
  },
);
