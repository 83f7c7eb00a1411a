import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Backorder {
  orderId: string;
  email?: string;
  quantity: number;
  placedAt: number;
}

// expect proved
export const allocateBackorders = guaranteed(
  (tenant, _sku, queue) => [m.reservesWithinStock(), m.noticesAtMost(queue.length), m.scopedTo(tenant)],
  async (tenant: string, sku: string, queue: Backorder[]) => {
    const stock = await m.getStock(sku);
    const keepBack = Math.max(0, Math.ceil(stock.safetyStock ?? 0));
    let free = stock.onHand - keepBack;
    const filled: string[] = [];

    for (const { orderId, email, quantity } of queue.toSorted((a, b) => a.placedAt - b.placedAt)) {
      if (!(free > 0)) break;
      if (!Number.isInteger(quantity) || quantity <= 0 || quantity > free) continue;

      await m.reserveStock(sku, quantity, orderId);
      free -= quantity;
      filled.push(orderId);

      if (email) {
        await m.sendNotice({ tenant, to: email, template: "back-in-stock", data: { sku, orderId } }).catch((error) => {
          console.warn(`could not tell the buyer of ${orderId}`, error);
        });
      }
    }
    return { filled, waiting: queue.length - filled.length };
  },
);
