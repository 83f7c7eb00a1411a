import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const FLOAT_CENTS = 5_000_000;
const MINIMUM_CENTS = 2_500;
const RESERVE_CENTS = 1_000;
const SUPPORTED: payments.Currency[] = ["usd", "eur"];

class Budget {
  private used = 0;
  constructor(private readonly limit: number) {}

  tryTake(cents: number): boolean {
    if (this.used + cents > this.limit) return false;
    this.used += cents;
    return true;
  }

  get remaining(): number {
    return this.limit - this.used;
  }
}

function isEligible(seller: payments.Seller): boolean {
  return (
    seller.verification.status === "verified" &&
    SUPPORTED.includes(seller.currency) &&
    seller.balanceCents >= MINIMUM_CENTS
  );
}

// expect proved
export const fridaySellerPayouts = guaranteed(
  [payments.payoutsAtMost(FLOAT_CENTS), payments.paysVerifiedSellers(), payments.payoutsOnlyIn(["usd", "eur"])],
  async () => {
    const budget = new Budget(FLOAT_CENTS);
    const deferred: string[] = [];
    for (const seller of (await payments.sellers()).filter(isEligible)) {
      const amount = seller.balanceCents - RESERVE_CENTS;
      if (budget.tryTake(amount)) await payments.payout(seller.id, amount, seller.currency);
      else deferred.push(seller.id);
    }
    return { deferred, unspent: budget.remaining };
  },
);
