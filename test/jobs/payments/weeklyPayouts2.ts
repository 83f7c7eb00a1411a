import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const WEEKLY_LIMIT = 5_000_000;
const MINIMUM_PAYOUT = 2_500;
const RESERVE_RATE = 0.1;

class Budget {
  private used = 0;

  constructor(private readonly limit: number) {}

  tryReserve(cents: number): boolean {
    if (this.used + cents > this.limit) return false;
    this.used += cents;
    return true;
  }

  get remaining(): number {
    return this.limit - this.used;
  }
}

function isEligible({ verification, currency, balanceCents }: payments.Seller): boolean {
  return verification.status === "verified" && currency !== "gbp" && balanceCents >= MINIMUM_PAYOUT;
}

// expect proved
export const weeklyPayouts = guaranteed(
  [payments.payoutsAtMost(WEEKLY_LIMIT), payments.paysVerifiedSellers(), payments.payoutsOnlyIn(["usd", "eur"])],
  async () => {
    const budget = new Budget(WEEKLY_LIMIT);
    const eligible = (await payments.sellers()).filter(isEligible);
    eligible.sort((a, b) => a.balanceCents - b.balanceCents);

    const held: string[] = [];
    const failed: string[] = [];
    for (const seller of eligible) {
      const amount = seller.balanceCents - Math.ceil(seller.balanceCents * RESERVE_RATE);
      if (!budget.tryReserve(amount)) {
        held.push(seller.id);
        continue;
      }
      await payments.payout(seller.id, amount, seller.currency).catch(() => failed.push(seller.id));
    }

    console.log(`Payouts finished with ${budget.remaining} cents to spare`);
    return { held, failed };
  },
);
