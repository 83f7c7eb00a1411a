import { expectFunction, unsupported } from "./intrinsics.js";

export function forEach<T>(this: Set<T>, visit: (item: T, same: T, set: Set<T>) => void, self?: unknown): void {
  expectFunction(visit);
  for (const item of this) visit.call(self, item, item, this);
}

export function* values<T>(this: Set<T>): Generator<T> {
  yield* this;
}
export { values as keys };

export function* entries<T>(this: Set<T>): Generator<[T, T]> {
  for (const item of this) yield [item, item];
}

function expectSet(other: unknown): void {
  if (!(other instanceof Set))
    unsupported("a Set method that is given something other than a Set", "Make a Set of it.");
}

const select = <T>(set: Set<T>, test: (item: T) => boolean): Set<T> => new Set([...set].filter(test));

export function union<T>(this: Set<T>, other: Set<T>): Set<T> {
  expectSet(other);
  return new Set([...this, ...other]);
}

export function intersection<T>(this: Set<T>, other: Set<T>): Set<T> {
  expectSet(other);
  // The smaller one gives the order.
  return this.size <= other.size ? select(this, (item) => other.has(item)) : select(other, (item) => this.has(item));
}

export function difference<T>(this: Set<T>, other: Set<T>): Set<T> {
  expectSet(other);
  return select(this, (item) => !other.has(item));
}

export function isSubsetOf<T>(this: Set<T>, other: Set<T>): boolean {
  expectSet(other);
  return [...this].every((item) => other.has(item));
}

export function isSupersetOf<T>(this: Set<T>, other: Set<T>): boolean {
  expectSet(other);
  return [...other].every((item) => this.has(item));
}

export function isDisjointFrom<T>(this: Set<T>, other: Set<T>): boolean {
  expectSet(other);
  return ![...this].some((item) => other.has(item));
}
