import { emptyMap, expectFunction } from "./intrinsics.js";
import { expectEntry } from "./shared.js";

export function construct<K, V>(pairs?: Iterable<[K, V]> | null): Map<K, V> {
  const map = emptyMap<K, V>();
  for (const pair of pairs ?? []) {
    expectEntry(pair);
    map.set(pair[0], pair[1]);
  }
  return map;
}

export function groupBy<K, T>(items: Iterable<T>, keyOf: (item: T, index: number) => K): Map<K, T[]> {
  expectFunction(keyOf);
  const groups = emptyMap<K, T[]>();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
