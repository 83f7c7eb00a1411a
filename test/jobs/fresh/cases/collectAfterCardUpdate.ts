import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MAX_ATTEMPTS = 3;
const MAX_INVOICES = 6;

const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function collectWithBackoff(invoice: payments.Invoice, attempt = 1): Promise<payments.Collection> {
  const result = await payments.collect(invoice.id, { idempotencyKey: `${invoice.id}:${invoice.attempts + attempt}` });
  if (result.ok || result.code !== "try_again" || attempt >= MAX_ATTEMPTS) return result;
  await delay(250 * 2 ** attempt + Math.random() * 100);
  return collectWithBackoff(invoice, attempt + 1);
}

// expect proved
export const collectAfterCardUpdate = guaranteed(
  [payments.paidOnlyIfCollected(), payments.collectionsAtMost(MAX_ATTEMPTS * MAX_INVOICES)],
  async (customerId: string) => {
    const oldestFirst = (await payments.openInvoices())
      .filter(({ customer, dueAt }) => customer.id === customerId && Date.parse(dueAt) <= Date.now())
      .sort((a, b) => a.dueAt.localeCompare(b.dueAt))
      .slice(0, MAX_INVOICES);

    const paid: string[] = [];
    for (const invoice of oldestFirst) {
      const result = await collectWithBackoff(invoice);
      if (!result.ok) return { paid, stoppedBy: result.code };
      await payments.markPaid(invoice.id);
      paid.push(invoice.id);
    }
    return { paid };
  },
);
