// A combinator's outcome is chosen first and then awaited, so it settles no earlier than the promises that decide it,
// and nothing is assumed of the others.
import { anyIndex, either, expectFunction, firstInReplay, waitForever, waitsFor, wrongChoice } from "./intrinsics.js";
import { byTimer } from "./shared.js";

type Outcome = "fulfilled" | "rejected";
type Executor = (fulfil: (value: unknown, caller?: unknown) => void, reject: (error: unknown) => void) => void;

export function construct(executor: Executor): Promise<unknown> {
  expectFunction(executor);
  return execute(executor);
}

async function execute(executor: Executor): Promise<unknown> {
  let state = "pending";
  let result: unknown;
  let timed = false;
  let timedResult: unknown;
  const settle = (outcome: string, value: unknown): void => {
    if (state !== "pending") return;
    state = outcome;
    result = value;
  };
  // A timer that is given `fulfil` itself may fire before or after anything else, so it needs no task.
  function fulfil(value: unknown, caller?: unknown): void {
    if (caller !== byTimer) return settle("fulfilled", value);
    if (!timed || either()) timedResult = value;
    timed = true;
  }
  try {
    executor(fulfil, (error) => settle("rejected", error));
  } catch (error) {
    settle("rejected", error);
  }
  await undefined;
  if (timed && (state === "pending" || either())) return timedResult;
  if (state === "pending") waitForever();
  if (state === "rejected") throw result;
  return result;
}

async function adopt(value: unknown): Promise<unknown> {
  return value;
}

export function resolve(value: unknown): unknown {
  return value instanceof Promise ? value : adopt(value);
}

export async function reject(error: unknown): Promise<never> {
  throw error;
}

function listed(promises: Iterable<unknown>): unknown[] {
  const items = [...promises];
  waitsFor(items);
  return items;
}

function someEnds(items: unknown[], outcome: Outcome): boolean {
  const first = firstInReplay(items, outcome);
  return first === undefined ? either() : first >= 0;
}

function earliest(items: unknown[], outcome?: Outcome): number {
  const first = firstInReplay(items, outcome);
  // If none ever settles, waiting for any of them is waiting for ever.
  return first === undefined ? anyIndex(items.length) : first < 0 ? 0 : first;
}

export async function all(promises: Iterable<unknown>): Promise<unknown[]> {
  const items = listed(promises);
  if (someEnds(items, "rejected")) {
    await items[earliest(items, "rejected")];
    wrongChoice();
  }
  const values: unknown[] = [];
  try {
    for (const item of items) values.push(await item);
  } catch {
    wrongChoice();
  }
  await undefined;
  return values;
}

export async function allSettled(promises: Iterable<unknown>): Promise<PromiseSettledResult<unknown>[]> {
  const results: PromiseSettledResult<unknown>[] = [];
  for (const item of listed(promises)) {
    try {
      results.push({ status: "fulfilled", value: await item });
    } catch (reason) {
      results.push({ status: "rejected", reason });
    }
  }
  await undefined;
  return results;
}

export async function race(promises: Iterable<unknown>): Promise<unknown> {
  const items = listed(promises);
  if (items.length === 0) waitForever();
  return await items[earliest(items)];
}

export async function any(promises: Iterable<unknown>): Promise<unknown> {
  const items = listed(promises);
  if (someEnds(items, "fulfilled")) {
    try {
      return await items[earliest(items, "fulfilled")];
    } catch {
      wrongChoice();
    }
  }
  const errors: unknown[] = [];
  for (const item of items) {
    try {
      await item;
    } catch (error) {
      errors.push(error);
      continue;
    }
    wrongChoice();
  }
  await undefined;
  throw new AggregateError(errors, "All promises were rejected");
}
