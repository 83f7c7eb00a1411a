import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const CREDIT_CENTS = 750;
const GRACE_HOURS = 24;

interface Delivery {
  orderId: string;
  hoursLate: number;
  excused?: { reason: string };
}

function creditFor({ hoursLate, excused }: Delivery): number {
  if (excused || !(hoursLate > GRACE_HOURS)) return 0;
  return hoursLate > 3 * GRACE_HOURS ? CREDIT_CENTS : 300;
}

// expect proved
export const lateDeliveryCredits = guaranteed(
  (deliveries) => [
    m.refundsAtMost(deliveries.length * CREDIT_CENTS),
    m.refundsOnly(deliveries.map((delivery) => delivery.orderId)),
  ],
  async (deliveries: Delivery[]) => {
    const failed: string[] = [];

    for (const delivery of deliveries) {
      const cents = creditFor(delivery);
      if (cents === 0) continue;

      const credit = { orderId: delivery.orderId, cents, reason: "late delivery" };
      try {
        await m.refund(credit);
      } catch (error) {
        console.warn(`no credit for ${delivery.orderId}`, error);
        failed.push(delivery.orderId);
      }
    }
    return failed;
  },
);
