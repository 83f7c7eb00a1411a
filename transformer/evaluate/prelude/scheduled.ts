// Promises and timers as the specification has them, for a run on the event loop (../schedule). No proof uses these.
import { elapse, expectFunction, newTimer, pending, settle, unknownReceiver, wrongChoice } from "./intrinsics.js";

type Settle = (value: unknown) => void;
type Callback = (...args: unknown[]) => unknown;

function newPromise(executor: (fulfil: Settle, reject: Settle) => void): Promise<unknown> {
  expectFunction(executor);
  const promise = pending();
  let isResolved = false;
  const once = (fulfils: boolean, value: unknown): void => {
    if (!isResolved) settle(promise, fulfils, value);
    isResolved = true;
  };
  try {
    executor(
      (value) => once(true, value),
      (error) => once(false, error),
    );
  } catch (error) {
    once(false, error);
  }
  return promise;
}

function always(this: Promise<unknown>, cleanUp: Callback | undefined): Promise<unknown> {
  if (typeof cleanUp !== "function") return this.then();
  return this.then(
    (value) => Promise.resolve(cleanUp()).then(() => value),
    (error) =>
      Promise.resolve(cleanUp()).then(() => {
        throw error;
      }),
  );
}

/** `watch` may `keep` something for a promise. `done` is given all that was kept, once there is one for each. */
function gather(
  promises: Iterable<unknown>,
  watch: (promise: Promise<unknown>, keep: Settle) => unknown,
  done: (kept: unknown[]) => void,
): void {
  const kept: unknown[] = [];
  let missing = 1;
  for (const item of promises) {
    const index = kept.push(undefined) - 1;
    missing++;
    watch(Promise.resolve(item), (value) => {
      kept[index] = value;
      if (--missing === 0) done(kept);
    });
  }
  if (--missing === 0) done(kept);
}

function all(promises: Iterable<unknown>): Promise<unknown> {
  return newPromise((fulfil, reject) => gather(promises, (promise, keep) => promise.then(keep, reject), fulfil));
}

function allSettled(promises: Iterable<unknown>): Promise<unknown> {
  const watch = (promise: Promise<unknown>, keep: Settle): unknown =>
    promise.then(
      (value) => keep({ status: "fulfilled", value }),
      (reason) => keep({ status: "rejected", reason }),
    );
  return newPromise((fulfil) => gather(promises, watch, fulfil));
}

function any(promises: Iterable<unknown>): Promise<unknown> {
  return newPromise((fulfil, reject) =>
    gather(
      promises,
      (promise, keep) => promise.then(fulfil, keep),
      (errors) => reject(new AggregateError(errors, "All promises were rejected")),
    ),
  );
}

function race(promises: Iterable<unknown>): Promise<unknown> {
  return newPromise((fulfil, reject) => {
    for (const item of promises) Promise.resolve(item).then(fulfil, reject);
  });
}

function setTimeout(callback: Callback, delay?: number, ...args: unknown[]): object {
  expectFunction(callback);
  elapse(delay, undefined).then(() => void callback.call(unknownReceiver(), ...args));
  return newTimer("Timeout");
}

function sleep(delay?: number, value?: unknown, options?: object): Promise<unknown> {
  return options === undefined ? elapse(delay, value) : notFollowed();
}

function queueMicrotask(callback: Callback): void {
  expectFunction(callback);
  Promise.resolve().then(() => void callback());
}

/** The run is followed no further. */
function notFollowed(): never {
  return wrongChoice();
}

export { all, allSettled, always, any, newPromise, notFollowed, queueMicrotask, race, setTimeout, sleep };
