// What an adopted client may do with what it is given. `call` is what the call of the effect itself gave.
import { either, fail, wrongChoice } from "./intrinsics.js";

/** It calls back at once or later, up to `times` times, and settles once the last of those calls has. */
export async function scope(
  call: unknown,
  callBack: () => unknown,
  times: number,
  isTransaction: boolean,
): Promise<unknown> {
  let last: "none" | "returned" | "threw" = "none";
  let outcome: unknown;
  for (let round = 0; round < times; round++) {
    if (either()) break;
    if (either()) await undefined;
    try {
      outcome = await callBack();
      last = "returned";
    } catch (error) {
      outcome = error;
      last = "threw";
    }
  }
  let result: unknown;
  try {
    result = await call;
  } catch (error) {
    throw last === "threw" && !either() ? outcome : error;
  }
  if (last === "returned" && (isTransaction || !either())) return outcome;
  if (isTransaction) wrongChoice();
  return result;
}

/** The same for one that gives no promise. It too may fail after it has called back. */
export function scopeAtOnce(call: unknown, callBack: () => unknown, times: number, isTransaction: boolean): unknown {
  let last: "none" | "returned" | "threw" = "none";
  let outcome: unknown;
  for (let round = 0; round < times; round++) {
    if (either()) break;
    try {
      outcome = callBack();
      last = "returned";
    } catch (error) {
      outcome = error;
      last = "threw";
    }
  }
  if (last === "threw" && !either()) throw outcome;
  if (either()) fail();
  if (last === "returned" && (isTransaction || !either())) return outcome;
  if (isTransaction) wrongChoice();
  return call;
}

/** It runs calls that have been made but not started, and gives their results. */
export async function batch(call: unknown, calls: unknown[]): Promise<unknown[]> {
  const items = [...calls];
  await call;
  return await Promise.all(items);
}

/** It may set these properties of an object, or of each in an array. */
export function update(target: unknown, keys: string[], anything: () => unknown): void {
  if (Array.isArray(target)) for (const item of target) updateOne(item, keys, anything);
  else updateOne(target, keys, anything);
}

function updateOne(target: unknown, keys: string[], anything: () => unknown): void {
  if (typeof target !== "object" || target === null) return;
  for (const key of keys) if (either()) (target as Record<string, unknown>)[key] = anything();
}
