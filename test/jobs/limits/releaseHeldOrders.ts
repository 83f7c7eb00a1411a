import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Review {
  orderId: string;
  decision: "release" | "keep";
  note?: string;
}

// expect proved
export const releaseHeldOrders = guaranteed(
  ({ tenant }) => [m.shipsPaidOrders(), m.scopedTo(tenant)],
  async (desk: { tenant: string; carrier?: string }, reviews: Review[]) => {
    const tracking = new Map<string, string>();

    for (const { orderId, decision, note } of reviews) {
      if (decision === "keep" || tracking.has(orderId)) continue;

      let order = await m.getOrder(orderId);
      if (order.tenant !== desk.tenant || order.status !== "paid") continue;

      if (order.hold !== undefined) {
        await m.update({ table: "orders", where: { tenant: order.tenant, id: orderId }, set: { hold: null } });
        await m.audit({ tenant: order.tenant, action: `hold.${order.hold}.released`, subject: orderId, detail: note });

        // Lifting one hold runs the risk rules again, and they may place another.
        order = await m.getOrder(orderId);
        if (order.hold !== undefined || order.status !== "paid") continue;
      }

      const parcel = await m.ship(orderId, desk.carrier ?? "tracked");
      tracking.set(orderId, parcel.tracking);
    }
    return Object.fromEntries(tracking);
  },
);
