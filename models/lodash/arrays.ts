// A third argument is lodash's sign that it is the callback of `map`, and that the second is only an index.
import { forget } from "ts-surety/model";
import { copyOf, eachItem, iteratee, type List, toInteger } from "./shared.js";

const countOf = (count: unknown, guard: unknown): number =>
  guard || count === undefined ? 1 : Math.max(toInteger(count), 0);

export function chunk(list: List, size?: unknown, guard?: unknown): unknown {
  if (guard) return forget(list, size, guard);
  const [step, items] = [countOf(size, guard), copyOf(list)];
  const chunks = [];
  if (step >= 1) for (let start = 0; start < items.length; start += step) chunks.push(items.slice(start, start + step));
  return chunks;
}

export const take = (list: List, count?: unknown, guard?: unknown): unknown[] =>
  copyOf(list).slice(0, countOf(count, guard));

export const drop = (list: List, count?: unknown, guard?: unknown): unknown[] =>
  copyOf(list).slice(countOf(count, guard));

const fromEnd = (list: List, count: number): number => Math.max((list?.length ?? 0) - count, 0);

export const takeRight = (list: List, count?: unknown, guard?: unknown): unknown[] =>
  drop(list, fromEnd(list, countOf(count, guard)));

export const dropRight = (list: List, count?: unknown, guard?: unknown): unknown[] =>
  take(list, fromEnd(list, countOf(count, guard)));

export function findIndex(list: List, predicate?: unknown, from?: unknown): unknown {
  if (from !== undefined) return forget(list, predicate, from);
  const test = iteratee(predicate);
  const length = list?.length ?? 0;
  for (let index = 0; index < length; index++) if (test(list![index], index, list)) return index;
  return -1;
}

export function takeWhile(list: List, predicate?: unknown): unknown[] {
  const test = iteratee(predicate);
  const length = list?.length ?? 0;
  let count = 0;
  while (count < length && test(list![count], count, list)) count++;
  return take(list, count);
}

export const head = (list: List): unknown => (list?.length ? list[0] : undefined);
export const last = (list: List): unknown => (list?.length ? list[list.length - 1] : undefined);
export const tail = (list: List): unknown[] => drop(list);
export const initial = (list: List): unknown[] => dropRight(list);
export const compact = (list: List): unknown[] => copyOf(list).filter((item) => item);
export const castArray = (...args: unknown[]): unknown => (Array.isArray(args[0]) ? args[0] : args.slice(0, 1));

export function flatten(list: List): unknown[] {
  const flat = [];
  for (const item of copyOf(list))
    if (Array.isArray(item)) for (const inner of item) flat.push(inner);
    else flat.push(item);
  return flat;
}

export const concat = (...parts: unknown[]): unknown[] => flatten(parts);

/** The first item with each key. */
export function uniqBy(list: List, by?: unknown): unknown[] {
  const keyOf = iteratee(by);
  const seen = new Set();
  const kept: unknown[] = [];
  eachItem(list, (item) => {
    const key = keyOf(item);
    if (seen.has(key)) return;
    seen.add(key);
    kept.push(item);
  });
  return kept;
}

export const uniq = (list: List): unknown[] => [...new Set(copyOf(list))];

/** What is not a list counts for nothing, and that includes a string. */
const itemsOf = (list: unknown): unknown[] => (typeof list === "object" ? copyOf(list as List) : []);

export const union = (...lists: unknown[]): unknown[] => uniq(flatten(lists.map(itemsOf)));

export function unionBy(...args: unknown[]): unknown {
  if (args.length !== 3 || typeof args[2] === "object") return forget(...args);
  return uniqBy([...itemsOf(args[0]), ...itemsOf(args[1])], args[2]);
}

export function difference(list: unknown, ...lists: unknown[]): unknown[] {
  const others = lists.map(itemsOf);
  return itemsOf(list).filter((item) => !others.some((other) => other.includes(item)));
}

export function differenceBy(...args: unknown[]): unknown {
  const [list, other, by] = args as List[];
  if (args.length !== 3 || typeof by === "object" || !Array.isArray(list)) return forget(...args);
  const keyOf = iteratee(by);
  const excluded = list.length > 0 ? itemsOf(other).map((item) => keyOf(item)) : [];
  const kept: unknown[] = [];
  eachItem(list, (item) => void (excluded.includes(keyOf(item)) || kept.push(item)));
  return kept;
}

export const without = (list: unknown, ...values: unknown[]): unknown[] => difference(list, values);

export function intersection(list?: unknown, ...lists: unknown[]): unknown[] {
  const others = lists.map(itemsOf);
  return uniq(itemsOf(list)).filter((item) => others.every((other) => other.includes(item)));
}

export function zip(...lists: unknown[]): unknown {
  if (!lists.every((list) => Array.isArray(list))) return forget(...lists);
  const length = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length }, (_, index) => lists.map((list) => list[index] as unknown));
}

export function fromPairs(pairs: List): object {
  return Object.fromEntries((copyOf(pairs) as unknown[][]).map((pair) => [pair[0], pair[1]]));
}

export { head as first };
