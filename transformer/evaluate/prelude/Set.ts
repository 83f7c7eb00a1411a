import { emptySet } from "./intrinsics.js";

export function construct<T>(items?: Iterable<T> | null): Set<T> {
  const set = emptySet<T>();
  for (const item of items ?? []) set.add(item);
  return set;
}
