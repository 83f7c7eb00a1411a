// Results are followed exactly. `safeTry` is left out, since it steps through a generator by hand.
import { anyData, standsFor } from "ts-surety/model";

standsFor({ neverthrow: ">=6 <9" });

type Outcome = Ok | Err;
type Step<T = unknown> = (value: unknown) => T;
type Task = (...args: unknown[]) => unknown;

export const ok = (value?: unknown): Ok => new Ok(value);
export const err = (error?: unknown): Err => new Err(error);
export const okAsync = (value?: unknown): ResultAsync => new ResultAsync(Promise.resolve(ok(value)));
export const errAsync = (error?: unknown): ResultAsync => new ResultAsync(Promise.resolve(err(error)));

function quietly(step: Step, value: unknown): void {
  try {
    step(value);
  } catch {
    // A tee cannot fail.
  }
}

// prettier-ignore
export class Ok {
  declare value: unknown;
  declare error: undefined;

  constructor(value: unknown) { this.value = value; }
  isOk(): boolean { return true; }
  isErr(): boolean { return false; }
  map(step: Step): Outcome { return ok(step(this.value)); }
  mapErr(): Outcome { return ok(this.value); }
  andThen(step: Step): unknown { return step(this.value); }
  andThrough(step: Step<Outcome>): unknown { return step(this.value).map(() => this.value); }
  andTee(step: Step): Outcome { quietly(step, this.value); return ok(this.value); }
  orTee(): Outcome { return ok(this.value); }
  orElse(): Outcome { return ok(this.value); }
  asyncAndThen(step: Step): unknown { return step(this.value); }
  asyncAndThrough(step: Step<Outcome>): unknown { return this.andThrough(step); }
  asyncMap(step: Step<Promise<unknown>>): ResultAsync { return fromSafePromise(step(this.value)); }
  unwrapOr(_fallback: unknown): unknown { return this.value; }
  match(onValue: Step, _onError: Step): unknown { return onValue(this.value); }
  _unsafeUnwrap(): unknown { return this.value; }
  _unsafeUnwrapErr(): never { throw misuse("Ok", this.value); }
}

// prettier-ignore
export class Err {
  declare error: unknown;
  declare value: undefined;

  constructor(error: unknown) { this.error = error; }
  isOk(): boolean { return false; }
  isErr(): boolean { return true; }
  map(_step: Step): Outcome { return err(this.error); }
  mapErr(step: Step): Outcome { return err(step(this.error)); }
  andThen(): Outcome { return err(this.error); }
  andThrough(): Outcome { return err(this.error); }
  andTee(): Outcome { return err(this.error); }
  orTee(step: Step): Outcome { quietly(step, this.error); return err(this.error); }
  orElse(step: Step): unknown { return step(this.error); }
  asyncAndThen(): ResultAsync { return errAsync(this.error); }
  asyncAndThrough(): ResultAsync { return errAsync(this.error); }
  asyncMap(): ResultAsync { return errAsync(this.error); }
  unwrapOr(fallback: unknown): unknown { return fallback; }
  match(_onValue: Step, onError: Step): unknown { return onError(this.error); }
  _unsafeUnwrap(): never { throw misuse("Err", this.error); }
  _unsafeUnwrapErr(): unknown { return this.error; }
}

const misuse = (type: string, value: unknown): object => ({
  data: { type, value },
  message: anyData(),
  stack: anyData(),
});

function combine(outcomes: Outcome[]): Outcome {
  const values = [];
  for (const outcome of outcomes) {
    if (outcome.isErr()) return err(outcome.error);
    values.push(outcome.value);
  }
  return ok(values);
}

function combineWithAllErrors(outcomes: Outcome[]): Outcome {
  const errors = outcomes.filter((outcome) => outcome.isErr()).map((outcome) => outcome.error);
  return errors.length > 0 ? err(errors) : combine(outcomes);
}

export function fromThrowable(task: Task, explain?: Step): Task {
  return (...args) => {
    try {
      return ok(task(...args));
    } catch (error) {
      return err(explain ? explain(error) : error);
    }
  };
}

// prettier-ignore
export class Result {
  static fromThrowable(task: Task, explain?: Step): Task { return fromThrowable(task, explain); }
  static combine(outcomes: Outcome[]): Outcome { return combine(outcomes); }
  static combineWithAllErrors(outcomes: Outcome[]): Outcome { return combineWithAllErrors(outcomes); }
}

async function settle(start: () => unknown, explain: Step): Promise<Outcome> {
  try {
    return ok(await start());
  } catch (error) {
    return err(explain(error));
  }
}

export const fromSafePromise = (promise: Promise<unknown>): ResultAsync => new ResultAsync(promise.then(ok));

export const fromPromise = (promise: Promise<unknown>, explain: Step): ResultAsync =>
  new ResultAsync(settle(() => promise, explain));

export function fromAsyncThrowable(task: Task, explain: Step = (error) => error): Task {
  return (...args) => new ResultAsync(settle(() => task(...args), explain));
}

async function follow(promise: Promise<Outcome>, side: "ok" | "err", next: Step): Promise<Outcome> {
  const outcome = await promise;
  if (outcome.isOk()) return side === "ok" ? ((await next(outcome.value)) as Outcome) : ok(outcome.value);
  return side === "err" ? ((await next(outcome.error)) as Outcome) : err(outcome.error);
}

async function tee(step: Step, value: unknown, wrap: Step): Promise<unknown> {
  try {
    await step(value);
  } catch {
    // A tee cannot fail.
  }
  return wrap(value);
}

async function through(step: Step, value: unknown): Promise<Outcome> {
  const outcome = (await step(value)) as Outcome;
  return outcome.isErr() ? err(outcome.error) : ok(value);
}

// prettier-ignore
export class ResultAsync {
  /** What awaiting the object awaits. */
  declare promised: Promise<Outcome>;

  constructor(promise: Promise<Outcome>) { this.promised = promise; }

  static fromPromise(promise: Promise<unknown>, explain: Step): ResultAsync { return fromPromise(promise, explain); }
  static fromSafePromise(promise: Promise<unknown>): ResultAsync { return fromSafePromise(promise); }
  static fromThrowable(task: Task, explain?: Step): Task { return fromAsyncThrowable(task, explain); }
  static combine(all: Promise<Outcome>[]): ResultAsync { return new ResultAsync(Promise.all(all).then(combine)); }
  static combineWithAllErrors(all: Promise<Outcome>[]): ResultAsync {
    return new ResultAsync(Promise.all(all).then(combineWithAllErrors));
  }

  andThen(step: Step): ResultAsync { return new ResultAsync(follow(this.promised, "ok", step)); }
  orElse(step: Step): ResultAsync { return new ResultAsync(follow(this.promised, "err", step)); }
  map(step: Step): ResultAsync { return this.andThen(async (value) => ok(await step(value))); }
  mapErr(step: Step): ResultAsync { return this.orElse(async (error) => err(await step(error))); }
  andThrough(step: Step): ResultAsync { return this.andThen((value) => through(step, value)); }
  andTee(step: Step): ResultAsync { return this.andThen((value) => tee(step, value, ok)); }
  orTee(step: Step): ResultAsync { return this.orElse((error) => tee(step, error, err)); }
  async match(onValue: Step, onError: Step): Promise<unknown> { return (await this.promised).match(onValue, onError); }
  async unwrapOr(fallback: unknown): Promise<unknown> { return (await this.promised).unwrapOr(fallback); }
  then(onValue?: Step, onError?: Step): Promise<unknown> { return this.promised.then(onValue, onError); }
}
