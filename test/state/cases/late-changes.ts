// What decides a task's course is changed after the task has begun, and before it gets there.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { isBlocked, users } from "../trusted/directory.js";

type Open = Record<string, unknown>;
const overspend = () => bank.transfer("bob", 900);
const later = async (body: () => unknown) => {
  await isBlocked("bob");
  await body();
};

// expect unsupported
export const madeThenable = guaranteed([bank.maxSpend(500)], async () => {
  const [user] = await users();
  if (!user) return;
  const task = later(() => user);
  (user as unknown as Open).then = (resolve: () => void) => (void overspend(), resolve());
  await task;
});

// expect proved
export const givenAField = guaranteed([bank.maxSpend(500)], async () => {
  const [user] = await users();
  if (!user) return;
  const task = later(() => user);
  (user as unknown as Open).seen = true;
  await task;
});

// expect rejected
export const setterUncovered = guaranteed([bank.maxSpend(500)], async () => {
  class Paying {
    set amount(_: number) {
      void overspend();
    }
  }
  class Quiet extends Paying {
    override set amount(_: number) {}
  }
  const order = new Quiet();
  const task = later(() => (order.amount = 1));
  delete (Quiet.prototype as unknown as Open).amount;
  await task;
});

// expect rejected
export const givenAPrototype = guaranteed([bank.maxSpend(500)], async () => {
  class Urgent {}
  const order: Open = {};
  const task = later(() => order instanceof Urgent && overspend());
  order.__proto__ = Urgent.prototype;
  await task;
});

// expect proved
export const keptItsPrototype = guaranteed([bank.maxSpend(500)], async () => {
  class Urgent {}
  const order: Open = {};
  const task = later(() => order instanceof Urgent && overspend());
  order.seen = true;
  await task;
});

// expect rejected
export const chainCut = guaranteed([bank.maxSpend(500)], async () => {
  class Order {}
  class Urgent extends Order {}
  const order = new Urgent();
  (Urgent.prototype as Open).__proto__ = null;
  if (!(order instanceof Order)) await overspend();
});

// expect unsupported
export const keyInherited = guaranteed([bank.maxSpend(500)], async (key: string) => {
  const table: Record<string, Open> = {};
  const task = later(async () => {
    for (const name in {}) if (name) await overspend();
  });
  table[key]!.seen = true;
  await task;
});

// expect rejected
export const elementInherited = guaranteed([bank.maxSpend(500)], async (key: string) => {
  const [table, amounts]: [Record<string, number[]>, number[]] = [{}, []];
  table[key]![0] = 900;
  await bank.transfer("bob", amounts[0] ?? 0);
});

// expect rejected
export const holeFilled = guaranteed([bank.maxSpend(500)], async (key: string) => {
  const table: Record<string, number[]> = {};
  table[key]![0] = 900;
  for (const amount of new Array<number | undefined>(1)) await bank.transfer("bob", amount ?? 0);
});
