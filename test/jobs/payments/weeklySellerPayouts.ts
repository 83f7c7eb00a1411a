import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const SUPPORTED: payments.Currency[] = ["eur", "gbp"];
const MINIMUM_CENTS = 2_500;
const RESERVE_RATE = 0.1;
const FLOAT_CENTS = 5_000_000;

const isEligible = (seller: payments.Seller) =>
  seller.verification.status === "verified" &&
  SUPPORTED.includes(seller.currency) &&
  seller.balanceCents >= MINIMUM_CENTS;

function planPayouts(sellers: payments.Seller[]) {
  const plan: { sellerId: string; cents: number; currency: payments.Currency }[] = [];
  let available = FLOAT_CENTS;
  for (const seller of sellers.filter(isEligible)) {
    const cents = seller.balanceCents - Math.ceil(seller.balanceCents * RESERVE_RATE);
    if (cents > available) continue;
    available -= cents;
    plan.push({ sellerId: seller.id, cents, currency: seller.currency });
  }
  return plan;
}

// expect proved
export const weeklySellerPayouts = guaranteed(
  [payments.paysVerifiedSellers(), payments.payoutsOnlyIn(["eur", "gbp"]), payments.payoutsAtMost(5_000_000)],
  async ({ dryRun = false }: { dryRun?: boolean } = {}) => {
    const plan = planPayouts(await payments.sellers());
    const total = plan.reduce((sum, { cents }) => sum + cents, 0);

    if (!dryRun) {
      for (const { sellerId, cents, currency } of plan) {
        await payments.payout(sellerId, cents, currency);
      }
    }
    return { sellers: plan.length, total, dryRun };
  },
);
