// Which nested entry the guest's code is running for. It follows awaits and callbacks as an `AsyncLocalStorage` does,
// with the help of prover/instrument.ts, since QuickJS has no hook for that.
import type { Callback } from "../../runtime/model.js";
import { define } from "./wire.js";

const { then } = Promise.prototype;

/** None in the program's own entry. */
let current: number | undefined;

export const currentRun = (): number | undefined => current;

export function within<T>(run: number | undefined, body: () => T): T {
  const outer = current;
  current = run;
  try {
    return body();
  } finally {
    current = outer;
  }
}

/** A callback that runs where it was handed over. */
export function bound(callback: Callback): Callback {
  const run = current;
  return typeof callback === "function" ? (...args) => within(run, () => callback(...args)) : callback;
}

export function followCallbacks(): void {
  const following = {
    then(this: Promise<unknown>, fulfilled: Callback, rejected: Callback): Promise<unknown> {
      return then.call(this, bound(fulfilled), bound(rejected));
    },
  };
  define(Promise.prototype, "then", following.then, false);
}

/** The operand of an `await`. A promise's reactions run in order, so this one comes just before the code resumes. */
export function awaited(value: unknown): Promise<unknown> {
  const [run, promise] = [current, Promise.resolve(value)];
  const resume = (): void => void (current = run);
  void then.call(promise, resume, resume);
  return promise;
}

/** The operand of a `for await`, whose steps are awaited in turn. */
export function awaitedEach(source: AsyncIterable<unknown> | Iterable<unknown>): AsyncIterable<unknown> {
  const open = (source as Partial<AsyncIterable<unknown>>)[Symbol.asyncIterator];
  const iterator = open ? open.call(source) : (source as Iterable<unknown>)[Symbol.iterator]();
  const settled = async ({ done, value }: IteratorResult<unknown>): Promise<unknown> => ({ done, value: await value });
  const step = (result: unknown): never => awaited(open ? result : settled(result as IteratorResult<unknown>)) as never;
  const steps = { next: () => step(iterator.next()), return: iterator.return && (() => step(iterator.return!())) };
  return { [Symbol.asyncIterator]: () => steps };
}
