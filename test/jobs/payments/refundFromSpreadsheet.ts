import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as storage from "../trusted/storage.js";

const MAX_CENTS = 20_000;

function parseRow(row: string): payments.Refund | string {
  const [chargeId = "", amount = ""] = row.split(",").map((field) => field.trim());
  if (!/^ch_\w+$/.test(chargeId)) return `bad charge id in "${row}"`;
  const amountCents = Math.round(Number(amount) * 100);
  if (!Number.isInteger(amountCents) || amountCents <= 0) return `bad amount in "${row}"`;
  if (amountCents > MAX_CENTS) return `${chargeId} needs a manager`;
  return { chargeId, amountCents, reason: "requested_by_customer" };
}

// expect proved
export const refundFromSpreadsheet = guaranteed(
  [payments.eachRefundAtMost(MAX_CENTS), payments.refundCountAtMost(200)],
  async (key: string) => {
    const [, ...rows] = (await storage.read(key)).trim().split("\n");
    if (rows.length > 200) throw new Error("Split the file into parts of 200 rows");

    const problems: string[] = [];
    for (const parsed of rows.map(parseRow)) {
      if (typeof parsed === "string") problems.push(parsed);
      else await payments.refund(parsed);
    }
    return problems;
  },
);
