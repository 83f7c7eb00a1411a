// The trusted layer, over a ledger that is kept in memory and is slow to answer.
import { setTimeout } from "node:timers/promises";
import { calls, contract, effect } from "ts-surety";

const balances = new Map<string, number>();

export const credit = effect(
  "ledger.credit",
  async (customer: string, amount: number): Promise<number> => {
    await setTimeout(Math.random() * 20);
    const balance = (balances.get(customer) ?? 0) + amount;
    balances.set(customer, balance);
    return balance;
  },
  { requires: (_customer, amount) => amount > 0 },
);

export const creditsAtMost = contract(
  "ledger.creditsAtMost",
  (limit: number) =>
    calls(credit)
      .sum((_customer, amount) => amount)
      .atMost(limit),
  { says: (limit) => `Credits at most ${limit} in total` },
);
