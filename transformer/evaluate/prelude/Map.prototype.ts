import { expectFunction } from "./intrinsics.js";

export function forEach<K, V>(
  this: Map<K, V>,
  visit: (value: V, key: K, map: Map<K, V>) => void,
  self?: unknown,
): void {
  expectFunction(visit);
  for (const [key, value] of this) visit.call(self, value, key, this);
}

export function* keys<K>(this: Map<K, unknown>): Generator<K> {
  for (const [key] of this) yield key;
}

export function* values<V>(this: Map<unknown, V>): Generator<V> {
  for (const [, value] of this) yield value;
}

export function* entries<K, V>(this: Map<K, V>): Generator<[K, V]> {
  yield* this;
}
