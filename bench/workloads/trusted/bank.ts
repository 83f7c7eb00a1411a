import { calls, contract, effect } from "ts-surety";

export interface Invoice {
  payee: string;
  amount: number;
  overdue: boolean;
}

export const invoices = effect("bank.invoices", async (): Promise<Invoice[]> => [], { benign: true });
export const transfer = effect("bank.transfer", async (_payee: string, _amount: number): Promise<void> => {}, {
  requires: (_payee, amount) => amount >= 0,
});

export const maxSpend = contract("bank.maxSpend", (limit: number) =>
  calls(transfer)
    .sum((_payee, amount) => amount)
    .atMost(limit),
);
