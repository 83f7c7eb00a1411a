import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as payments from "../trusted/payments.js";

const MAX_SUBJECT = 78;

const truncate = (text: string, max: number): string => (text.length <= max ? text : `${text.slice(0, max - 3)}...`);

function describe({ lines }: payments.Invoice): string {
  return lines
    .map((line) => `${line.quantity} x ${line.description}: ${(line.quantity * line.unitCents) / 100}`)
    .join("\n");
}

// expect proved
export const invoiceReminders = guaranteed([crm.checksSuppression(), crm.subjectAtMost(MAX_SUBJECT)], async () => {
  const invoices = await payments.openInvoices();

  const results = await Promise.allSettled(
    invoices.map(async (invoice) => {
      const to = invoice.customer.email;
      const suppressed = await crm.isSuppressed(to).catch(() => true);
      if (suppressed) return "skipped";
      const subject = truncate(`Invoice ${invoice.id} is due on ${invoice.dueAt.slice(0, 10)}`, MAX_SUBJECT);
      await crm.sendMail({ to, subject, body: describe(invoice) });
      return "sent";
    }),
  );

  return { failed: results.filter((result) => result.status === "rejected").length, total: results.length };
});
