import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

type Outcome = { orderId: string; refunded: number } | { orderId: string; skipped: string };

async function cancelOne(tenant: string, orderId: string): Promise<Outcome> {
  const { status, total, refunded, tenant: owner } = await m.getOrder(orderId);
  if (owner !== tenant) return { orderId, skipped: "not found" };

  switch (status) {
    case "pending":
      await m.update({ table: "orders", where: { tenant, id: orderId }, set: { status: "cancelled" } });
      return { orderId, refunded: 0 };
    case "paid": {
      const cents = total - refunded;
      if (cents > 0) await m.refund({ orderId, cents, reason: "cancelled by the seller" });
      await m.update({ table: "orders", where: { tenant, id: orderId }, set: { status: "cancelled" } });
      return { orderId, refunded: cents };
    }
    default:
      return { orderId, skipped: status };
  }
}

// expect proved
export const cancelUnshipped = guaranteed(
  (tenant, orderIds) => [m.refundsPaidOrders(), m.refundsWithinOrder(), m.refundsOnly(orderIds), m.scopedTo(tenant)],
  async (tenant: string, orderIds: string[]) => {
    const unique = Array.from(new Set(orderIds));
    return Promise.all(
      unique.map((id) => cancelOne(tenant, id).catch((): Outcome => ({ orderId: id, skipped: "error" }))),
    );
  },
);
