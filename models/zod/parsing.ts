// What all of zod's model shares. A parse says what holds of a value that passes, and stops at the first thing that
// does not. It may also fail for no reason, which covers every check that is left out. zod itself goes on after an
// issue, so a failure is followed by the input's getters, and by calls of the schema's functions with anything.
import {
  anyBoolean,
  anyData,
  anyNumber,
  anyString,
  either,
  forget,
  handOver,
  ifGiven,
  isModelOf,
  mayRun,
  mayThrow,
  pure,
  unmodelled,
} from "ts-surety/model";

export type Callback = (value?: unknown, context?: unknown, input?: unknown) => unknown;

export const IS_V4 = isModelOf("zod/v4");

let hasCustomErrors = false;

export function configure(): void {
  hasCustomErrors = true;
}

const INVALID = "invalid";

export function expect(condition: unknown): asserts condition {
  if (!condition) throw INVALID;
}

export class ZodError extends Error {
  declare issues: unknown;
  declare errors: unknown;

  constructor(issues: unknown = anyData()) {
    super(anyString());
    this.name = "ZodError";
    this.issues = issues;
    if (!IS_V4) this.errors = issues;
  }
  flatten(mapper?: Callback): unknown {
    return pure(mapper);
  }
  format(mapper?: Callback): unknown {
    return pure(mapper);
  }
}

/** A context's list of issues. To take one out would let a value pass, so only adding is modelled. */
class Issues {
  declare private context: Context;

  constructor(context: Context) {
    this.context = context;
  }
  get length(): number {
    return anyNumber();
  }
  set length(_: number) {
    unmodelled("taking issues out of a zod context");
  }
  push(...issues: unknown[]): number {
    for (const issue of issues) this.context.addIssue(issue);
    return anyNumber();
  }
}

/** The second argument of a refinement or a transform. */
export class Context {
  declare failed: boolean;

  constructor() {
    this.failed = false;
  }
  get issues(): Issues {
    return new Issues(this);
  }
  set issues(issues: unknown) {
    unmodelled("taking issues out of a zod context", issues);
  }
  get value(): unknown {
    return unmodelled("the `value` of a zod context");
  }
  set value(value: unknown) {
    unmodelled("the `value` of a zod context", value);
  }
  addIssue(issue: unknown): void {
    // zod fills it in, and keeps it.
    forget(issue);
    this.failed = true;
  }
}

export function callWithContext(callback: Callback, value: unknown): unknown {
  const context = new Context();
  const result = callback(value, context);
  expect(!context.failed);
  return result;
}

/** Turns a value of the input into one of the output. */
export abstract class Parser {
  abstract run(value: unknown): unknown;
  /** The program's functions may have been given parts of `input` that pass through uncopied. */
  expose(_input: unknown): void {}
}

/** A list or a shape that a schema was given. zod may read it only when it parses. */
export class Snapshot {
  declare private given: object;
  declare private parts: unknown[];

  constructor(given: object) {
    this.given = given;
    this.parts = partsOf(given);
  }
  expectUnchanged(): void {
    const parts = partsOf(this.given);
    if (parts.length !== this.parts.length || parts.some((part, index) => part !== this.parts[index]))
      unmodelled("a zod schema whose shape or list changes after it is made");
  }
}

const partsOf = (given: object): unknown[] =>
  Array.isArray(given) ? given.slice() : [...Object.keys(given), ...Object.values(given)];

/** A parser, and what a schema needs to know of all that is inside it. */
export interface Parsing extends Parser {
  callbacks: Callback[];
  /** It may make something of `undefined`. */
  fillsIn: boolean;
  /** Version 4 may leave it out of an object whose input lacks it, whatever its checks say. */
  mayBeAbsent: boolean;
}

const isPlain = (value: unknown): boolean =>
  typeof value === "object" && value !== null && (Array.isArray(value) || value.constructor === Object);

export function callAnyhow(schema: Parsing, input: unknown): void {
  const { callbacks } = schema;
  if (callbacks.length === 0) return;
  schema.expose(input);
  // One may be given what another returned, or something that holds it.
  const mayChain = callbacks.length > 1;
  while (anyBoolean()) {
    for (const callback of callbacks) {
      const result = anyBoolean() && callback(mayChain ? forget() : anyData(), new Context(), input);
      if (mayChain && isPlain(result)) forget(result);
    }
  }
}

/** Nothing if the value does not pass. */
export function attempt(schema: Parsing, input: unknown): { data: unknown } | undefined {
  try {
    mayThrow();
    return { data: schema.run(input) };
  } catch (error) {
    if (hasCustomErrors) unmodelled("zod, since the program gives it functions that word its errors");
    mayRun(input);
    callAnyhow(schema, input);
    if (error !== INVALID && either()) throw error;
    return undefined;
  }
}

export interface Outcome {
  success: boolean;
  data?: unknown;
  error?: ZodError;
}

export function outcomeOf(schema: Parsing, input: unknown): Outcome {
  const passed = attempt(schema, input);
  if (passed) return { success: true, data: passed.data };
  const error = new ZodError();
  if (!IS_V4 || schema.callbacks.length === 0) return { success: false, error };
  return {
    success: false,
    // Version 4 may word the error only when that is read.
    get error() {
      callAnyhow(schema, input);
      return error;
    },
  };
}

/** Asked to parse asynchronously, version 3 may call the schema's functions only after the caller has gone on. */
export const mayWait = ({ callbacks }: Parsing): boolean => !IS_V4 && callbacks.length > 0 && either();

/** The functions that word an error, among the last argument of a check or a schema. */
export function callbacksIn(params: unknown): Callback[] {
  if (typeof params === "function") return [withIssue(params as Callback)];
  if (typeof params !== "object" || params === null) return [];
  const { error, errorMap, when, params: details } = params as Record<string, unknown>;
  // Each issue holds them, and an error's message is made from its issues.
  ifGiven(details, () => handOver(details));
  return [error, errorMap, when]
    .filter((each) => typeof each === "function")
    .map((each) => withIssue(each as Callback));
}

/** An issue holds the part of the input that it is about. */
function withIssue(word: Callback): Callback {
  return (_data, _context, input) => word(handOver(input), handOver());
}

/** For what is not modelled, and only does what its parts do. */
export class Opaque extends Parser {
  declare private parts: unknown[];

  constructor(...parts: unknown[]) {
    super();
    this.parts = parts;
  }
  run(value: unknown): unknown {
    return handOver(this.parts, value);
  }
  override expose(input: unknown): void {
    handOver(this.parts, input);
  }
}
