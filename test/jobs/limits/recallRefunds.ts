import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const RECALL_CEILING = Number(process.env.RECALL_CEILING_CENTS ?? "2000000");
const LEDGER_ATTEMPTS = 3;

async function book(entry: m.LedgerEntry): Promise<void> {
  let lastError: unknown;
  for (let attempt = 0; attempt < LEDGER_ATTEMPTS; attempt++) {
    try {
      await m.postLedger(entry);
      return;
    } catch (error) {
      lastError = error;
    }
  }
  throw lastError;
}

const valueOf = (order: m.Order, sku: string): number =>
  order.lines.filter((line) => line.sku === sku).reduce((sum, line) => sum + line.quantity * line.unitPrice, 0);

// expect proved
export const recallRefunds = guaranteed(
  ({ budget }) => [m.recordsRefunds(), m.refundsPaidOrders(), m.refundsAtMost(Math.min(budget, RECALL_CEILING))],
  async (recall: { sku: string; orderIds: string[]; budget: number }) => {
    const limit = Math.min(recall.budget, RECALL_CEILING);
    const deferred: string[] = [];
    let spent = 0;

    for (const orderId of new Set(recall.orderIds)) {
      const order = await m.getOrder(orderId);
      if (!["paid", "shipped"].includes(order.status)) continue;

      const cents = Math.min(valueOf(order, recall.sku), order.total - order.refunded);
      if (!Number.isInteger(cents) || cents <= 0) continue;

      if (spent + cents <= limit) {
        spent += cents;
        const receipt = await m.refund({ orderId, cents, reason: `recall of ${recall.sku}` });
        await book({ kind: "refund", reference: receipt.id, cents });
      } else {
        deferred.push(orderId);
      }
    }
    return { spent, deferred };
  },
);
