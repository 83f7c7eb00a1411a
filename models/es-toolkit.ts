// Most of es-toolkit is a few lines of plain JavaScript each, so the model says the same in the prover's best terms.
import { forget, handOver, mayThrow, standsFor } from "ts-surety/model";
import { between, shuffled, someAnswer, someNumber, someText } from "./unknowns.js";

// prettier-ignore
standsFor({
  "es-toolkit": "^1.54", "es-toolkit/array": "^1.54", "es-toolkit/function": "^1.54", "es-toolkit/math": "^1.54",
  "es-toolkit/object": "^1.54", "es-toolkit/predicate": "^1.54", "es-toolkit/promise": "^1.54",
  "es-toolkit/string": "^1.54", "es-toolkit/util": "^1.54",
});

type List = readonly unknown[];
type Fields = Record<PropertyKey, unknown>;
type Reader<T = unknown> = (item: unknown, index?: number, list?: List) => T;
type Visitor<T = unknown> = (value: unknown, key: string, object?: Fields) => T;

// ---- Arrays

export function chunk(list: List, size: number): List[] {
  if (!Number.isInteger(size) || size <= 0) throw new Error("The size is not a positive whole number.");
  const chunks = [];
  for (let start = 0; start < list.length; start += size) chunks.push(list.slice(start, start + size));
  return chunks;
}

/** A negative count is counted from the end. */
export const take = (list: List, count: number): List => list.slice(0, count);
export const takeRight = (list: List, count: number): List => (count <= 0 ? [] : list.slice(-count));
export const drop = (list: List, count: number): List => list.slice(Math.max(count, 0));
export const dropRight = (list: List, count: number): List => (count <= 0 ? list.slice() : list.slice(0, -count));
export const head = (list: List): unknown => list[0];
export const last = (list: List): unknown => list[list.length - 1];
export const tail = (list: List): List => list.slice(1);
export const compact = (list: List): List => list.filter((item) => item);
export const uniq = (list: List): List => [...new Set(list)];
export const union = (list: List, other: List): List => uniq(list.concat(other));
export const unionBy = (list: List, other: List, keyOf: Reader): List => uniqBy(list.concat(other), keyOf);
export const difference = (list: List, other: List): List => list.filter((item) => !other.includes(item));
export const intersection = (list: List, other: List): List => list.filter((item) => other.includes(item));
export const without = (list: List, ...values: unknown[]): List => difference(list, values);
export const shuffle = (list: List): List => shuffled(list);
export const sample = (list: List): unknown => shuffled(list)[0];

export function sampleSize(list: List, size: number): List {
  if (!(Number.isInteger(size) && size >= 0 && size <= list.length)) return forget(list, size) as List;
  return shuffled(list).slice(0, size);
}

export function takeWhile(list: List, test: Reader): List {
  const kept = [];
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (!test(item, index, list)) break;
    kept.push(item);
  }
  return kept;
}

function eachWith<T>(list: List, read: Reader<T>, use: (item: unknown, result: T) => unknown): void {
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    use(item, read(item, index, list));
  }
}

export function uniqBy(list: List, keyOf: Reader): List {
  const seen = new Set();
  const kept: unknown[] = [];
  eachWith(list, keyOf, (item, key) => {
    if (seen.has(key)) return;
    seen.add(key);
    kept.push(item);
  });
  return kept;
}

export function differenceBy(list: List, other: List, keyOf: Reader): List {
  const excluded = other.map((item) => keyOf(item));
  return list.filter((item) => !excluded.includes(keyOf(item)));
}

export function partition(list: List, test: Reader): List[] {
  const passed: unknown[] = [];
  const failed: unknown[] = [];
  eachWith(list, test, (item, passes) => (passes ? passed.push(item) : failed.push(item)));
  return [passed, failed];
}

/** An item with the key `__proto__` ends up in the prototype, where no listing finds it. */
export function groupBy(list: List, keyOf: Reader<PropertyKey>): object {
  const groups = new Map<PropertyKey, unknown[]>();
  let stray: unknown[] | undefined;
  eachWith(list, keyOf, (item, given) => {
    const key = typeof given === "symbol" ? given : `${given}`;
    if (key === "__proto__") stray = [item];
    else if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  });
  const table: Fields = Object.fromEntries(groups);
  if (stray) table["__proto__"] = stray;
  return table;
}

