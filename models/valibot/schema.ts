// A parse says what holds of a value that passes, and stops at the first thing that does not. valibot itself goes on
// after an issue, so a failure is followed by the input's getters, and by any calls of the schema's functions.
import { anyBoolean, anyData, forget, mayRun, mayThrow } from "ts-surety/model";

export type Callback = (value?: unknown) => unknown;
export type Entries = Record<string, Schema>;
/** Gives the output for a value, given the schema's own argument. */
export type Rule = (value: never, argument: never) => unknown;

/** How a key that is not there is treated. */
export interface Traits {
  isOptional?: boolean;
  preset?: unknown;
  fallback?: unknown;
  entries?: Entries;
  options?: unknown[];
}

/** A schema, or an action of a pipe. */
export class Schema {
  declare rule: Rule;
  declare argument: unknown;
  declare callbacks: Callback[];
  declare isOptional: boolean | undefined;
  declare preset: unknown;
  declare fallback: unknown;
  declare entries: Entries | undefined;
  declare options: unknown[] | undefined;

  /** `inside` lists all the schemas and functions that it was given, and may list anything else. */
  constructor(rule: Rule, argument: unknown, inside: unknown[], traits: Traits = {}) {
    this.rule = rule;
    this.argument = argument;
    this.callbacks = [];
    for (const part of inside)
      if (typeof part === "function") this.callbacks.push(part as Callback);
      else if (part instanceof Schema) this.callbacks.push(...part.callbacks);
    this.isOptional = traits.isOptional;
    this.preset = traits.preset;
    this.fallback = traits.fallback;
    this.entries = traits.entries;
    this.options = traits.options;
  }
  run(value: unknown): unknown {
    return this.rule(value as never, this.argument as never);
  }
}

class Invalid {}

export function expect(condition: unknown): asserts condition {
  if (!condition) throw new Invalid();
}

/** A function may be told of the parse so far, and of its settings. */
export const supplied = (given: unknown): unknown =>
  typeof given === "function" ? given(anyData(), anyData()) : given;

/** Nothing if the value does not pass. */
export function attempt(schema: Schema, input: unknown): { output: unknown } | undefined {
  try {
    return { output: schema.run(input) };
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    mayRun(input);
    callAnyhow(schema, input);
    return undefined;
  }
}

export function callAnyhow({ callbacks }: Schema, input: unknown): void {
  mayThrow();
  if (callbacks.length === 0) return;
  while (anyBoolean()) for (const callback of callbacks) if (anyBoolean()) callback(forget(input));
}
