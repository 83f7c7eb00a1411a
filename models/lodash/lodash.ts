// What changes or copies its arguments in ways that are not written out is handed them, as `effectFree` code is.
import { handOver, keep, standsFor } from "ts-surety/model";
import { someAnswer, someText } from "../unknowns.js";
import { isObject } from "./shared.js";

standsFor({ lodash: "^4.17", "lodash/*": "^4.17", "lodash-es": "^4.17", "lodash-es/*": "^4.17" });

export * from "./arrays.js";
export * from "./collections.js";
export * from "./numbers.js";
export * from "./objects.js";
export { get, isObject, keys, toFinite, toInteger, toNumber } from "./shared.js";

export const isNil = (value: unknown): boolean => value === null || value === undefined;
export const isNull = (value: unknown): boolean => value === null;
export const isUndefined = (value: unknown): boolean => value === undefined;
export const isArray = (value: unknown): boolean => Array.isArray(value);
export const isFunction = (value: unknown): boolean => typeof value === "function";
export const isFinite = (value: unknown): boolean => Number.isFinite(value);
export const isInteger = (value: unknown): boolean => Number.isInteger(value);
export const isSafeInteger = (value: unknown): boolean => Number.isSafeInteger(value);

/** An object may be a boxed primitive. */
const isObjectThatMayBe = (value: unknown): boolean => isObject(value) && !Array.isArray(value) && someAnswer(value);

export const isString = (value: unknown): boolean => typeof value === "string" || isObjectThatMayBe(value);
export const isNumber = (value: unknown): boolean => typeof value === "number" || isObjectThatMayBe(value);
export const isBoolean = (value: unknown): boolean => typeof value === "boolean" || isObjectThatMayBe(value);
export const isNaN = (value: unknown): boolean => value !== value || isObjectThatMayBe(value);

export const identity = (value: unknown): unknown => value;
export const noop = (): void => {};
export const defaultTo = (value: unknown, fallback: unknown): unknown =>
  isNil(value) || value !== value ? fallback : value;

export const mixin = (...args: unknown[]): unknown => keep(...args);

const handed = (...args: unknown[]): unknown => handOver(...args);

// prettier-ignore
export {
  isObjectThatMayBe as isPlainObject, isObjectThatMayBe as isDate, isObjectThatMayBe as isError,
  isObjectThatMayBe as isRegExp, someAnswer as isMatch, someAnswer as startsWith, someAnswer as endsWith,

  someText as camelCase, someText as capitalize, someText as deburr, someText as escape, someText as escapeRegExp,
  someText as kebabCase, someText as lowerCase, someText as lowerFirst, someText as pad, someText as padEnd,
  someText as padStart, someText as repeat, someText as snakeCase, someText as startCase, someText as toLower,
  someText as toUpper, someText as trim, someText as trimEnd, someText as trimStart, someText as truncate,
  someText as unescape, someText as uniqueId, someText as upperCase, someText as upperFirst, someText as join,

  handed as assign, handed as assignIn, handed as assignWith, handed as clone, handed as cloneDeep, handed as defaults,
  handed as defaultsDeep, handed as extend, handed as merge, handed as mergeWith, handed as set, handed as unset,
  handed as update, handed as pull, handed as pullAll, handed as remove, handed as reverse, handed as fill,
  handed as flattenDeep, handed as flatMapDeep, handed as dropWhile, handed as findKey, handed as findLast,
  handed as intersectionBy, handed as intersectionWith, handed as differenceWith, handed as uniqWith, handed as xor,
  handed as xorBy, handed as unzip, handed as zipObject, handed as zipWith, handed as invert, handed as transform,
  handed as toArray, handed as nth, handed as slice, handed as indexOf, handed as split, handed as words,
};
