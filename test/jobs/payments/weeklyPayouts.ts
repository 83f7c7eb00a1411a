import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const config = { reserveCents: 2_000, minimumCents: 1_000, floatCents: 5_000_000 };

class Budget {
  #left: number;

  constructor(total: number) {
    this.#left = total;
  }

  take(amount: number): boolean {
    if (amount > this.#left) return false;
    this.#left -= amount;
    return true;
  }

  get left(): number {
    return this.#left;
  }
}

// expect proved
export const weeklyPayouts = guaranteed(
  [payments.paysVerifiedSellers(), payments.payoutsAtMost(5_000_000)],
  async () => {
    const float = new Budget(config.floatCents);
    const eligible = (await payments.sellers()).filter(({ verification }) => verification.status === "verified");

    for (const { id, balanceCents, currency } of eligible) {
      const amount = balanceCents - config.reserveCents;
      if (amount >= config.minimumCents && float.take(amount)) {
        await payments.payout(id, amount, currency);
      }
    }
    console.info("Float left:", float.left);
  },
);
