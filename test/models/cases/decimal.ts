import { Decimal } from "decimal.js";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

Decimal.set({ precision: 2 });

const LIMIT = Decimal("500.00");

// expect proved
export const refund = guaranteed([bank.maxSpend(500)], async (payee: string, given: number) => {
  const amount = new Decimal(given);
  if (amount.gt(0) && amount.lte(LIMIT)) await bank.transfer(payee, amount.toNumber());
});

// expect refuted
export const refundOfNaN = guaranteed([bank.maxSpend(500)], async (payee: string, given: number) => {
  const amount = new Decimal(given);
  if (!amount.lt(0) && !amount.gt(LIMIT)) await bank.transfer(payee, amount.toNumber());
});

// To two digits, the sum is 500.
// expect unknown
export const roundedUp = guaranteed([bank.maxSpend(499)], (payee: string) =>
  bank.transfer(payee, new Decimal(498).plus(1).toNumber()),
);
