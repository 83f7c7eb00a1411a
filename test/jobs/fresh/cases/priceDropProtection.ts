import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const WINDOW_DAYS = 14;
const PER_CUSTOMER_CENTS = 5_000;
const BUDGET_CENTS = 250_000;

async function recentPurchases(sku: string): Promise<payments.Charge[]> {
  const since = Date.now() - WINDOW_DAYS * 86_400_000;
  const found: payments.Charge[] = [];
  let cursor: string | undefined;
  do {
    const { data, nextCursor } = await payments.listCharges(cursor);
    found.push(
      ...data.filter((c) => c.status === "succeeded" && c.metadata.sku === sku && Date.parse(c.createdAt) >= since),
    );
    cursor = nextCursor;
  } while (cursor);
  return found;
}

// expect unknown
export const priceDropProtection = guaranteed(
  [payments.creditsAtMost(BUDGET_CENTS), payments.creditPerCustomer(PER_CUSTOMER_CENTS), payments.refundCountAtMost(0)],
  async (sku: string, newPriceCents: number) => {
    if (!Number.isInteger(newPriceCents) || newPriceCents <= 0)
      throw new RangeError("The new price must be whole cents");

    const owed = new Map<string, number>();
    for (const { customerId, amountCents, refundedCents } of await recentPurchases(sku)) {
      const difference = amountCents - refundedCents - newPriceCents;
      if (difference > 0) owed.set(customerId, (owed.get(customerId) ?? 0) + difference);
    }

    let remaining = BUDGET_CENTS;
    const deferred: string[] = [];
    for (const [customerId, cents] of owed) {
      const amount = Math.min(cents, PER_CUSTOMER_CENTS);
      if (amount > remaining) {
        deferred.push(customerId);
        continue;
      }
      await payments.credit(customerId, amount, `Price protection for ${sku}`);
      remaining -= amount;
    }
    return { creditedCents: BUDGET_CENTS - remaining, deferred };
  },
);
