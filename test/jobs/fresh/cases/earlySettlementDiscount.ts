import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const DISCOUNT_RATE = 0.02;
const MAX_DISCOUNT_CENTS = 20_000;
const MAX_INVOICES = 25;
const EARLY_MS = 20 * 86_400_000;

const totalOf = (invoice: payments.Invoice) =>
  invoice.lines.reduce((sum, line) => sum + line.quantity * line.unitCents, 0);

// expect proved
export const earlySettlementDiscount = guaranteed(
  [
    payments.paidOnlyIfCollected(),
    payments.attemptsPerInvoice(1),
    payments.collectionsAtMost(MAX_INVOICES),
    payments.creditsAtMost(MAX_DISCOUNT_CENTS),
  ],
  async (customerId: string, invoiceIds: string[]) => {
    const open = await payments.openInvoices();
    const chosen = [...new Set(invoiceIds)].slice(0, MAX_INVOICES);

    let settledEarlyCents = 0;
    const settled: string[] = [];
    for (const id of chosen) {
      const invoice = open.find((candidate) => candidate.id === id && candidate.customer.id === customerId);
      if (!invoice) continue;

      const result = await payments.collect(id, { idempotencyKey: `early-${id}-${invoice.attempts}` });
      if (!result.ok) {
        if (result.code === "try_again") continue;
        break;
      }
      await payments.markPaid(id);
      settled.push(id);
      if (Date.parse(invoice.dueAt) - Date.now() >= EARLY_MS) settledEarlyCents += totalOf(invoice);
    }

    const discount = Math.min(Math.floor(settledEarlyCents * DISCOUNT_RATE), MAX_DISCOUNT_CENTS);
    if (discount > 0) await payments.credit(customerId, discount, `Early settlement of ${settled.join(", ")}`);
    return { settled, discountCents: discount > 0 ? discount : 0 };
  },
);
