export function forEach<T>(this: Set<T>, visit: (item: T, same: T, set: Set<T>) => void, self?: unknown): void {
  for (const item of this) visit.call(self, item, item, this);
}

export function* values<T>(this: Set<T>): Generator<T> {
  yield* this;
}
export { values as keys };

export function* entries<T>(this: Set<T>): Generator<[T, T]> {
  for (const item of this) yield [item, item];
}
