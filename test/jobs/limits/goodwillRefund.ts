import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const GOODWILL_SHARE = 0.2;
const TARIFF = { late: 500, damaged: 1500, rude: 300 };

interface Complaint {
  kind: keyof typeof TARIFF;
  agreedCents?: number;
}

// expect proved
export const goodwillRefund = guaranteed(
  (order) => [m.refundsAtMost(order.total * GOODWILL_SHARE), m.refundsOnly([order.id])],
  async (order: { id: string; total: number }, complaints: Complaint[]) => {
    const allowance = Math.floor(order.total * GOODWILL_SHARE);
    if (!Number.isSafeInteger(allowance) || allowance <= 0) return { given: 0 };

    let given = 0;
    for (const { kind, agreedCents } of complaints) {
      const cents = Math.min(Math.round(agreedCents ?? TARIFF[kind]), allowance - given);
      if (!(cents > 0)) continue;

      await m.refund({ orderId: order.id, cents, reason: `goodwill: ${kind}` });
      given += cents;
    }
    return { given };
  },
);
