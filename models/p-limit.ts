// A task starts at some later time, once. How many run together is not modelled, so any of them may overlap.
import { anyBoolean, anyNumber, mayThrow, standsFor, unmodelled, withMembers } from "ts-surety/model";

standsFor({ "p-limit": ">=3 <8" });

type Task = (...args: unknown[]) => unknown;
type Limit = (task: Task, ...args: unknown[]) => Promise<unknown>;
type Options = number | { concurrency: number; rejectOnClear?: boolean };

class Members {
  static get activeCount(): number {
    return anyNumber();
  }
  static get pendingCount(): number {
    return anyNumber();
  }
  static get concurrency(): number {
    return anyNumber();
  }
  static clearQueue(): void {
    unmodelled("`clearQueue` of p-limit, which abandons tasks");
  }
  static async map(this: Limit, items: Iterable<unknown>, task: Task): Promise<unknown[]> {
    return Promise.all(Array.from(items, (item, index) => this(task, item, index)));
  }
}

export default function pLimit(options: Options): Limit {
  const concurrency = typeof options === "object" ? options.concurrency : options;
  if (!(Number.isInteger(concurrency) && concurrency > 0)) mayThrow();
  const mayBeCleared = typeof options === "object" && Boolean(options.rejectOnClear);
  const limit: Limit = async (task, ...args) => {
    await undefined;
    if (mayBeCleared) mayThrow();
    return task(...args);
  };
  return withMembers(limit, Members);
}

export function limitFunction(task: Task, options: Options): Task {
  const limit = pLimit(options);
  return (...args) => limit(task, ...args);
}

export const $LimitFunction = (): Limit => pLimit({ concurrency: 2, rejectOnClear: anyBoolean() });
export { $LimitFunction as $Limit };
