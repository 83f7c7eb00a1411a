import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface ReturnCase {
  orderId: string;
  items: { sku: string; quantity: number; opened?: boolean }[];
  sellerAtFault?: boolean;
}

const RESTOCKING_FEE = 0.15;

// expect proved
export const returnRefunds = guaranteed(
  [m.refundsWithinOrder(), m.recordsRefunds()],
  async ({ orderId, items, sellerAtFault }: ReturnCase) => {
    const order = await m.getOrder(orderId);
    const refundable = order.total - order.refunded;
    let paid = 0;

    const giveBack = async (wanted: number, reason: string) => {
      const cents = Math.min(Math.floor(wanted), refundable - paid);
      if (!(cents > 0)) return;
      paid += cents;
      const receipt = await m.refund({ orderId, cents, reason });
      await m.postLedger({ kind: "refund", reference: receipt.id, cents });
    };

    for (const item of items) {
      const line = order.lines.find(({ sku }) => sku === item.sku);
      if (!line) continue;
      const value = Math.min(item.quantity, line.quantity) * line.unitPrice;
      await giveBack(item.opened && !sellerAtFault ? value * (1 - RESTOCKING_FEE) : value, `return of ${item.sku}`);
    }
    if (sellerAtFault) await giveBack(order.shipping, "shipping");

    return { paid, left: refundable - paid };
  },
);
