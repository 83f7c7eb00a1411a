import { forget } from "ts-surety/model";
import { someAnswer } from "../unknowns.js";
import { flatten } from "./arrays.js";
import { eachField, type Fields, isObject, iteratee, keys, negate, stepsOf } from "./shared.js";

/** lodash will not write these on its way along a path. */
const isReserved = (key: unknown): boolean => key === "__proto__" || key === "constructor" || key === "prototype";

const isPlainKey = (key: unknown): key is string =>
  typeof key === "string" && !key.includes(".") && !key.includes("[") && !isReserved(key);

export function pick(object: unknown, ...paths: unknown[]): unknown {
  const names = flatten(paths);
  if (object === null || object === undefined) return {};
  if (!isObject(object) || Array.isArray(object) || !names.every(isPlainKey)) return forget(object, names);
  const picked: Fields = {};
  for (const name of names) if (name in object) picked[name] = object[name];
  return picked;
}

/** Its enumerable properties, with those that it inherits. */
function flatCopy(object: unknown): Fields {
  const inherited = Object.create(null) as Fields;
  for (const key in object as Fields)
    if (!Object.hasOwn(object as Fields, key)) inherited[key] = (object as Fields)[key];
  return { ...(object as Fields), ...inherited };
}

export function omit(object: unknown, ...paths: unknown[]): unknown {
  const names = flatten(paths);
  if (Array.isArray(object) || !names.every(isPlainKey)) return forget(object, names);
  const kept = flatCopy(object);
  for (const name of names) delete kept[name];
  return kept;
}

export function pickBy(object: unknown, predicate?: unknown): unknown {
  if (Array.isArray(object)) return forget(object, predicate);
  const test = iteratee(predicate);
  const picked: Fields = {};
  for (const key of Object.keys(flatCopy(object))) {
    const value = (object as Fields)[key];
    if (test(value, key) && !isReserved(key)) picked[key] = value;
  }
  return picked;
}

export const omitBy = (object: unknown, predicate?: unknown): unknown => pickBy(object, negate(iteratee(predicate)));

export function mapValues(object: unknown, mapper?: unknown): object {
  const change = iteratee(mapper);
  return Object.fromEntries(keys(object).map((key) => [key, change((object as Fields)[key], key, object)]));
}

export function mapKeys(object: unknown, mapper?: unknown): object {
  const change = iteratee(mapper);
  const pairs: unknown[][] = [];
  eachField(object, (value, key) => void pairs.push([change(value, key, object), value]));
  return Object.fromEntries(pairs);
}

export function forOwn(object: unknown, visit?: unknown): unknown {
  if (typeof visit !== "function") return forget(object, visit);
  eachField(object, (value, key) => visit(value, key, object));
  return object;
}

export function toPairs(object: unknown): unknown[][] {
  if (object instanceof Map || object instanceof Set) return [...object.entries()];
  const pairs: unknown[][] = [];
  eachField(object, (value, key) => void pairs.push([key, value]));
  return pairs;
}

export function has(object: unknown, path: unknown): boolean {
  const steps = stepsOf(path, object);
  if (steps?.length !== 1 || !isObject(object) || Array.isArray(object)) return someAnswer(object, path);
  return Object.hasOwn(object, steps[0]!);
}

export function isEmpty(value: unknown): boolean {
  if (Array.isArray(value) || typeof value === "string") return value.length === 0;
  if (value instanceof Map || value instanceof Set) return value.size === 0;
  if (!isObject(value)) return true;
  return "length" in value ? someAnswer(value) : Object.keys(value).length === 0;
}

export const isEqual = (a: unknown, b: unknown): boolean =>
  isObject(a) || isObject(b) ? a === b || someAnswer(a, b) : a === b || (a !== a && b !== b);

export { toPairs as entries };
