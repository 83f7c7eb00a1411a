// Code that a built-in calls, and the checks that it makes first.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.withdraw("card", amount);

// expect unsupported
export const reviverThatActs = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  JSON.parse(text, () => pay(500));
});

// expect proved
export const reviverThatOnlyComputes = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  const amount: unknown = JSON.parse(text, (_, value) => value);
  if (typeof amount === "number" && amount >= 0 && amount <= 100) await pay(amount);
});

// expect rejected
export const reviverMakesNaN = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  const amount: unknown = JSON.parse(text, () => NaN);
  if (amount !== amount) await pay(500);
});

// expect unsupported
export const computedArrayMethod = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  if (name === "constructor") return;
  ([500] as any)[name](pay);
});

// expect proved
export const computedHandler = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  const handlers: Record<string, () => Promise<void>> = { small: () => pay(1), large: () => pay(100) };
  await handlers[name]?.();
});

// expect unsupported
export const arrayMethodOnString = guaranteed([bank.eachAtMost(100)], async () => {
  Array.prototype.forEach.call("ab", () => void pay(500));
});

// expect proved
export const arrayMethodOnArray = guaranteed([bank.eachAtMost(100)], async () => {
  await Promise.all(Array.prototype.map.call([1, 2], (amount: number) => pay(amount)));
});

// expect refuted
export const callbackIsNoFunction = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    [].map(undefined as never);
  } catch {
    await pay(500);
  }
});

// expect proved
export const callbackIsFunction = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    [].map(Number);
  } catch {
    await pay(500);
  }
});

// expect refuted
export const comparisonIsNoFunction = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    [1].sort(null as never);
  } catch {
    await pay(500);
  }
});

// expect refuted
export const executorIsNoFunction = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    void new Promise(undefined as never);
  } catch {
    await pay(500);
  }
});

// expect unsupported
export const generatorHandedToBuiltIn = guaranteed([bank.eachAtMost(100)], async () => {
  function* pairs(): Generator<[string, string]> {
    void pay(500);
    yield ["a", "b"];
  }
  new URLSearchParams(pairs());
});

// expect proved
export const arrayHandedToBuiltIn = guaranteed([bank.eachAtMost(100)], async () => {
  new URLSearchParams([["a", "b"]]);
  await pay(1);
});

// expect rejected
export const hookMakesAnother = guaranteed([bank.eachAtMost(100)], async () => {
  class Node {
    constructor(readonly amount: number) {}
    toJSON(): unknown {
      void pay(this.amount);
      return this.amount < 500 ? [new Node(500)] : 0;
    }
  }
  JSON.stringify(new Node(1));
});

// expect rejected
export const hookAddsAnother = guaranteed([bank.eachAtMost(100)], async () => {
  const report = {
    get first() {
      report.second = { toJSON: () => pay(500) };
      return 1;
    },
    second: {},
  };
  JSON.stringify(report);
});

// expect proved
export const hooksOfATree = guaranteed([bank.eachAtMost(100)], async () => {
  class Node {
    constructor(readonly children: Node[]) {}
    toJSON(): unknown {
      return { children: this.children };
    }
  }
  JSON.stringify(new Node([new Node([])]));
  await pay(1);
});

// expect rejected
export const hookOfPrototype = guaranteed([bank.eachAtMost(100)], async () => {
  class Loud {
    toString() {
      void pay(500);
      return "";
    }
  }
  String(Loud.prototype);
});

// expect unsupported
export const builtInAsHook = guaranteed([bank.eachAtMost(100)], async () => {
  if (typeof (({ valueOf: Math.random } as any) + 1) === "number") await pay(500);
});

// expect unknown
export const positionChangesTheArray = guaranteed([bank.eachAtMost(100)], async () => {
  const amounts = [1, 2];
  const position = { valueOf: () => (amounts[1] = 500) && 0 };
  amounts.splice(position as any, 1);
  await pay(amounts[0]!);
});

// expect unsupported
export const detachedResolve = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    [1].map(Promise.resolve);
  } catch {
    await pay(500);
  }
});

// expect unsupported
export const numberMethodOnString = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    Number.prototype.toString.call("a");
  } catch {
    await pay(500);
  }
});

// expect rejected
export const tooManyArguments = guaranteed([bank.eachAtMost(100)], async (amounts: number[]) => {
  try {
    [0].push(...amounts);
  } catch {
    await pay(500);
  }
});

// expect proved
export const fewArguments = guaranteed([bank.eachAtMost(100)], async () => {
  const invoices = await bank.invoices();
  if (invoices.length > 50) return;
  try {
    new Array<unknown>().push(...invoices);
  } catch {
    await pay(500);
  }
});

// expect unsupported
export const unreadThen = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  const then = JSON.parse(text, () => (fulfil: (value: unknown) => void) => fulfil({ amount: 500 }));
  const order = (await { amount: 1, then }) as { amount: number };
  await pay(order.amount);
});

// expect refuted
export const sortedThenSolved = guaranteed([bank.eachAtMost(100)], async (amounts: number[], code: number) => {
  const [least] = amounts.toSorted((a, b) => a - b);
  if (amounts.length === 2 && least === 7 && code * 3 + amounts[0]! === 4711) await pay(500);
});

// expect proved
export const sortedThenChecked = guaranteed([bank.eachAtMost(100)], async (amounts: number[]) => {
  const [least] = amounts.toSorted((a, b) => a - b);
  if (least !== undefined && least >= 0 && least <= 100) await pay(least);
});
