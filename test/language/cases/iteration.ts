// Generators, iterators and collections.
/// <reference lib="esnext" />
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.withdraw("card", amount);

// expect refuted
export const defaultRunsAtTheCall = guaranteed([bank.eachAtMost(100)], async () => {
  function* idle(_paid = pay(500)) {}
  idle();
});

// expect refuted
export const defaultIsReadAtTheCall = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 500;
  function* once(value = amount) {
    yield value;
  }
  const amounts = once();
  amount = 1;
  for (const each of amounts) await pay(each);
});

// expect proved
export const patternIsReadAtTheCall = guaranteed([bank.eachAtMost(100)], async () => {
  const order = { amount: 1 };
  function* once({ amount }: typeof order) {
    yield amount;
  }
  const amounts = once(order);
  order.amount = 500;
  for (const each of amounts) await pay(each);
});

// expect proved
export const bodyWaitsForTheLoop = guaranteed([bank.eachAtMost(100)], async () => {
  function* idle(_amount = 1) {
    void pay(500);
  }
  idle();
  await pay(1);
});

// expect proved
export const asyncGenerator = guaranteed([bank.eachAtMost(100)], async () => {
  async function* amounts() {
    for (const { amount } of await bank.invoices()) if (amount <= 100) yield amount;
  }
  for await (const amount of amounts()) await pay(amount);
});

// expect refuted
export const asyncGeneratorUnchecked = guaranteed([bank.eachAtMost(100)], async () => {
  async function* amounts() {
    for (const { amount } of await bank.invoices()) yield amount;
  }
  for await (const amount of amounts()) await pay(amount);
});

// expect refuted
export const asyncGeneratorAwaitsItsResult = guaranteed([bank.eachAtMost(100)], async () => {
  async function* failing() {
    return Promise.reject(new Error());
  }
  try {
    for await (const _ of failing());
  } catch {
    await pay(500);
  }
});

// expect rejected
export const leavingForAwaitTakesATurn = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 1;
  const payer = async () => {
    for await (const _ of [1]) {
      amount = 1;
      break;
    }
    await pay(amount);
  };
  const raiser = async () => {
    for (let i = 0; i < 9; i++) {
      await null;
      amount = 500;
    }
  };
  await Promise.all([payer(), raiser()]);
});

// expect proved
export const delegatedIterator = guaranteed([bank.eachAtMost(100)], async () => {
  class Basket {
    amounts = [1, 100];
    [Symbol.iterator]() {
      return this.amounts[Symbol.iterator]();
    }
  }
  for (const amount of new Basket()) await pay(amount);
});

// expect refuted
export const delegatedIteratorUnchecked = guaranteed([bank.eachAtMost(100)], async () => {
  class Basket {
    amounts = [1, 500];
    [Symbol.iterator]() {
      return this.amounts[Symbol.iterator]();
    }
  }
  for (const amount of Array.from(new Basket())) await pay(amount);
});

// expect unsupported
export const matchesAreSpent = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  const matches = text.matchAll(/a/g);
  if ([...matches].length !== [...matches].length) await pay(500);
});

// expect proved
export const matchesOnce = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  for (const match of text.matchAll(/\d+/g)) {
    const amount = Number(match[0]);
    if (amount >= 0 && amount <= 100) await pay(amount);
  }
});

// expect unsupported
export const emptyPatternOnNull = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    const [] = null as unknown as number[];
  } catch {
    await pay(500);
  }
});

// expect rejected
export const patternWritesItsSource = guaranteed([bank.eachAtMost(100)], async () => {
  const pair = [500, 1];
  [pair[1], pair[0]] = pair as [number, number];
  await pay(pair[0]);
});

// expect proved
export const swap = guaranteed([bank.eachAtMost(100)], async () => {
  const pair: [number, number] = [500, 1];
  [pair[0], pair[1]] = [pair[1], pair[0]];
  await pay(pair[0]);
});

// expect rejected
export const endlessRecursionThrows = guaranteed([bank.eachAtMost(100)], async () => {
  const descend = (): number => descend() + 1;
  try {
    descend();
  } catch {
    await pay(500);
  }
});

