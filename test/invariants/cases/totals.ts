// Totals that rest on distinct keys, on a share of a pool, or on the size of a step.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

// expect proved
export const oncePerPayee = guaranteed([bank.perPayeeAtMost(50)], async (payees: string[]) => {
  for (const payee of new Set(payees)) await bank.transfer(payee, 50);
});

// expect rejected
export const perhapsTwicePerPayee = guaranteed([bank.perPayeeAtMost(50)], async (payees: string[]) => {
  for (const payee of payees) await bank.transfer(payee, 50);
});

// expect proved
export const equalShares = guaranteed([bank.maxSpend(1000)], async (payees: string[]) => {
  const share = Math.floor(1000 / payees.length);
  if (share < 1) return;
  for (const payee of payees) await bank.transfer(payee, share);
});

// expect rejected
export const sharesRoundedUp = guaranteed([bank.maxSpend(1000)], async (payees: string[]) => {
  const share = Math.ceil(1000 / payees.length);
  if (share < 1) return;
  for (const payee of payees) await bank.transfer(payee, share);
});

// expect proved
export const threeSlices = guaranteed([bank.maxSpend(300)], async (rows: string[]) => {
  for (let start = 0; start < Math.min(rows.length, 300); start += 100) await bank.withdraw("fees", 100);
});

// expect rejected
export const fourSlices = guaranteed([bank.maxSpend(300)], async (rows: string[]) => {
  for (let start = 0; start < Math.min(rows.length, 301); start += 100) await bank.withdraw("fees", 100);
});
