import { guaranteed } from "ts-surety";
import * as env from "ts-surety/layers/env";
import * as bank from "../trusted/bank.js";
import * as edges from "../trusted/edges.js";

type Order = { total: number };

// A receipt would show each of these limits as the entry's own argument.
// expect malformed
export const assignsItsParameter = guaranteed(
  (n) => [bank.atMost((n += 1000)), bank.maxSpend(n)],
  async (n: number) => void n,
);

// expect malformed
export const assignsInADefault = guaranteed(
  (n, _ = (n += 1000)) => [bank.maxSpend(n)],
  async (_n: number, _m?: number) => {},
);

// expect malformed
export const changesItsRest = guaranteed(
  ({ ...own }) => [bank.atMost(own.total++), bank.maxSpend(own.total)],
  async (_: Order) => {},
);

// expect proved
export const readsItsRest = guaranteed(
  ({ ...own }) => [bank.atMost(1), bank.maxSpend(own.total)],
  async (order: Order) => {
    if (order.total >= 1) await bank.pay("a", 1);
  },
);

// expect proved
export const defaultsToAnother = guaranteed(
  (order, most = order.total) => [bank.maxSpend(most)],
  async (order: Order, most?: number) => {
    if (most === undefined && order.total >= 1) await bank.pay("a", 1);
  },
);

// An entry that calls one of these takes its own objects to be as they were.
function checked(order: Order, mark: boolean): number {
  if (order.total >= 1) return order.total;
  if (mark) order.total = 1e9;
  throw new Error("Too little.");
}

// expect proved
export const throws = guaranteed(
  (order) => [bank.maxSpend(checked(order, false))],
  async (_: Order) => void (await bank.pay("a", 1)),
);

// expect malformed
export const changesAndThrows = guaranteed(
  (order) => [bank.maxSpend(checked(order, true))],
  async (_: Order) => {},
);

// expect malformed
export const freezes = guaranteed(
  (order) => [bank.maxSpend(Object.freeze(order).total)],
  async (_: Order) => {},
);

// expect proved
export const twoAmounts = guaranteed([edges.distinctAmounts(), edges.oneOfEach(), edges.firstOfEach()], async () => {
  for (const cents of [-0, 1]) await bank.pay("a", cents);
});

// expect refuted
export const zerosRepeat = guaranteed([edges.distinctAmounts()], async () => {
  for (const cents of [-0, 0]) await bank.pay("a", cents);
});

// expect refuted
export const zerosShareAGroup = guaranteed([edges.oneOfEach()], async () => {
  for (const cents of [-0, 0]) await bank.pay("a", cents);
});

// expect refuted
export const zerosShareATotal = guaranteed([edges.firstOfEach()], async () => {
  for (const cents of [-0, 0]) await bank.pay("a", cents);
});

// expect unsupported
export const oneTotalTwice = guaranteed([edges.upThenDown()], async (all: number[]) => edges.payAll(all));

// expect proved
export const twoTotals = guaranteed([edges.numberedTwice()], async (all: number[]) =>
  edges.payAll(all.filter((n) => n >= 0)),
);

// expect proved
export const readsBoth = guaranteed([edges.readsBSecond(), edges.readsAFirst()], () => [
  env.readOptional("A"),
  env.readOptional("B"),
]);

// The monitor does not see the first read.
// expect unknown
export const unseenInATotal = guaranteed([edges.readsBSecond()], () => [process.env.A, env.readOptional("B")]);

// expect unknown
export const unseenInASum = guaranteed([edges.readsAFirst()], () => [process.env.A, env.readOptional("B")]);
