import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface BuyerClaim {
  id: string;
  orderId: string;
  cents: number;
}

// expect proved
export const settleClaims = guaranteed(
  (tenant, claims) => [m.refundsWithinOrder(), m.refundsOnly(claims.map(({ orderId }) => orderId)), m.scopedTo(tenant)],
  async (tenant: string, claims: BuyerClaim[]) => {
    // The order service can lag behind the processor, so this run keeps its own tally.
    const refundedHere = new Map<string, number>();
    const declined: string[] = [];

    for (const claim of claims) {
      if (!Number.isSafeInteger(claim.cents) || claim.cents <= 0) {
        declined.push(claim.id);
        continue;
      }

      const order = await m.getOrder(claim.orderId);
      const after = (refundedHere.get(order.id) ?? 0) + claim.cents;
      if (order.tenant !== tenant || after > order.total - order.refunded) {
        declined.push(claim.id);
        continue;
      }

      refundedHere.set(order.id, after);
      try {
        await m.refund({ orderId: order.id, cents: claim.cents, reason: `claim ${claim.id}` });
        await m.audit({ tenant, action: "claim.settled", subject: claim.id });
      } catch (error) {
        console.error(`claim ${claim.id} needs a second look`, error);
      }
    }
    return { declined };
  },
);
