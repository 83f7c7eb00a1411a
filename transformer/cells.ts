// Sets that only grow, and the work that follows from their growth. The authority and flow passes are made of these.
import { LimitExceeded } from "./limit.js";

let pending: (() => unknown)[] = [];

export const later = (task: () => unknown): void => void pending.push(task);

/** Runs `start`, and then all that follows from it, nearest first. Past `budget`, it fails with that `reason`. */
export function settle(start: () => void, budget: { steps: number }, reason: string): void {
  pending = [start];
  while (pending.length > 0) {
    const tasks = pending;
    pending = [];
    if ((budget.steps -= tasks.length) < 0) throw new LimitExceeded(reason);
    for (const task of tasks) task();
  }
}

export class Growing<T> {
  readonly things: Set<T>;
  private readonly watchers: ((thing: T) => void)[] = [];

  constructor(...things: T[]) {
    this.things = new Set(things);
  }

  add(thing: T): void {
    if (this.things.has(thing)) return;
    this.things.add(thing);
    for (const tell of this.watchers) tell(thing);
  }

  /** Calls `watcher` once for each thing that it ever holds, unless `done` has that already. */
  watch(watcher: (thing: T) => unknown, done?: Growing<T>): this {
    const tell = (thing: T): unknown => done?.things.has(thing) || later(() => watcher(thing));
    this.watchers.push(tell);
    this.things.forEach(tell);
    return this;
  }
}
