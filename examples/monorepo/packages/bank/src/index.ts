// The trusted layer, which a platform team would own. Here the bank is a line of output.
import { calls, contract, effect } from "ts-surety";

export const transfer = effect(
  "bank.transfer",
  async (payee: string, amount: number): Promise<void> => console.log(`paid ${amount} to ${payee}`),
  { requires: (_payee, amount) => amount > 0 },
);

export const closeAccount = effect("bank.closeAccount", async (): Promise<void> => console.log("account closed"));

export const maxSpend = contract(
  "bank.maxSpend",
  (limit: number) =>
    calls(transfer)
      .sum((_payee, amount) => amount)
      .atMost(limit),
  { says: (limit) => `Spends at most ${limit} in total` },
);

export const onlyPayee = contract(
  "bank.onlyPayee",
  (name: string) => calls(transfer).every((payee) => payee === name),
  {
    says: (name) => `Pays nobody but ${name}`,
  },
);
