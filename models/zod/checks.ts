// What holds of a value that passes each of zod's checks. A check may give a string that replaces the value.
import { anyBoolean, anyString } from "ts-surety/model";
import { expect, IS_V4 } from "./parsing.js";

export type Check = (value: never) => string | void;
type Sized = number | string | unknown[];

export const holds =
  <T>(test: (value: T) => unknown): Check =>
  (value) =>
    expect(test(value));

export const UNMODELLED: Check = () => {};

export function atLeast(bound: unknown): Check {
  if (typeof bound !== "number") return UNMODELLED;
  const least = Number(bound);
  return holds((value: Sized) => !(sizeOf(value) < least));
}

/** Version 4 counts a string's code points, and each may be two units long. */
export function atMost(bound: unknown): Check {
  if (typeof bound !== "number") return UNMODELLED;
  const most = Number(bound);
  return holds((value: Sized) => {
    if (!(sizeOf(value) > most)) return true;
    return IS_V4 && typeof value === "string" && value.length <= 2 * most && /[\ud800-\udbff]/.test(value);
  });
}

/** NaN for a date, a set or a bigint, whose bounds are not modelled. */
function sizeOf(value: Sized): number {
  if (typeof value === "number") return value;
  return typeof value === "string" || Array.isArray(value) ? value.length : NaN;
}

export const above = (bound: unknown): Check =>
  typeof bound === "number" ? holds((value: number) => !(sizeOf(value) <= bound)) : UNMODELLED;

export const below = (bound: unknown): Check =>
  typeof bound === "number" ? holds((value: number) => !(sizeOf(value) >= bound)) : UNMODELLED;

export const WHOLE = holds((value: number) => (IS_V4 ? Number.isSafeInteger(value) : Number.isInteger(value)));
export const FINITE = holds((value: number) => Number.isFinite(value));
export const UUID = holds((value: string) => /^[0-9a-fA-F-]{36}$/.test(value));

export const email = (params: unknown): Check =>
  (params as { pattern?: unknown } | undefined)?.pattern
    ? UNMODELLED
    : holds((value: string) => /^[\w'+,.-]+@[A-Za-z0-9.-]+$/.test(value));

/** Version 4 trims a URL, and may normalise it. */
export const URL_TEXT: Check = () => (IS_V4 ? anyString() : undefined);

/** zod starts each match from the beginning, whatever the flags. */
export const matching = (pattern: RegExp): Check =>
  pattern.global || pattern.sticky ? UNMODELLED : holds((value: string) => pattern.test(value));

export const startingWith = (part: string): Check => holds((value: string) => `${value}`.startsWith(part));
export const endingWith = (part: string): Check => holds((value: string) => `${value}`.endsWith(part));
export const including = (part: string): Check => holds((value: string) => `${value}`.includes(part));

/** A check that may be skipped. */
export const doubtful =
  (check: Check): Check =>
  (value) =>
    void (anyBoolean() && check(value));
