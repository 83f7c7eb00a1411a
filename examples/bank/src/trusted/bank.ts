// The trusted layer: the only code that touches the bank. Here the bank is a list and a line of output.
import { calls, contract, effect } from "ts-surety";

export interface Invoice {
  payee: string;
  amount: number;
  overdue: boolean;
}

export const invoices = effect(
  "bank.invoices",
  async (): Promise<Invoice[]> => [
    { payee: "water", amount: 120, overdue: true },
    { payee: "rent", amount: 900, overdue: true },
    { payee: "phone", amount: 40, overdue: false },
    { payee: "power", amount: 310, overdue: true },
  ],
  { ensures: (rows) => rows.every((row) => row.amount > 0), benign: true },
);

export const transfer = effect(
  "bank.transfer",
  async (payee: string, amount: number): Promise<void> => console.log(`paid ${amount} to ${payee}`),
  { requires: (_payee, amount) => amount > 0 },
);

export const maxSpend = contract(
  "bank.maxSpend",
  (limit: number) =>
    calls(transfer)
      .sum((_payee, amount) => amount)
      .atMost(limit),
  { says: (limit) => `Spends at most ${limit} in total` },
);

export const paysInvoices = contract(
  "bank.paysInvoices",
  () =>
    calls(transfer).after(invoices, ([payee, amount], { result }) =>
      result.some((row) => row.payee === payee && row.amount === amount),
    ),
  { says: () => "Pays only what an invoice asks, to the payee on it" },
);
