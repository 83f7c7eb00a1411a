import { expectFunction, isIterable, range, unsupported } from "./intrinsics.js";

export function from(source: unknown, select?: (item: unknown, index: number) => unknown, self?: unknown): unknown[] {
  if (select !== undefined) expectFunction(select);
  if (isIterable(source) && select === undefined) return [...source];
  const results: unknown[] = [];
  const add = (item: unknown): number => results.push(select ? select.call(self, item, results.length) : item);
  if (isIterable(source)) for (const item of source) add(item);
  else {
    const like = source as ArrayLike<unknown>;
    const length = Math.max(0, Math.trunc(like.length) || 0);
    if (length >= 2 ** 32) throw new RangeError("Invalid array length");
    for (const i of range(length)) add(like[i]);
  }
  return results;
}

const isArrayLike = (source: unknown): boolean =>
  !isIterable(source) && !(source as AsyncIterable<unknown>)[Symbol.asyncIterator];

export async function fromAsync(source: AsyncIterable<unknown>, select?: unknown): Promise<unknown[]> {
  if (select !== undefined || isArrayLike(source)) {
    unsupported("`Array.fromAsync` with a callback or an array-like", "Use `for await`.");
  }
  const results: unknown[] = [];
  for await (const item of source) results.push(item);
  return results;
}
