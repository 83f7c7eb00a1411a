// How lodash reads its arguments: as numbers, paths, collections and shorthands for functions.
import { forget } from "ts-surety/model";
import { someAnswer, someNumber } from "../unknowns.js";

export type Fields = Record<PropertyKey, unknown>;
export type List = readonly unknown[] | null | undefined;
export type Callback = (...args: unknown[]) => unknown;

export const isObject = (value: unknown): value is Fields =>
  (typeof value === "object" && value !== null) || typeof value === "function";

export function toNumber(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value === "symbol") return NaN;
  if (isObject(value)) return someNumber(value);
  return +(value as string);
}

export const toFinite = (value: unknown): number =>
  Math.min(Math.max(toNumber(value) || 0, -Number.MAX_VALUE), Number.MAX_VALUE);

export const toInteger = (value: unknown): number => Math.trunc(toFinite(value));

export function isArrayLike(value: unknown): value is unknown[] {
  if (Array.isArray(value) || typeof value === "string") return true;
  if (typeof value !== "object" || value === null) return false;
  const { length } = value as { length: number };
  return Number.isSafeInteger(length) && length >= 0;
}

/** A copy with no holes. */
export function copyOf(list: List): unknown[] {
  if (Array.isArray(list)) return [...list];
  return list === null || list === undefined ? [] : (forget(list) as unknown[]);
}

/** The length is read once, and each element when its turn comes. */
export function eachItem(list: List, visit: (value: unknown, index: number) => unknown): void {
  const length = list?.length ?? 0;
  for (let index = 0; index < length; index++) if (visit(list![index], index) === false) return;
}

export function keys(object: unknown): string[] {
  if (object === null || object === undefined) return [];
  if (!Array.isArray(object)) return Object.keys(object);
  return Object.keys([...object]).concat(Object.keys(object).filter((key) => !/^\d+$/.test(key)));
}

export function eachField(object: unknown, visit: (value: unknown, key: string) => unknown): void {
  for (const key of keys(object)) if (visit((object as Fields)[key], key) === false) return;
}

export function each(collection: unknown, visit: (value: unknown, key: number | string) => unknown): void {
  if (isArrayLike(collection)) eachItem(collection, visit);
  else eachField(collection, visit);
}

/** The keys that a path goes through, or nothing if that is not modelled. */
export function stepsOf(path: unknown, object: unknown): PropertyKey[] | undefined {
  if (Array.isArray(path)) return path as PropertyKey[];
  if (typeof path === "number") return [path];
  if (typeof path !== "string") return undefined;
  if (!(path.includes(".") || path.includes("[")) || (isObject(object) && path in object)) return [path];
  if (!/^\w+(?:\.\w+|\[\d+\])*$/.test(path)) return undefined;
  return path.replaceAll("[", ".").replaceAll("]", "").split(".");
}

export function get(object: unknown, path: unknown, fallback?: unknown): unknown {
  const steps = stepsOf(path, object);
  let found = !steps ? forget(object, path) : steps.length > 0 ? object : undefined;
  for (const step of steps ?? []) found = (found as Fields | undefined)?.[step];
  return found === undefined ? fallback : found;
}

const isSame = (wanted: unknown, found: unknown): boolean =>
  isObject(wanted) || wanted === undefined || isObject(found) || wanted !== wanted
    ? someAnswer(wanted, found)
    : wanted === found;

/** A path reads it, and an object or a pair tests for its values. */
export function iteratee(given: unknown): Callback {
  if (typeof given === "function") return given as Callback;
  if (given === null || given === undefined) return (value) => value;
  if (Array.isArray(given)) return (value) => isSame(given[1], get(value, given[0]));
  if (typeof given !== "object") return (value) => get(value, given);
  const wanted = Object.entries(given);
  return (value) => wanted.every(([key, part]) => isSame(part, (value as Fields | undefined)?.[key]));
}

export function negate(test: Callback): Callback {
  return (...args) => !test(...args);
}
