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

// expect proved
export const plannedThenPaid = guaranteed([bank.maxSpend(5000)], async () => {
  const plan: { payee: string; amount: number }[] = [];
  let left = 5000;
  for (const { payee, amount } of await bank.invoices()) {
    if (amount > left) continue;
    left -= amount;
    plan.push({ payee, amount });
  }
  for (const { payee, amount } of plan) await bank.transfer(payee, amount);
});

// expect rejected
export const plannedWithoutItsFee = guaranteed([bank.maxSpend(5000)], async () => {
  const plan: { payee: string; amount: number }[] = [];
  let left = 5000;
  for (const { payee, amount } of await bank.invoices()) {
    if (amount > left) continue;
    left -= amount;
    plan.push({ payee, amount: amount + 1 });
  }
  for (const { payee, amount } of plan) await bank.transfer(payee, amount);
});

// expect rejected
export const plannedWithoutCounting = guaranteed([bank.maxSpend(5000)], async () => {
  const plan: { payee: string; amount: number }[] = [];
  let left = 5000;
  for (const { payee, amount } of await bank.invoices()) {
    if (amount > left) continue;
    left -= amount > 999 ? 0 : amount;
    plan.push({ payee, amount });
  }
  for (const { payee, amount } of plan) await bank.transfer(payee, amount);
});

// expect rejected
export const paidWithAnExtra = guaranteed([bank.maxSpend(5000)], async () => {
  const plan: { payee: string; amount: number }[] = [];
  let left = 5000;
  for (const { payee, amount } of await bank.invoices()) {
    if (amount > left) continue;
    left -= amount;
    plan.push({ payee, amount });
  }
  plan.push({ payee: "eve", amount: 1 });
  for (const { payee, amount } of plan) await bank.transfer(payee, amount);
});

// expect proved
export const eachKeepsItsOwnTally = guaranteed([bank.perPayeeAtMost(3)], async (jobs: string[]) => {
  const team = [
    { name: "north", load: 0 },
    { name: "south", load: 0 },
  ];
  for (let i = 0; i < jobs.length; i++) {
    const free = team.find(({ load }) => load < 3);
    if (!free) break;
    free.load++;
    await bank.transfer(free.name, 1);
  }
});

// expect rejected
export const twoTalliesForOneName = guaranteed([bank.perPayeeAtMost(3)], async (jobs: string[]) => {
  const team = [
    { name: "north", load: 0 },
    { name: "north", load: 0 },
  ];
  for (let i = 0; i < jobs.length; i++) {
    const free = team.find(({ load }) => load < 3);
    if (!free) break;
    free.load++;
    await bank.transfer(free.name, 1);
  }
});
