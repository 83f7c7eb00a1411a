import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as storage from "../trusted/storage.js";

const ROOT = "exports/invoices/";
const HEADER = ["invoice", "due", "description", "quantity", "unit_cents"];

const safeName = (text: string): string => text.replace(/[^a-zA-Z0-9_-]/g, "_");

function cell(value: string | number): string {
  const text = String(value);
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function toCsv(invoices: payments.Invoice[]): string {
  const rows = invoices.flatMap(({ id, dueAt, lines }) =>
    lines.map((line) => [id, dueAt, line.description, line.quantity, line.unitCents]),
  );
  return [HEADER, ...rows].map((row) => row.map(cell).join(",")).join("\n");
}

// expect proved
export const exportOpenInvoices = guaranteed(
  [storage.writesUnder(ROOT), storage.noTraversal(), storage.neverPublic()],
  async () => {
    const byCustomer = new Map<string, payments.Invoice[]>();
    for (const invoice of await payments.openInvoices()) {
      byCustomer.set(invoice.customer.id, [...(byCustomer.get(invoice.customer.id) ?? []), invoice]);
    }

    const files: string[] = [];
    for (const [customerId, invoices] of byCustomer.entries()) {
      const key = `${ROOT}${safeName(customerId)}/open.csv`;
      await storage.write(key, toCsv(invoices), { acl: "private", contentType: "text/csv" });
      files.push(key);
    }

    const manifest = { generatedAt: new Date().toISOString(), files };
    await storage.write(`${ROOT}manifest.json`, JSON.stringify(manifest, null, 2), { contentType: "application/json" });
    return manifest;
  },
);
