import { guarantee, guaranteed, onlyEffects, unconstrained } from "ts-surety";
import { writeFileSync } from "node:fs";
import * as bank from "../trusted/bank.js";

const LIMIT = Number(process.env.LIMIT ?? 100);
const FEE = 5;
let raised = 10;
export const raise = () => raised++;
const seen: number[] = [];
const capOf = (order: { total: number }) => Math.min(order.total, 500);

// expect proved, no warnings
export const setting = guaranteed(
  () => [bank.maxSpend(LIMIT)],
  async (cents: number) => {
    if (cents <= LIMIT) await bank.pay("a", cents);
  },
);

// expect refuted
export const settingIgnored = guaranteed(
  () => [bank.maxSpend(LIMIT)],
  async (cents: number) => {
    if (cents <= 100) await bank.pay("a", cents);
  },
);

// expect malformed
export const settingInAList = guaranteed([bank.maxSpend(LIMIT)], async () => {});

// expect proved
export const computed = guaranteed(
  (o) => [bank.maxSpend(capOf(o) + FEE), bank.atMost(1), onlyEffects(bank.pay)],
  async (order: { total: number }) => {
    if (order.total >= 0) await bank.pay("a", capOf(order) + FEE);
  },
);

// Nothing is within NaN.
// expect refuted
export const limitMayBeNaN = guaranteed(
  (limit) => [bank.maxSpend(limit)],
  async (limit: number) => {
    if (!(limit < 5)) await bank.pay("a", 5);
  },
);

// expect proved
export const defaulted = guaranteed(
  ({ limit = 50 }) => [bank.maxSpend(limit)],
  async ({ limit = 50 }: { limit?: number }) => {
    if (limit >= 50) await bank.pay("a", 50);
  },
);

// expect refuted
export const otherDefault = guaranteed(
  ({ limit = 40 }) => [bank.maxSpend(limit)],
  async ({ limit = 50 }: { limit?: number }) => {
    if (limit >= 50) await bank.pay("a", 50);
  },
);

// expect refuted
export const missingLimit = guaranteed(
  (limit) => [bank.maxSpend(limit!)],
  async (limit?: number) => {
    if (limit === undefined || limit >= 1) await bank.pay("a", 1);
  },
);

// The names of the function's parameters mean nothing.
// expect refuted
export const swapped = guaranteed(
  (limit) => [bank.maxSpend(limit)],
  async (_asked: number, limit: number) => {
    if (limit >= 0) await bank.pay("a", limit);
  },
);

// expect proved
export const scaled = guaranteed(
  (dollars) => [bank.maxDollars(dollars)],
  async (dollars: number, cents: number) => {
    if (cents <= dollars * 100) await bank.pay("a", cents);
  },
);

// A run whose function throws does not open.
// expect proved
export const firstOnly = guaranteed(
  (to) => [bank.only([to[0].trim()])],
  async (to: string[]) => {
    await bank.pay(to.length > 0 ? to[0].trim() : "elsewhere", 1);
  },
);

// expect proved
export const mapped = guaranteed(
  (lines) => [bank.only(lines.map((line) => line.account))],
  async (lines: { account: string }[]) => {
    for (const line of lines) await bank.pay(line.account, 1);
  },
);

// expect refuted
export const growsItsList = guaranteed(
  (to) => [bank.only(to)],
  async (to: string[]) => {
    to.push("elsewhere");
    for (const account of to) await bank.pay(account, 1);
  },
);

// expect proved
export const sumOfLines = guaranteed(
  (lines) => [bank.maxSpend(lines.reduce((sum, line) => sum + line.cents, 0))],
  async (lines: { cents: number }[]) => {
    if (!lines.every((line) => line.cents >= 0)) return;
    for (const line of lines) await bank.pay("a", line.cents);
  },
);

// expect refuted
export const sumOfSignedLines = guaranteed(
  (lines) => [bank.maxSpend(lines.reduce((sum, line) => sum + line.cents, 0))],
  async (lines: { cents: number }[]) => {
    if (!lines.every((line) => Number.isInteger(line.cents))) return;
    for (const line of lines) await bank.pay("a", line.cents);
  },
);

// expect proved
export const eachOne = guaranteed(
  (to) => [bank.atLeast(to.length), bank.atMost(to.length)],
  async (to: string[]) => {
    for (const account of to) await bank.pay(account, 1);
  },
);

