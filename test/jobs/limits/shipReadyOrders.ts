import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const isReady = (order: m.Order): boolean => order.status === "paid" && !order.hold;

function carrierFor({ lines, total }: m.Order): string {
  const units = lines.reduce((sum, line) => sum + line.quantity, 0);
  if (units > 20) return "freight";
  return total >= 10_000 ? "tracked" : "post";
}

// expect proved
export const shipReadyOrders = guaranteed(
  (tenant) => [m.shipsPaidOrders(), m.scopedTo(tenant)],
  async (tenant: string) => {
    const shipped: string[] = [];
    let cursor: string | undefined;

    do {
      const page = await m.listOrders({ tenant, status: "paid", cursor });
      for (const listed of page.items.filter(isReady)) {
        try {
          // The index lags, so the order is read again just before it leaves.
          const order = await m.getOrder(listed.id);
          if (!isReady(order)) continue;

          const { tracking } = await m.ship(order.id, carrierFor(order));
          shipped.push(order.id);
          await m.sendNotice({ tenant, to: order.buyerEmail, template: "on-its-way", data: { tracking } });
        } catch (error) {
          console.error(`order ${listed.id}`, error);
        }
      }
      cursor = page.next;
    } while (cursor);

    return shipped;
  },
);
