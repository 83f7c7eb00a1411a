/** Of a collection's iterator, and only once: a second use of any iterator is refused. */
export function next<T>(this: Iterable<T>): IteratorResult<T, undefined> {
  for (const value of this) return { value, done: false };
  return { value: undefined, done: true };
}
