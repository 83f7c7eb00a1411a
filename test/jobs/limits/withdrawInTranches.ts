import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

// The bank refuses a single transfer above this.
const TRANSFER_LIMIT = 1_000_000;

interface Withdrawal {
  sellerId: string;
  cents: number;
  allowPartial?: boolean;
}

// expect proved
export const withdrawInTranches = guaranteed(
  (request) => [m.payoutsWithinBalance(), m.payoutsAtMost(request.cents), m.paysOnly([request.sellerId])],
  async (request: Withdrawal) => {
    if (!Number.isSafeInteger(request.cents) || request.cents <= 0)
      throw new RangeError("the amount must be whole cents");

    const balance = await m.getBalance(request.sellerId);
    if (balance.available < request.cents && !request.allowPartial) {
      return { ok: false as const, available: balance.available };
    }

    const transfers: string[] = [];
    let remaining = Math.min(request.cents, balance.available);
    while (remaining > 0) {
      const cents = Math.min(remaining, TRANSFER_LIMIT);
      const { id } = await m.payout({ sellerId: request.sellerId, cents, memo: `part ${transfers.length + 1}` });
      transfers.push(id);
      remaining -= cents;
    }
    return { ok: true as const, transfers };
  },
);
