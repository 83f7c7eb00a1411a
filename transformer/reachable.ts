/** `starts`, and all that they lead to, nearest first. */
export function reachable<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const each of reached) for (const other of next(each)) reached.add(other);
  return reached;
}
