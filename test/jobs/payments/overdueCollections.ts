import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MAX_ATTEMPTS = 3;

async function collectWithRetry(invoice: payments.Invoice): Promise<payments.Collection> {
  for (let attempt = 1; ; attempt++) {
    const result = await payments.collect(invoice.id, {
      idempotencyKey: `${invoice.id}-${invoice.attempts}-${attempt}`,
    });
    if (result.ok || result.code !== "try_again" || attempt >= MAX_ATTEMPTS) return result;
  }
}

// expect proved
export const overdueCollections = guaranteed(
  [payments.paidOnlyIfCollected(), payments.attemptsPerInvoice(MAX_ATTEMPTS)],
  async () => {
    const invoices = new Map((await payments.openInvoices()).map((invoice) => [invoice.id, invoice]));
    const tally = { paid: 0, declined: 0, expired_card: 0, try_again: 0, errored: 0 };

    for (const invoice of invoices.values()) {
      if (new Date(invoice.dueAt) > new Date()) continue;
      try {
        const result = await collectWithRetry(invoice);
        if (result.ok) {
          await payments.markPaid(invoice.id);
          tally.paid++;
        } else {
          tally[result.code]++;
        }
      } catch {
        tally.errored++;
      }
    }
    return tally;
  },
);
