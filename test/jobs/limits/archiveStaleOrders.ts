import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const DAY_MS = 86_400_000;

async function archive(tenant: string, order: m.Order): Promise<boolean> {
  const rows = await m.update({ table: "orders", where: { tenant, id: order.id }, set: { archived: true } });
  return rows > 0;
}

// expect proved
export const archiveStaleOrders = guaranteed(
  ({ tenant }) => [m.scopedTo(tenant)],
  async ({ tenant, olderThanDays = 90 }: { tenant: string; olderThanDays?: number }) => {
    const cutoff = Date.now() - olderThanDays * DAY_MS;
    let archived = 0;

    for (const status of ["pending", "cancelled"] as const) {
      let cursor: string | undefined;
      do {
        const page = await m.listOrders({ tenant, status, cursor });
        const stale = page.items.filter((order) => order.placedAt < cutoff);
        const outcomes = await Promise.all(stale.map((order) => archive(order.tenant, order)));
        archived += outcomes.filter(Boolean).length;
        cursor = page.next;
      } while (cursor);
    }

    await m.audit({ tenant, action: "orders.archive", subject: "orders", detail: `${archived} archived` });
    return archived;
  },
);
