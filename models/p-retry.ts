// A failed attempt is followed by another or by giving up, whichever the real run calls for, up to the limit.
import { anyNumber, either, installed, mayThrow, standsFor } from "ts-surety/model";

standsFor({ "p-retry": ">=4 <8" });

type Hook = (failure: unknown) => unknown;

interface Options {
  retries?: number;
  forever?: boolean;
  signal?: unknown;
  onFailedAttempt?: Hook;
  shouldRetry?: Hook;
  shouldConsumeRetry?: Hook;
}

export class AbortError extends Error {
  originalError: Error;

  constructor(reason: string | Error) {
    super(reason instanceof Error ? reason.message : reason);
    this.originalError = reason instanceof Error ? reason : new Error(reason);
    this.name = "AbortError";
  }
}

/** Before version 7, hooks get the error itself, with the counts written on it. */
function failureOf(thrown: unknown, attemptNumber: number, retriesConsumed: number, retries: number): unknown {
  const error = thrown instanceof Error ? thrown : new TypeError(`Non-error was thrown: "${thrown}".`);
  const retriesLeft = Math.max(0, retries - retriesConsumed);
  if (installed(">=7")) return { error, attemptNumber, retriesLeft, retriesConsumed };
  return Object.assign(error, { attemptNumber, retriesLeft: anyNumber() });
}

/** What the package rejects with in place of `thrown`: the error itself, an earlier one, or one of its own. */
function giveUp(thrown: unknown): never {
  mayThrow();
  throw thrown instanceof AbortError ? thrown.originalError : thrown;
}

export default async function pRetry(attempt: (count: number) => unknown, options?: Options): Promise<unknown> {
  const { retries = 10, forever, signal, onFailedAttempt, shouldRetry, shouldConsumeRetry } = { ...options };
  // The options are checked.
  mayThrow();
  let consumed = 0;
  for (let count = 1; ; count++) {
    let thrown: unknown;
    try {
      const result = await attempt(count);
      if (signal) mayThrow();
      return result;
    } catch (error) {
      thrown = error;
    }
    if (thrown instanceof AbortError || either()) giveUp(thrown);
    const hasHooks = onFailedAttempt ?? shouldRetry ?? shouldConsumeRetry;
    const failure = hasHooks && failureOf(thrown, count, consumed, retries ?? 10);
    const isRefused = installed("<7") && shouldRetry && either() && !(await shouldRetry(failure));
    if (onFailedAttempt) await onFailedAttempt(failure);
    if (isRefused) giveUp(thrown);
    const consumes =
      installed("<7") || !shouldConsumeRetry || (either() ? giveUp(thrown) : await shouldConsumeRetry(failure));
    if (!forever && consumed >= (retries ?? 10)) giveUp(thrown);
    // A TypeError that consumes no retry is tried again without asking.
    if (shouldRetry && installed(">=7") && (consumes || either()) && (either() || !(await shouldRetry(failure))))
      giveUp(thrown);
    if (either()) giveUp(thrown);
    if (consumes) consumed++;
    await undefined;
  }
}

export function makeRetriable(task: (...args: unknown[]) => unknown, options?: Options): typeof task {
  return function (this: unknown, ...args) {
    return pRetry(() => task.apply(this, args), options);
  };
}
