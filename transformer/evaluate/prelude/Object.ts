import { assignOne, defineOwn, expectFunction, handOver, ownValue } from "./intrinsics.js";
import { expectEntry } from "./shared.js";

export function values(object: object): unknown[] {
  return Object.keys(object).map((key) => ownValue(object, key));
}

export function entries(object: object): [string, unknown][] {
  return Object.keys(object).map((key) => [key, ownValue(object, key)]);
}

export function fromEntries(pairs: Iterable<[PropertyKey, unknown]>): object {
  const object = {};
  for (const pair of pairs) {
    expectEntry(pair);
    defineOwn(object, pair[0], pair[1]);
  }
  return object;
}

export function assign(target: object, ...sources: unknown[]): object {
  if (target === null || target === undefined) throw new TypeError("Cannot convert to an object");
  // A primitive gets a wrapper, of which nothing is known.
  if (typeof target !== "object" && typeof target !== "function") return handOver(sources);
  for (const source of sources) assignOne(target, source);
  return target;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T, index: number) => string): Record<string, T[]> {
  expectFunction(keyOf);
  const groups = Object.create(null) as Record<string, T[]>;
  let index = 0;
  for (const item of items) (groups[keyOf(item, index++)] ??= []).push(item);
  return groups;
}
