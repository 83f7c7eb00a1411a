import { guaranteed, unconstrained } from "ts-surety";
import * as bank from "../trusted/bank.js";

type Bill = { account: string; amounts: number[] };

// expect proved
export const nested = guaranteed([bank.withinBalance()], async (accounts: Set<string>, amounts: number[]) => {
  for (const account of accounts) {
    const available = await bank.balance(account);
    let paid = 0;
    for (const cents of amounts) {
      if (!(paid + cents <= available)) break;
      paid += cents;
      await bank.pay(account, cents);
    }
  }
});

// expect refuted
export const nestedRepeating = guaranteed([bank.withinBalance()], async (bills: Bill[]) => {
  for (const { account, amounts } of bills) {
    const available = await bank.balance(account);
    let paid = 0;
    for (const cents of amounts) {
      if (!(paid + cents <= available)) break;
      paid += cents;
      await bank.pay(account, cents);
    }
  }
});

// expect proved
export const tallied = guaranteed([bank.withinBalance()], async (bills: { account: string; cents: number }[]) => {
  const paid = new Map<string, number>();
  for (const { account, cents } of bills) {
    const total = (paid.get(account) ?? 0) + cents;
    if (!(total <= (await bank.balance(account)))) continue;
    paid.set(account, total);
    await bank.pay(account, cents);
  }
});

// A call counts even if it throws.
// expect refuted
export const talliedOnSuccess = guaranteed(
  [bank.withinBalance()],
  async (bills: { account: string; cents: number }[]) => {
    const paid = new Map<string, number>();
    for (const { account, cents } of bills) {
      const total = (paid.get(account) ?? 0) + cents;
      if (!(total <= (await bank.balance(account)))) continue;
      await bank.pay(account, cents).then(
        () => paid.set(account, total),
        () => {},
      );
    }
  },
);

// expect proved
export const inTasks = guaranteed([bank.withinBalance(), bank.coveredByLatest()], async (accounts: string[]) => {
  await Promise.all(
    [...new Set(accounts)].map(async (account) => {
      const available = await bank.balance(account);
      if (available > 0) await bank.pay(account, available);
    }),
  );
});

// expect refuted
export const inTasksRepeating = guaranteed([bank.withinBalance()], async (accounts: string[]) => {
  await Promise.all(
    accounts.map(async (account) => {
      const available = await bank.balance(account);
      if (available > 0) await bank.pay(account, available);
    }),
  );
});

// expect proved
export const smallInAnyOrder = guaranteed([bank.runningUnder(30)], async () => {
  await Promise.all([10, -10, 20].map(async (cents) => bank.pay(String(await bank.balance("a")), cents)));
});

// In the order of evaluation the total stays at 20.
// expect rejected
export const overtaken = guaranteed([bank.runningUnder(20)], async () => {
  await Promise.all([10, -10, 20].map(async (cents) => bank.pay(String(await bank.balance("a")), cents)));
});

// expect proved
export const totalsDiffer = guaranteed([bank.risingTotals(), bank.reaches(6)], async () => {
  await bank.pay("a", 1);
  await bank.pay("b", 2);
  await bank.pay("a", 3);
});

// Each key has a total of its own.
// expect refuted
export const totalsClash = guaranteed([bank.risingTotals()], async (a: string, b: string) => {
  await bank.pay(a, 1);
  await bank.pay(b, 1);
});

// expect refuted
export const passesIt = guaranteed([bank.reaches(2), unconstrained(bank.pay)], async () => {
  await bank.pay("a", 1);
  await bank.pay("a", 2);
});

// expect proved
export const rereads = guaranteed([bank.coveredByLatest()], async (accounts: string[]) => {
  for (const account of accounts) if ((await bank.balance(account)) >= 5) await bank.pay(account, 5);
});

// expect proved
export const polls = guaranteed([bank.coveredByLatest()], async (account: string) => {
  for (let tries = 0; tries < 1000; tries++) if ((await bank.balance(account)) >= 5) return bank.pay(account, 5);
});

// expect refuted
export const readsAllFirst = guaranteed([bank.coveredByLatest()], async (accounts: string[]) => {
  const funded: string[] = [];
  for (const account of accounts) if ((await bank.balance(account)) >= 5) funded.push(account);
  for (const account of funded) await bank.pay(account, 5);
});

// Either read may be the last to return.
// expect rejected
export const twoReadsAtOnce = guaranteed([bank.coveredByLatest()], async () => {
  const [, second] = await Promise.all([bank.balance("a"), bank.balance("a")]);
  if (second >= 5) await bank.pay("a", 5);
});

// expect rejected
export const readLeftPending = guaranteed([bank.coveredByLatest()], async () => {
  void bank.balance("a").catch(() => {});
  if ((await bank.balance("a")) >= 5) await bank.pay("a", 5);
});

// expect rejected
export const tasksShareAnAccount = guaranteed([bank.coveredByLatest()], async (accounts: string[]) => {
  await Promise.all(
    accounts.map(async (account) => {
      const available = await bank.balance(account);
      await bank.note(account);
      if (available >= 5) await bank.pay(account, 5);
    }),
  );
});

// expect refuted
export const neverRead = guaranteed([bank.coveredByLatest()], async () => {
  if ((await bank.balance("a")) >= 5) await bank.pay("b", 5);
});

const NOTED = [bank.noted(), unconstrained(bank.pay)] as const;

// expect proved
export const notedInTasks = guaranteed(NOTED, async (accounts: string[]) => {
  await Promise.all(accounts.map(async (account) => bank.note((await bank.pay(account, 1)).id)));
});

// expect refuted
export const notesMayFail = guaranteed(NOTED, async (accounts: string[]) => {
  await Promise.allSettled(accounts.map(async (account) => bank.note((await bank.pay(account, 1)).id)));
});

// expect proved
export const notedAfterwards = guaranteed(NOTED, async (accounts: string[]) => {
  const ids: string[] = [];
  for (const account of accounts) {
    try {
      ids.push((await bank.pay(account, 1)).id);
    } catch (error) {
      console.error(error);
    }
  }
  for (const id of ids) await bank.note(id);
});

// expect proved
export const allThenAll = guaranteed(NOTED, async (accounts: string[]) => {
  const receipts = await Promise.all(accounts.map((account) => bank.pay(account, 1)));
  await Promise.all(receipts.map(({ id }) => bank.note(id)));
});

// expect refuted
export const noteNotAwaited = guaranteed(NOTED, async () => {
  void bank.note((await bank.pay("a", 1)).id);
});

// expect refuted
export const notedBefore = guaranteed(NOTED, async (id: string) => {
  await bank.note(id);
  if ((await bank.pay("a", 1)).id !== id) throw new Error("Another id.");
});

// The payment may return before the entry does.
// expect rejected
export const paymentNotAwaited = guaranteed(NOTED, async () => {
  void bank.pay("a", 1);
  await bank.balance("a");
});

// expect rejected
export const loserOfARace = guaranteed(NOTED, async () => {
  await bank.note((await Promise.race([bank.pay("a", 1), bank.pay("b", 1)])).id);
});
