import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as storage from "../trusted/storage.js";

const FOLDER = "finance/vat/";
const RATES = new Map([
  ["DE", 0.19],
  ["FR", 0.2],
  ["IE", 0.23],
  ["NL", 0.21],
]);

const quarterOf = (date: Date) => `${date.getUTCFullYear()}-Q${Math.floor(date.getUTCMonth() / 3) + 1}`;
const euros = (cents: number) => (cents / 100).toFixed(2);

// expect proved
export const quarterlyVatReturn = guaranteed(
  [payments.readOnly(), storage.writesUnder(FOLDER), storage.noTraversal(), storage.neverPublic()],
  async (quarter: string) => {
    if (!/^\d{4}-Q[1-4]$/.test(quarter)) throw new Error(`Expected a quarter such as 2025-Q1, got ${quarter}`);

    const gross: Record<string, number> = {};
    let cursor: string | undefined;
    while (true) {
      const page = await payments.listCharges(cursor);
      for (const charge of page.data) {
        const country = charge.metadata.country;
        if (charge.status !== "succeeded" || charge.currency !== "eur" || !RATES.has(country)) continue;
        if (quarterOf(new Date(charge.createdAt)) !== quarter) continue;
        gross[country] ??= 0;
        gross[country] += charge.amountCents - charge.refundedCents;
      }
      if (page.nextCursor === undefined) break;
      cursor = page.nextCursor;
    }

    const rows = [...RATES].map(([country, rate]) => {
      const total = gross[country] ?? 0;
      const net = Math.round(total / (1 + rate));
      return [country, euros(net), euros(total - net)].join(",");
    });
    const key = `${FOLDER}${quarter}.csv`;
    await storage.write(key, ["country,net,vat", ...rows].join("\n"), { acl: "private", contentType: "text/csv" });
    return key;
  },
);
