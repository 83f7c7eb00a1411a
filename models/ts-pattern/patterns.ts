// `P`, which is also exported as `Pattern`.
import { all, ANONYMOUS, fits, listOf, made, Matcher, oneOf, optional as orAbsent, selection } from "./matching.js";

export const any = new Matcher(() => true, [], []);
export const string = new Matcher((value) => typeof value === "string", [], []);
export const number = new Matcher((value) => typeof value === "number", [], []);
export const bigint = new Matcher((value) => typeof value === "bigint", [], []);
export const boolean = new Matcher((value) => typeof value === "boolean", [], []);
export const symbol = new Matcher((value) => typeof value === "symbol", [], []);
export const nullish = new Matcher((value) => value === null || value === undefined, [], []);
export const nonNullable = new Matcher((value) => value !== null && value !== undefined, [], []);

export const optional = (pattern: unknown): Matcher => made(orAbsent, pattern);
export const array = (...patterns: unknown[]): Matcher => made(listOf, ...patterns);
export const union = (...patterns: unknown[]): Matcher => made(oneOf, ...patterns);
export const intersection = (...patterns: unknown[]): Matcher => made(all, ...patterns);
export const not = (pattern: unknown): Matcher => new Matcher((value, [part]) => !fits(part, value), [pattern], []);
export const shape = (pattern: unknown): Matcher => new Matcher((value, [part]) => fits(part, value), [pattern], []);

export const when = (test: unknown): Matcher =>
  new Matcher((value, [part]) => (part as (value: unknown) => unknown)(value), [test], []);

export const instanceOf = (type: unknown): Matcher =>
  new Matcher((value: unknown, [part]) => value instanceof (part as typeof Error), [type], []);

export const select = (first?: unknown, second?: unknown): Matcher =>
  typeof first === "string" ? selection(first, second) : selection(ANONYMOUS, first);

export { any as _, any as unknown };
