import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

function intSetting(raw: string | undefined, fallback: number): number {
  const value = Number.parseInt(raw ?? "", 10);
  return Number.isNaN(value) || value < 0 ? fallback : value;
}

const MAX_REMINDERS = intSetting(process.env.MAX_CHECKOUT_REMINDERS, 200);
const QUIET_MS = 4 * 3_600_000;

// expect proved
export const checkoutReminders = guaranteed(
  (tenant) => [m.noticesAtMost(MAX_REMINDERS), m.scopedTo(tenant)],
  async (tenant: string) => {
    const before = Date.now() - QUIET_MS;
    let sent = 0;
    let cursor: string | undefined;

    while (sent < MAX_REMINDERS) {
      const { items, next } = await m.listOrders({ tenant, status: "pending", cursor });
      const batch = items.filter((order) => order.placedAt < before && order.total > 0).slice(0, MAX_REMINDERS - sent);

      await Promise.all(
        batch.map(({ id, buyerEmail, total }) =>
          m.sendNotice({ tenant, to: buyerEmail, template: "finish-checkout", data: { orderId: id, total } }),
        ),
      );
      sent += batch.length;

      if (next === undefined) break;
      cursor = next;
    }
    return sent;
  },
);
