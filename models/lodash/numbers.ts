import { either, forget } from "ts-surety/model";
import { between, someNumber } from "../unknowns.js";
import { type Callback, eachItem, iteratee, type List, toFinite, toInteger, toNumber } from "./shared.js";

/** NaN stays NaN. */
export function clamp(value: unknown, first?: unknown, second?: unknown): number {
  const [lower, upper] = second === undefined ? [undefined, first] : [first, second];
  const capped = upper === undefined ? toNumber(value) : Math.min(toNumber(value), toNumber(upper) || 0);
  return lower === undefined ? capped : Math.max(capped, toNumber(lower) || 0);
}

export function inRange(value: unknown, first: unknown, second?: unknown): boolean {
  const [number, start, end] = [toNumber(value), toFinite(first), toFinite(second)];
  return number >= Math.min(start, end) && number < Math.max(start, end);
}

/** `undefined` is skipped, and is the sum if there is nothing else. */
export function sumBy(list: List, by?: unknown): number | undefined {
  const termOf = iteratee(by);
  if (!list?.length) return 0;
  let total = 0;
  let isEmpty = true;
  eachItem(list, (item) => {
    const term = termOf(item) as number | undefined;
    if (term === undefined) return;
    total = typeof term !== "number" && isEmpty ? term : total + term;
    isEmpty = false;
  });
  if (isEmpty) return undefined;
  // lodash starts from the first term, so a sum of zeros keeps their sign.
  return total === 0 && either() ? -0 : total;
}

export const sum = (list: List): unknown => sumBy(list);
export const meanBy = (list: List, by?: unknown): number => (list?.length ? sumBy(list, by)! / list.length : NaN);
export const mean = (list: List): number => meanBy(list);

function extreme(list: List, scoreOf: Callback, beats: (a: number, b: number) => boolean): unknown {
  let best: unknown;
  let record: number | undefined;
  eachItem(list, (item) => {
    const score = scoreOf(item) as number | null | undefined;
    if (score === null || score === undefined) return;
    if (record === undefined ? score !== score || typeof score === "symbol" : !beats(score, record)) return;
    best = item;
    record = score;
  });
  return best;
}

export const maxBy = (list: List, by?: unknown): unknown => extreme(list, iteratee(by), (a, b) => a > b);
export const minBy = (list: List, by?: unknown): unknown => extreme(list, iteratee(by), (a, b) => a < b);
export const max = (list: List): unknown => maxBy(list);
export const min = (list: List): unknown => minBy(list);

/** To some decimal places, a number stays between the whole numbers around it, and moves by less than one place. */
function rounded(given: unknown, precision: unknown, whole: (value: number) => number): number {
  const [value, places] = [toNumber(given), toInteger(precision)];
  if (places === 0 || !Number.isFinite(value)) return whole(value);
  if (places < 0 || places > 6) return someNumber();
  if (Math.abs(value) > 1e9) return value > 0 ? between(1e9, Infinity) : between(-Infinity, -1e9);
  const step = places >= 2 ? 0.011 : 0.11;
  return between(Math.max(Math.floor(value), value - step), Math.min(Math.ceil(value), value + step));
}

export const round = (value: unknown, places?: unknown): number => rounded(value, places, (x) => Math.round(x));
export const floor = (value: unknown, places?: unknown): number => rounded(value, places, (x) => Math.floor(x));
export const ceil = (value: unknown, places?: unknown): number => rounded(value, places, (x) => Math.ceil(x));

export function random(first?: unknown, second: unknown = 0, ...more: unknown[]): number {
  const isWhole = (bound: unknown): bound is number => Number.isInteger(bound) && Math.abs(bound as number) < 1e15;
  if (more.length > 0 || !isWhole(first) || !isWhole(second)) return someNumber(first, second);
  return Math.floor(between(Math.min(first, second), Math.max(first, second)));
}

export function range(first?: unknown, second?: unknown, third?: unknown): unknown {
  if (third && typeof third !== "number") return forget(first, second, third);
  const [start, end] = second === undefined ? [0, toFinite(first)] : [toFinite(first), toFinite(second)];
  const step = third === undefined ? (start < end ? 1 : -1) : toFinite(third);
  const length = Math.max(Math.ceil((end - start) / (step || 1)), 0);
  if (length > 2 ** 32 - 1) throw new RangeError("Invalid array length");
  const numbers = [];
  for (let next = start, index = 0; index < length; index++, next += step) numbers.push(next);
  return numbers;
}

export function times(count: unknown, make?: unknown): unknown {
  const length = toInteger(count);
  if (typeof make !== "function" && make !== undefined) return forget(make);
  const results = [];
  if (length <= Number.MAX_SAFE_INTEGER) for (let at = 0; at < length; at++) results.push(make ? make(at) : at);
  return results;
}