export function keyBy(list: List, keyOf: Reader<PropertyKey>): object {
  const table: Fields = {};
  eachWith(list, keyOf, (item, key) => (table[key] = item));
  return table;
}

export function countBy(list: List, keyOf: Reader<PropertyKey>): object {
  const counts: Record<PropertyKey, number> = {};
  eachWith(list, keyOf, (_, key) => (counts[key] = (counts[key] ?? 0) + 1));
  return counts;
}

function extreme(list: List, scoreOf: Reader<number>, start: number): unknown {
  let best = list[0];
  let record = start;
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    const score = scoreOf(item, index, list);
    if (Number.isNaN(score)) return item;
    if (!(start < 0 ? score > record : score < record)) continue;
    best = item;
    record = score;
  }
  return best;
}

export const maxBy = (list: List, scoreOf: Reader<number>): unknown => extreme(list, scoreOf, -Infinity);
export const minBy = (list: List, scoreOf: Reader<number>): unknown => extreme(list, scoreOf, Infinity);

export function flatten(list: List, depth = 1): unknown {
  if (depth !== 1) return forget(list, depth);
  const flat = [];
  for (const item of list)
    if (Array.isArray(item)) for (const inner of item) flat.push(inner);
    else flat.push(item);
  return flat;
}

export const flatMap = (list: List, mapper: Reader, depth = 1): unknown => flatten(list.map(mapper), depth);

export function zip(...lists: List[]): List[] {
  const length = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length }, (_, index) => lists.map((list) => list[index]));
}

const rankOf = (key: unknown): number => (key !== key ? 1 : key === null ? 2 : key === undefined ? 3 : 0);

function compare(a: unknown, b: unknown): number {
  if (rankOf(a) > 0 || rankOf(b) > 0) return rankOf(a) - rankOf(b);
  return (a as number) < (b as number) ? -1 : (a as number) > (b as number) ? 1 : 0;
}

export function orderBy(list: List, criteria: (Reader | PropertyKey)[], orders: string[]): List {
  const read = (item: unknown, by: Reader | PropertyKey): unknown =>
    typeof by === "function" ? by(item) : (item as Fields)[by];
  return list.slice().sort((a, b) => {
    for (let index = 0; index < criteria.length; index++) {
      const order = compare(read(a, criteria[index]!), read(b, criteria[index]!));
      if (order !== 0) return orders[Math.min(index, orders.length - 1)] === "asc" ? order : -order;
    }
    return 0;
  });
}

export const sortBy = (list: List, criteria: (Reader | PropertyKey)[]): List => orderBy(list, criteria, ["asc"]);

// ---- Numbers

export function sumBy(list: List, termOf: Reader<number>): number {
  let total = 0;
  for (let index = 0; index < list.length; index++) total += termOf(list[index], index);
  return total;
}

export const sum = (list: List): number => sumBy(list, (item) => item as number);
export const mean = (list: List): number => sum(list) / list.length;
export const meanBy = (list: List, termOf: Reader<number>): number => sumBy(list, (item) => termOf(item)) / list.length;

export const clamp = (value: number, first: number, second?: number | null): number =>
  second === undefined || second === null ? Math.min(value, first) : Math.min(Math.max(value, first), second);

function boundsOf(first: number, second?: number | null): [number, number] {
  return second === undefined || second === null ? [0, first] : [first, second];
}

export function inRange(value: number, first: number, second?: number): boolean {
  const [start, end] = boundsOf(first, second);
  if (start >= end) throw new Error("The range is empty.");
  return start <= value && value < end;
}

export function range(first: number, second?: number, step = 1): number[] {
  const [start, end] = boundsOf(first, second);
  if (!Number.isInteger(step) || step === 0) throw new Error("The step is not a whole number other than zero.");
  const length = Math.max(Math.ceil((end - start) / step), 0);
  if (!(length < 2 ** 32)) throw new RangeError("Invalid array length");
  return Array.from({ length }, (_, index) => start + index * step);
}

export function random(first: number, second?: number): number {
  const [start, end] = boundsOf(first, second);
  if (start >= end) throw new Error("The range is empty.");
  return Number.isSafeInteger(start) && Number.isSafeInteger(end - start) ? between(start, end) : someNumber();
}

export const randomInt = (first: number, second?: number): number => Math.floor(random(first, second));

