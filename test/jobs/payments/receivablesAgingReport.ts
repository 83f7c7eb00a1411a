import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as payments from "../trusted/payments.js";
import * as storage from "../trusted/storage.js";

const BUCKETS = [
  { label: "current", upToDays: 0 },
  { label: "1-30", upToDays: 30 },
  { label: "31-60", upToDays: 60 },
];

const invoiceTotal = (invoice: payments.Invoice) =>
  invoice.lines.reduce((sum, line) => sum + line.quantity * line.unitCents, 0);

function bucketOf(invoice: payments.Invoice, now: Date): string {
  const lateDays = Math.floor((now.getTime() - new Date(invoice.dueAt).getTime()) / 86_400_000);
  return BUCKETS.find((bucket) => lateDays <= bucket.upToDays)?.label ?? "60+";
}

// expect proved
export const receivablesAgingReport = guaranteed(
  [payments.readOnly(), storage.neverPublic(), crm.sameMailTo("finance@example.com", "audit@example.com")],
  async () => {
    const now = new Date();
    const totals: Record<string, number> = {};
    for (const invoice of await payments.openInvoices()) {
      const bucket = bucketOf(invoice, now);
      totals[bucket] = (totals[bucket] ?? 0) + invoiceTotal(invoice);
    }

    const day = now.toISOString().slice(0, 10);
    const csv = [
      "bucket,total",
      ...Object.entries(totals).map(([label, cents]) => `${label},${(cents / 100).toFixed(2)}`),
    ].join("\n");
    await storage.write(`reports/aging/${day}.csv`, csv, { acl: "private", contentType: "text/csv" });

    for (const to of ["finance@example.com", "audit@example.com"]) {
      await crm.sendMail({ to, subject: `Receivables aging, ${day}`, body: csv });
    }
  },
);
