import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as storage from "../trusted/storage.js";

const BUCKETS = [
  { label: "current", upTo: 0 },
  { label: "1-30", upTo: 30 },
  { label: "31-60", upTo: 60 },
  { label: "older", upTo: Infinity },
];

const totalOf = (invoice: payments.Invoice): number =>
  invoice.lines.reduce((sum, { quantity, unitCents }) => sum + quantity * unitCents, 0);

// expect proved
export const agingReport = guaranteed(
  [payments.readOnly(), storage.writesUnder("reports/"), storage.neverPublic()],
  async () => {
    const today = new Date();
    const sums: Record<string, number> = {};

    for (const invoice of await payments.openInvoices()) {
      const late = Math.floor((today.valueOf() - Date.parse(invoice.dueAt)) / 864e5);
      const label = BUCKETS.find(({ upTo }) => late <= upTo)?.label ?? "undated";
      sums[label] ??= 0;
      sums[label] += totalOf(invoice);
    }

    const month = `${today.getUTCFullYear()}-${String(today.getUTCMonth() + 1).padStart(2, "0")}`;
    await storage.write("reports/aging-" + month + ".json", JSON.stringify(sums, null, 2), { acl: "private" });
    return sums;
  },
);