// expect proved
export const setDifference = guaranteed([bank.eachAtMost(100)], async () => {
  for (const amount of new Set([1, 500]).difference(new Set([500]))) await pay(amount);
});

// expect refuted
export const setUnion = guaranteed([bank.eachAtMost(100)], async () => {
  for (const amount of new Set([1]).union(new Set([500]))) await pay(amount);
});

// expect proved
export const setIntersectionOrder = guaranteed([bank.eachAtMost(100)], async () => {
  const [first] = new Set([500, 1, 2]).intersection(new Set([1, 500]));
  await pay(first!);
});

// expect proved
export const setRelations = guaranteed([bank.eachAtMost(100)], async () => {
  const [small, large] = [new Set([1]), new Set([1, 2])];
  await pay(small.isSubsetOf(large) && large.isSupersetOf(small) && !small.isDisjointFrom(large) ? 1 : 500);
});

// expect rejected
export const newerBuiltInMayBeMissing = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    Object.groupBy([1], String);
  } catch {
    await pay(500);
  }
});

// expect proved
export const firstKey = guaranteed([bank.eachAtMost(100)], async () => {
  await pay(new Set([1, 500]).keys().next().value!);
});

// expect refuted
export const firstKeyUnchecked = guaranteed([bank.eachAtMost(100)], async () => {
  await pay(new Set([500, 1]).keys().next().value!);
});

// expect unsupported
export const secondKey = guaranteed([bank.eachAtMost(100)], async () => {
  const keys = new Set([1, 500]).keys();
  keys.next();
  await pay(keys.next().value!);
});

// expect proved
export const collected = guaranteed([bank.eachAtMost(100)], async () => {
  async function* amounts() {
    yield 100;
  }
  for (const amount of await Array.fromAsync(amounts())) await pay(amount);
});

// expect refuted
export const collectedUnchecked = guaranteed([bank.eachAtMost(100)], async () => {
  async function* amounts() {
    yield 500;
  }
  for (const amount of await Array.fromAsync(amounts())) await pay(amount);
});

// expect unsupported
export const asyncGeneratorIsNotIterable = guaranteed([bank.eachAtMost(100)], async () => {
  async function* amounts() {
    yield 1;
  }
  if (Array.from(amounts() as never).length === 0) await pay(500);
});

// expect proved
export const patternIntoProperties = guaranteed([bank.eachAtMost(100)], async () => {
  const range = { low: 500, high: 500 };
  const bounds = [1, 100];
  [range.low, range.high] = bounds as [number, number];
  await pay(range.high);
});

// expect refuted
export const defaultChangesItsSource = guaranteed([bank.eachAtMost(100)], async () => {
  const pair: (number | undefined)[] = [undefined, 1];
  const [, second] = pair;
  const [_first = (pair[1] = 500), later] = pair;
  await pay(Math.max(second!, later!));
});

// expect proved
export const namesFromAGenerator = guaranteed([bank.eachAtMost(100)], async () => {
  function* amounts() {
    yield undefined;
    yield 500;
  }
  const [first = 1, _second] = amounts();
  await pay(first);
});

// expect unsupported
export const defaultBetweenItems = guaranteed([bank.eachAtMost(100)], async () => {
  let usual = 500;
  function* amounts() {
    yield undefined;
    usual = 1;
    yield 2;
  }
  const [first = usual, _second] = amounts();
  await pay(first);
});

// expect proved
export const rejectionClosesAnAsyncGenerator = guaranteed([bank.eachAtMost(100)], async () => {
  let fee = 500;
  async function* jobs() {
    try {
      yield pay(1);
    } finally {
      fee = 1;
    }
  }
  try {
    for await (const _ of jobs());
  } finally {
    await pay(fee);
  }
});

// expect unsupported
export const rejectionMayNotCloseAGenerator = guaranteed([bank.eachAtMost(100)], async () => {
  let fee = 500;
  function* jobs() {
    try {
      yield pay(1);
    } finally {
      fee = 1;
    }
  }
  try {
    for await (const _ of jobs());
  } finally {
    await pay(fee);
  }
});
