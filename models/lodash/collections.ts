// A collection is a list, or the values of an object. In a table, `__proto__` is a key like any other.
import { forget } from "ts-surety/model";
import { shuffled } from "../unknowns.js";
import { flatten } from "./arrays.js";
import { type Callback, each, eachField, get, isArrayLike, iteratee, negate, toInteger } from "./shared.js";

export function forEach(collection: unknown, visit?: unknown): unknown {
  if (typeof visit !== "function") return forget(collection, visit);
  each(collection, (value, key) => visit(value, key, collection));
  return collection;
}

export function map(collection: unknown, mapper?: unknown): unknown[] {
  const change = iteratee(mapper);
  const results: unknown[] = [];
  each(collection, (value, key) => void results.push(change(value, key, collection)));
  return results;
}

export const flatMap = (collection: unknown, mapper?: unknown): unknown[] => flatten(map(collection, mapper));

export function filter(collection: unknown, predicate?: unknown): unknown[] {
  const test = iteratee(predicate);
  const kept: unknown[] = [];
  each(collection, (value, key) => void (test(value, key, collection) && kept.push(value)));
  return kept;
}

export const reject = (collection: unknown, predicate?: unknown): unknown[] =>
  filter(collection, negate(iteratee(predicate)));

export function partition(collection: unknown, predicate?: unknown): unknown[][] {
  const test = iteratee(predicate);
  const passed: unknown[] = [];
  const failed: unknown[] = [];
  each(collection, (value) => void (test(value) ? passed.push(value) : failed.push(value)));
  return [passed, failed];
}

function firstKey(collection: unknown, test: Callback): number | string | undefined {
  if (Array.isArray(collection)) {
    const { length } = collection;
    for (let index = 0; index < length; index++) if (test(collection[index], index, collection)) return index;
    return undefined;
  }
  let found: number | string | undefined;
  each(collection, (value, key) => {
    if (test(value, key, collection)) found = key;
    return found === undefined;
  });
  return found;
}

export function find(collection: unknown, predicate?: unknown, from?: unknown): unknown {
  if (from !== undefined) return forget(collection, predicate, from);
  const key = firstKey(collection, iteratee(predicate));
  return key === undefined ? undefined : (collection as unknown[])[key as number];
}

export const some = (collection: unknown, predicate?: unknown, guard?: unknown): unknown =>
  guard ? forget(collection, predicate) : firstKey(collection, iteratee(predicate)) !== undefined;

export const every = (collection: unknown, predicate?: unknown, guard?: unknown): unknown =>
  guard ? forget(collection, predicate) : firstKey(collection, negate(iteratee(predicate))) === undefined;

export function reduce(collection: unknown, reducer: unknown, ...start: unknown[]): unknown {
  const step = iteratee(reducer);
  let [total] = start;
  let hasTotal = start.length > 0;
  each(collection, (value, key) => {
    total = hasTotal ? step(total, value, key, collection) : value;
    hasTotal = true;
  });
  return total;
}

export function values(object: unknown): unknown[] {
  const found: unknown[] = [];
  eachField(object, (value) => void found.push(value));
  return found;
}

export function includes(collection: unknown, value: unknown, from?: unknown): unknown {
  if (from !== undefined) return forget(collection, value, from);
  if (typeof collection === "string") return collection.includes(`${value}`);
  return (Array.isArray(collection) ? collection : map(collection)).includes(value);
}

const nameOf = (key: unknown): PropertyKey => (typeof key === "symbol" ? key : `${key}`);

/** A plain loop, which the prover summarises far more cheaply than one that may meet missing elements. */
export function groupBy(collection: unknown, by?: unknown): unknown {
  const keyOf = iteratee(by);
  const items: unknown[] = Array.isArray(collection) ? collection : map(collection);
  const { length } = items;
  const groups = new Map<PropertyKey, unknown[]>();
  for (const item of items) {
    const key = nameOf(keyOf(item));
    if (items.length !== length) return forget(collection, by);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return Object.fromEntries(groups);
}

export function keyBy(collection: unknown, by?: unknown): object {
  const keyOf = iteratee(by);
  const pairs: [PropertyKey, unknown][] = [];
  each(collection, (value) => void pairs.push([nameOf(keyOf(value)), value]));
  return Object.fromEntries(pairs);
}

export function countBy(collection: unknown, by?: unknown): object {
  const keyOf = iteratee(by);
  const counts = new Map<PropertyKey, number>();
  each(collection, (value) => {
    const key = nameOf(keyOf(value));
    counts.set(key, (counts.get(key) ?? 0) + 1);
  });
  return Object.fromEntries(counts);
}

const rankOf = (key: unknown): number =>
  key !== key ? 4 : key === undefined ? 3 : key === null ? 2 : typeof key === "symbol" ? 1 : 0;

function compare(a: unknown, b: unknown): number {
  if (rankOf(a) > 0 || rankOf(b) > 0) return rankOf(a) - rankOf(b);
  return (a as number) > (b as number) ? 1 : (a as number) < (b as number) ? -1 : 0;
}

export function orderBy(collection: unknown, by?: unknown, orders?: unknown, guard?: unknown): unknown {
  if (guard) return forget(collection, by, orders);
  const given: unknown[] = Array.isArray(by) && by.length === 0 ? [undefined] : Array.isArray(by) ? by : [by];
  const readers = given.map((each) =>
    Array.isArray(each) ? (value: unknown) => get(value, each.length === 1 ? each[0] : each) : iteratee(each),
  );
  const directions: unknown[] = Array.isArray(orders) ? orders : [orders];
  const rows: { value: unknown; keys: unknown[] }[] = [];
  each(collection, (value) => void rows.push({ value, keys: readers.map((read) => read(value)) }));
  rows.sort((a, b) => {
    for (let index = 0; index < readers.length; index++) {
      const order = compare(a.keys[index], b.keys[index]);
      if (order !== 0) return directions[index] === "desc" ? -order : order;
    }
    return 0;
  });
  return rows.map(({ value }) => value);
}

export function sortBy(collection: unknown, ...by: unknown[]): unknown {
  const mayBeCallback = by.length > 1 && by.slice(1).some((each) => typeof each === "object");
  return mayBeCallback ? forget(collection, by) : orderBy(collection, flatten(by));
}

export const shuffle = (collection: unknown): unknown[] =>
  shuffled(Array.isArray(collection) ? collection : values(collection));

export const sample = (collection: unknown): unknown => shuffle(collection)[0];

export const sampleSize = (collection: unknown, count: unknown = 1, guard?: unknown): unknown =>
  guard ? forget(collection, count) : shuffle(collection).slice(0, Math.max(toInteger(count), 0));

export function size(collection: unknown): unknown {
  if (Array.isArray(collection)) return collection.length;
  if (collection instanceof Map || collection instanceof Set) return collection.size;
  return isArrayLike(collection) ? forget(collection) : values(collection).length;
}

export { forEach as each };
