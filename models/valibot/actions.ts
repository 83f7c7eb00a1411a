// What holds of a value that passes each action of a pipe. Lengths are JavaScript's, in UTF-16 units.
import { anyBoolean } from "ts-surety/model";
import { type Callback, expect, type Rule, Schema } from "./schema.js";

type Action = (argument?: unknown, message?: unknown) => Schema;

function holding(value: unknown, [test, argument]: [Rule, unknown]): unknown {
  expect(test(value as never, argument as never));
  return value;
}

const test = (rule: Rule, argument: unknown, message: unknown): Schema =>
  new Schema(holding, [rule, argument], [message]);

export const minValue: Action = (bound, message) => test((x: number, n: number) => x >= n, bound, message);
export const maxValue: Action = (bound, message) => test((x: number, n: number) => x <= n, bound, message);
export const gtValue: Action = (bound, message) => test((x: number, n: number) => x > n, bound, message);
export const ltValue: Action = (bound, message) => test((x: number, n: number) => x < n, bound, message);
export const integer: Action = (message) => test((x) => Number.isInteger(x), undefined, message);
export const safeInteger: Action = (message) => test((x) => Number.isSafeInteger(x), undefined, message);
export const finite: Action = (message) => test((x) => Number.isFinite(x), undefined, message);

export const minLength: Action = (size, message) => test((x: string, n: number) => !(x.length < n), size, message);
export const maxLength: Action = (size, message) => test((x: string, n: number) => !(x.length > n), size, message);
export const length: Action = (size, message) => test((x: string, n: number) => x.length === n, size, message);
export const nonEmpty: Action = (message) => test((x: string) => x.length !== 0, undefined, message);

export const startsWith: Action = (part, message) =>
  test((x: string, p: string) => `${x}`.startsWith(p), part, message);
export const endsWith: Action = (part, message) => test((x: string, p: string) => `${x}`.endsWith(p), part, message);
export const includes: Action = (part, message) => test((x: string, p: string) => x.includes(p), part, message);
export const excludes: Action = (part, message) => test((x: string, p: string) => !x.includes(p), part, message);
export const regex: Action = (pattern, message) => test((x: string, p: RegExp) => p.test(x), pattern, message);

export const email: Action = (message) =>
  test((x: string) => /^[^\s@]+@[^\s@]+$/.test(x) && anyBoolean(), undefined, message);

export const uuid: Action = (message) =>
  test((x: string) => x.length === 36 && /^[0-9a-fA-F-]*$/.test(x) && anyBoolean(), undefined, message);

/** Any value may pass, or not. */
const vague = (...args: unknown[]): Schema => new Schema(holding, [() => anyBoolean(), undefined], args);

const change = (rule: Rule): Schema => new Schema(rule, undefined, []);
const unchanged = (): Schema => change((value) => value);

export const trim = (): Schema => change((text: string) => `${text}`.trim());
export const toLowerCase = (): Schema => change((text: string) => `${text}`.toLowerCase());
export const toUpperCase = (): Schema => change((text: string) => `${text}`.toUpperCase());

export const transform = (operation: Callback): Schema =>
  new Schema((value, run: Callback) => run(value), operation, [operation]);

function asNumber(value: unknown): number {
  expect(typeof value !== "symbol");
  const number = Number(value);
  expect(!Number.isNaN(number));
  return number;
}

export const toNumber: Action = (message) => new Schema(asNumber, undefined, [message]);

/** It only moves the issue to a field. */
export const forward = (action: Schema): Schema => action;

export const partialCheck = (_paths: unknown, holds: Callback, message?: unknown): Schema =>
  new Schema(holding, [(value: unknown, run: Callback) => run(value), holds], [holds, message]);

// prettier-ignore
export {
  unchanged as brand, unchanged as description, unchanged as metadata, unchanged as readonly, unchanged as title,

  vague as base64, vague as creditCard, vague as cuid2, vague as decimal, vague as digits, vague as hexadecimal,
  vague as hexColor, vague as ip, vague as ipv4, vague as ipv6, vague as isoDate, vague as isoDateTime,
  vague as isoTime, vague as isoTimestamp, vague as maxBytes, vague as multipleOf, vague as nanoid, vague as notValue,
  vague as rfcEmail, vague as slug, vague as ulid, vague as url, vague as value,
};
