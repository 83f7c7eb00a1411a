import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const PER_CUSTOMER_CAP = 2_500;
const MONTHLY_BUDGET = 500_000;
const TIERS = [
  { from: 100_000, rate: 0.03 },
  { from: 25_000, rate: 0.02 },
  { from: 5_000, rate: 0.01 },
];

function cashback(spentCents: number): number {
  const rate = TIERS.find((tier) => spentCents >= tier.from)?.rate ?? 0;
  return Math.min(Math.floor(spentCents * rate), PER_CUSTOMER_CAP);
}

// expect proved
export const loyaltyCashback = guaranteed(
  [payments.creditPerCustomer(PER_CUSTOMER_CAP), payments.creditsAtMost(MONTHLY_BUDGET)],
  async (month: string) => {
    const spend = new Map<string, number>();
    let cursor: string | undefined;
    do {
      const { data, nextCursor } = await payments.listCharges(cursor);
      for (const charge of data) {
        if (charge.status !== "succeeded" || charge.currency !== "usd" || !charge.createdAt.startsWith(month)) continue;
        spend.set(charge.customerId, (spend.get(charge.customerId) ?? 0) + charge.amountCents - charge.refundedCents);
      }
      cursor = nextCursor;
    } while (cursor !== undefined);

    const awards = Array.from(spend, ([customerId, spent]) => ({ customerId, cents: cashback(spent) })).filter(
      ({ cents }) => cents > 0,
    );
    const total = awards.reduce((sum, { cents }) => sum + cents, 0);
    if (total > MONTHLY_BUDGET) throw new Error(`Cashback of ${total} cents is over budget`);

    for (const { customerId, cents } of awards) await payments.credit(customerId, cents, `Cashback for ${month}`);
    return total;
  },
);
