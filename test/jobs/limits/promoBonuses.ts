import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const PROMO_BUDGET = Number(process.env.PROMO_BUDGET_CENTS ?? 250_000);
const BONUS_RATE = 0.02;
const MAX_BONUS = 20_000;

interface Standing {
  sellerId: string;
  salesCents: number;
}

const bonusFor = ({ salesCents }: Standing): number => Math.min(Math.floor(salesCents * BONUS_RATE), MAX_BONUS);

// expect proved
export const promoBonuses = guaranteed(
  (enrolled) => [m.payoutsAtMost(PROMO_BUDGET), m.paysOnly(enrolled), m.dailyPayoutCeiling(5_000_000)],
  async (enrolled: string[], standings: Standing[]) => {
    if (!Number.isFinite(PROMO_BUDGET)) throw new Error("PROMO_BUDGET_CENTS must be a number");

    const waiting = new Set(enrolled);
    const ranked = standings.filter((row) => row.salesCents > 0).sort((a, b) => b.salesCents - a.salesCents);
    const failed: string[] = [];
    let committed = 0;

    for (const row of ranked) {
      if (!waiting.has(row.sellerId)) continue;
      waiting.delete(row.sellerId);

      const cents = bonusFor(row);
      if (cents < 1) continue;
      if (committed + cents > PROMO_BUDGET) break;

      // A payout that times out may still have gone through, so it uses up budget either way.
      committed += cents;
      try {
        await m.payout({ sellerId: row.sellerId, cents, memo: "promotion bonus" });
      } catch {
        failed.push(row.sellerId);
      }
    }
    return { committed, failed };
  },
);