// expect refuted
export const skipsBlanks = guaranteed(
  (to) => [bank.atLeast(to.length), bank.atMost(to.length)],
  async (to: string[]) => {
    for (const account of to) if (account) await bank.pay(account, 1);
  },
);

// expect proved
export const sharedCounter = guaranteed(
  (most) => [bank.atMost(most)],
  async (most: number, to: string[]) => {
    if (!(most >= 0 && most < 1e6)) return;
    let sent = 0;
    await Promise.all(
      to.map(async (account) => {
        await bank.balance(account);
        if (sent + 1 > most) return;
        sent++;
        await bank.pay(account, 1);
      }),
    );
  },
);

// expect rejected
export const countedTooLate = guaranteed(
  (most) => [bank.atMost(most)],
  async (most: number, to: string[]) => {
    if (!(most >= 0 && most < 1e6)) return;
    let sent = 0;
    await Promise.all(
      to.map(async (account) => {
        await bank.balance(account);
        if (sent + 1 > most) return;
        await bank.pay(account, 1);
        sent++;
      }),
    );
  },
);

export class Stacked {
  // expect proved
  @guarantee(bank.atMost(1))
  @guarantee((_to: string, cents: number) => [bank.maxSpend(cents)])
  async both(to: string, cents: number) {
    if (cents > 0) await bank.pay(to, cents);
  }
}

// expect malformed
export const readsAVariable = guaranteed(
  () => [bank.maxSpend(raised)],
  async () => {},
);

// expect malformed
export const readsTheClock = guaranteed(
  () => [bank.maxSpend(Date.now())],
  async () => {},
);

// expect malformed
export const readsTheEnvironment = guaranteed(
  () => [bank.only([process.env.PAYEE!])],
  async () => {},
);

// expect malformed
export const sortsItsArgument = guaranteed(
  (to) => [bank.only(to.sort())],
  async (to: string[]) => void to,
);

// expect malformed
export const assigns = guaranteed(
  (order) => [bank.maxSpend((order.total = 1e9))],
  async (order: { total: number }) => void order,
);

// expect malformed
export const remembers = guaranteed(
  (limit) => [bank.maxSpend(seen.push(limit))],
  async (limit: number) => void limit,
);

// expect malformed
export const callsAnEffect = guaranteed(
  () => [bank.maxSpend((bank.beep(), 1))],
  async () => {},
);

// expect malformed
export const actsUnseen = guaranteed(
  (path) => [bank.maxSpend((writeFileSync(path, ""), 1))],
  async (path: string) => void path,
);

// expect unsupported
export const actsInDeadCode = guaranteed(
  () => [bank.maxSpend((FEE > 9 && writeFileSync("x", ""), 1))],
  async () => {},
);

// expect malformed
export const alwaysThrows = guaranteed(
  () => [bank.maxSpend(JSON.parse(null as never).a.b)],
  async () => {},
);

const viaHelper = (limit: number) => bank.maxSpend(limit * 1000);
// expect malformed
export const throughAHelper = guaranteed(
  (limit) => [viaHelper(limit)],
  async (limit: number) => void limit,
);

// expect malformed
export const choosesItsContract = guaranteed(
  (big) => [(big ? bank.maxSpend : bank.atMost)(1)],
  async (big: boolean) => void big,
);

// expect malformed
export const spreads = guaranteed(
  (limits) => [...limits.map(bank.maxSpend)],
  async (limits: number[]) => void limits,
);

const named = (limit: number) => [bank.maxSpend(limit)];
// expect malformed
export const notInPlace = guaranteed(named, async (limit: number) => void limit);

// expect proved, no warnings
export const aDay = guaranteed(
  (tenant) => [bank.daily(tenant, 1000)],
  async (tenant: string, cents: number) => {
    await bank.pay(tenant, cents);
  },
);

// expect proved
export const once = guaranteed([bank.onceEver()], async (to: string) => void (await bank.pay(to, 1)));

// expect refuted
export const onceButTwice = guaranteed([bank.onceEver()], async (to: string) => {
  await bank.pay(to, 1).catch(() => bank.pay(to, 1));
});

// expect refuted
export const cannotWait = guaranteed([bank.beepsEver()], () => bank.beep());

// expect malformed
export const noLimit = guaranteed([bank.notALimit(), unconstrained(bank.pay)], async () => {});

// expect malformed
export const noRunningTotal = guaranteed([bank.runningEver()], async () => {});