export function round(value: number, places = 0): number {
  if (places === 0) return Math.round(value * 1);
  if (!(Number.isInteger(places) && places > 0 && places <= 6 && Math.abs(value) <= 1e9)) return someNumber(value);
  const step = places >= 2 ? 0.011 : 0.11;
  return between(Math.max(Math.floor(value), value - step), Math.min(Math.ceil(value), value + step));
}

// ---- Objects

export function pick(object: Fields, keys: PropertyKey[]): object {
  const picked: Fields = {};
  for (const key of keys) if (Object.hasOwn(object, key)) picked[key] = object[key];
  return picked;
}

export function omit(object: Fields, keys: PropertyKey[]): object {
  const kept = { ...object };
  for (const key of keys) delete kept[key];
  return kept;
}

export function pickBy(object: Fields, test: Visitor): object {
  const picked: Fields = {};
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (test(value, key)) picked[key] = value;
  }
  return picked;
}

export const omitBy = (object: Fields, test: Visitor): object => pickBy(object, (value, key) => !test(value, key));

export function mapValues(object: Fields, change: Visitor): object {
  const mapped: Fields = {};
  for (const key of Object.keys(object)) mapped[key] = change(object[key], key, object);
  return mapped;
}

export function mapKeys(object: Fields, change: Visitor<PropertyKey>): object {
  const mapped: Fields = {};
  for (const key of Object.keys(object)) {
    const value = object[key];
    mapped[change(value, key, object)] = value;
  }
  return mapped;
}

// ---- Tests and control

export const isNil = (value: unknown): boolean => value === null || value === undefined;
export const isNotNil = (value: unknown): boolean => !isNil(value);
export const isNull = (value: unknown): boolean => value === null;
export const isUndefined = (value: unknown): boolean => value === undefined;
export const isString = (value: unknown): boolean => typeof value === "string";
export const isNumber = (value: unknown): boolean => typeof value === "number";
export const isBoolean = (value: unknown): boolean => typeof value === "boolean";
export const isFunction = (value: unknown): boolean => typeof value === "function";
export const identity = (value: unknown): unknown => value;
export const noop = (): void => {};

export function invariant(condition: unknown, problem: unknown): void {
  if (!condition) throw typeof problem === "string" ? new Error(problem) : problem;
}

export async function delay(_milliseconds: number, options?: { signal?: unknown }): Promise<void> {
  await undefined;
  if (options?.signal) mayThrow();
}

interface Retrying {
  retries?: number;
  signal?: unknown;
  delay?: number | ((attempts: number, error: unknown) => number);
  shouldRetry?: (error: unknown, attempts: number) => boolean;
}

/** With no number of retries, there is no limit. */
export async function retry(attempt: () => unknown, given?: number | Retrying): Promise<unknown> {
  const options: Retrying = typeof given === "number" ? { retries: given } : { ...given };
  const { signal, shouldRetry, delay: pause } = options;
  const retries = options.retries ?? Infinity;
  let failure: unknown;
  for (let attempts = 0; attempts <= retries; attempts++) {
    if (signal) mayThrow();
    try {
      return await attempt();
    } catch (error) {
      failure = error;
    }
    if (shouldRetry && !shouldRetry(failure, attempts)) break;
    if (attempts < retries) await delay(typeof pause === "function" ? pause(attempts, failure) : 0);
  }
  throw failure;
}

const handed = (...args: unknown[]): unknown => handOver(...args);

// prettier-ignore
export {
  invariant as assert, someAnswer as isEqual, someAnswer as isPlainObject, someAnswer as isDate, someAnswer as isError,
  someNumber as median,

  someText as camelCase, someText as capitalize, someText as constantCase, someText as deburr, someText as escape,
  someText as escapeRegExp, someText as kebabCase, someText as lowerCase, someText as lowerFirst, someText as pad,
  someText as pascalCase, someText as snakeCase, someText as startCase, someText as trim, someText as trimEnd,
  someText as trimStart, someText as unescape, someText as upperCase, someText as upperFirst,

  handed as clone, handed as cloneDeep, handed as merge, handed as mergeWith, handed as toMerged, handed as invert,
  handed as dropWhile, handed as flattenDeep, handed as intersectionBy, handed as differenceWith, handed as uniqWith,
  handed as xor, handed as unzip, handed as zipObject, handed as zipWith, handed as windowed, handed as pull,
  handed as remove, handed as findKey, handed as words,
};
