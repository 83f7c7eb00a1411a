import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const MINIMUM_PAYOUT = 2_500;
const RESERVE_RATE = 0.1;

async function settle(sellerId: string): Promise<number> {
  const { available } = await m.getBalance(sellerId);
  if (available < MINIMUM_PAYOUT) return 0;

  const cents = available - Math.ceil(available * RESERVE_RATE);
  const receipt = await m.payout({ sellerId, cents, memo: "weekly payout" });
  await m.postLedger({ kind: "payout", reference: receipt.id, cents });
  return cents;
}

// expect proved
export const weeklyPayouts = guaranteed(
  [m.payoutsWithinBalance(), m.recordsPayouts(), m.dailyPayoutCeiling(5_000_000)],
  async (tenant: string) => {
    // Pages overlap when sellers sign up during the run.
    const seen = new Set<string>();
    let total = 0;
    let cursor: string | undefined;

    do {
      const page = await m.listSellers(tenant, cursor);
      for (const seller of page.items) {
        if (seen.has(seller.id)) continue;
        seen.add(seller.id);
        if (seller.verification === "verified" && !seller.payoutsPaused) total += await settle(seller.id);
      }
      cursor = page.next;
    } while (cursor !== undefined);

    return { sellers: seen.size, total };
  },
);
