import {
  anyIndex,
  append,
  either,
  expectFunction,
  noteSpreading,
  range,
  refillShuffled,
  sortExactly,
  unsupported,
} from "./intrinsics.js";

type Visitor<T, R> = (this: unknown, item: T, index: number, array: T[]) => R;
type Reducer<T, R> = (total: R, item: T, index: number, array: T[]) => R;
type Comparison<T> = ((a: T, b: T) => number) | undefined;

export function forEach<T>(this: T[], visit: Visitor<T, void>, self?: unknown): void {
  expectFunction(visit);
  for (const i of range(this.length)) if (i in this) visit.call(self, this[i]!, i, this);
}

export function map<T, R>(this: T[], select: Visitor<T, R>, self?: unknown): R[] {
  expectFunction(select);
  const results: R[] = [];
  for (const i of range(this.length)) {
    if (i in this) results.push(select.call(self, this[i]!, i, this));
    else results.length++;
  }
  return results;
}

export function filter<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): T[] {
  expectFunction(test);
  const kept: T[] = [];
  for (const i of range(this.length)) {
    if (!(i in this)) continue;
    const item = this[i]!;
    if (test.call(self, item, i, this)) kept.push(item);
  }
  return kept;
}

export function some<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): boolean {
  expectFunction(test);
  for (const i of range(this.length)) if (i in this && test.call(self, this[i]!, i, this)) return true;
  return false;
}

export function every<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): boolean {
  expectFunction(test);
  for (const i of range(this.length)) if (i in this && !test.call(self, this[i]!, i, this)) return false;
  return true;
}

export function find<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): T | undefined {
  expectFunction(test);
  for (const i of range(this.length)) {
    const item = this[i]!;
    if (test.call(self, item, i, this)) return item;
  }
  return undefined;
}

export function findIndex<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): number {
  expectFunction(test);
  for (const i of range(this.length)) if (test.call(self, this[i]!, i, this)) return i;
  return -1;
}

export function findLast<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): T | undefined {
  expectFunction(test);
  for (const i of range(this.length).reverse()) {
    const item = this[i]!;
    if (test.call(self, item, i, this)) return item;
  }
  return undefined;
}

export function findLastIndex<T>(this: T[], test: Visitor<T, unknown>, self?: unknown): number {
  expectFunction(test);
  for (const i of range(this.length).reverse()) if (test.call(self, this[i]!, i, this)) return i;
  return -1;
}

export function includes<T>(this: T[], sought: T, from?: number): boolean {
  for (const item of from === undefined ? this : this.slice(from)) {
    if (item === sought || (item !== item && sought !== sought)) return true;
  }
  return false;
}

export function indexOf<T>(this: T[], sought: T, from?: number): number {
  const indices = range(this.length);
  for (const i of from === undefined ? indices : indices.slice(from)) if (i in this && this[i] === sought) return i;
  return -1;
}

export function lastIndexOf<T>(this: T[], sought: T, ...from: number[]): number {
  const last = from.length === 0 ? Infinity : Math.trunc(from[0]!) || 0;
  for (const i of range(this.length).reverse()) {
    if (i <= (last < 0 ? this.length + last : last) && i in this && this[i] === sought) return i;
  }
  return -1;
}

function fold<T, R>(array: T[], indices: number[], combine: Reducer<T, R>, initial: R[]): R {
  if (initial.length === 0) {
    const first = indices.length === 0 ? -1 : indices[0]! in array ? 0 : indices.findIndex((i) => i in array);
    if (first < 0) throw new TypeError("Reduce of empty array with no initial value");
    return fold(array, indices.slice(first + 1), combine, [array[indices[first]!] as R]);
  }
  let total = initial[0] as R;
  for (const i of indices) if (i in array) total = combine(total, array[i]!, i, array);
  return total;
}

export function reduce<T, R>(this: T[], combine: Reducer<T, R>, ...initial: R[]): R {
  expectFunction(combine);
  return fold(this, range(this.length), combine, initial);
}

export function reduceRight<T, R>(this: T[], combine: Reducer<T, R>, ...initial: R[]): R {
  expectFunction(combine);
  return fold(this, range(this.length).reverse(), combine, initial);
}

function flatten(into: unknown[], item: unknown, depth: number): void {
  if (depth < 1 || !Array.isArray(item)) into.push(item);
  else if (depth > 8) unsupported("`flat` to a depth of more than 8", "Give it the depth that the data has.");
  else for (const i of range(item.length)) if (i in item) flatten(into, item[i], depth - 1);
}

export function flat(this: unknown[], depth = 1): unknown[] {
  const results: unknown[] = [];
  for (const i of range(this.length)) if (i in this) flatten(results, this[i], Math.trunc(depth) || 0);
  return results;
}

export function flatMap<T>(this: T[], select: Visitor<T, unknown>, self?: unknown): unknown[] {
  expectFunction(select);
  const results: unknown[] = [];
  for (const i of range(this.length)) if (i in this) flatten(results, select.call(self, this[i]!, i, this), 1);
  return results;
}

export function concat(this: unknown[], ...others: unknown[]): unknown[] {
  noteSpreading(this, ...others);
  const results = this.slice();
  for (const other of others) {
    if (Array.isArray(other)) append(results, other);
    else results.push(other);
  }
  return results;
}

export function at<T>(this: T[], index: number): T | undefined {
  const whole = Math.trunc(index) || 0;
  return this[whole < 0 ? this.length + whole : whole];
}

export function sort<T>(this: T[], compare: Comparison<T>): T[] {
  if (compare !== undefined) expectFunction(compare);
  if (sortExactly(this, compare)) return this;
  const items = this.slice();
  while (items.length > 1 && either()) {
    const [a, b] = [items[anyIndex(items.length)]!, items[anyIndex(items.length)]!];
    // A jump here would pass for a known value that steers the loop, and a bounded run would never leave it.
    if (a !== undefined && b !== undefined) void (compare === undefined ? `${a as string}` : +compare(a, b));
  }
  refillShuffled(this, items);
  return this;
}

export function toSorted<T>(this: T[], compare: Comparison<T>): T[] {
  return [...this].sort(compare);
}

export function toReversed<T>(this: T[]): T[] {
  return [...this].reverse();
}

export function toSpliced<T>(this: T[], ...args: [number, number]): T[] {
  const copy = [...this];
  copy.splice(...args);
  return copy;
}

function replacing<T>(this: T[], index: number, item: T): T[] {
  const copy = [...this];
  const whole = Math.trunc(index) || 0;
  const position = whole < 0 ? copy.length + whole : whole;
  if (position < 0 || position >= copy.length) throw new RangeError("Invalid index");
  copy[position] = item;
  return copy;
}
export { replacing as with };

export function* values<T>(this: T[]): Generator<T> {
  yield* this;
}

export function* keys(this: unknown[]): Generator<number> {
  for (const [index] of this.entries()) yield index;
}

export function* entries<T>(this: T[]): Generator<[number, T]> {
  let index = 0;
  for (const item of this) yield [index++, item];
}
