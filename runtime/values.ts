// Small questions about JavaScript values.
import { showDatum, toDatum } from "./datum.js";

export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isAsyncFunction(value: unknown): boolean {
  return tagOf(value) === "AsyncFunction";
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** Whether a value is its own `structuredClone`. */
export function isScalar(value: unknown): boolean {
  return value === null || (typeof value !== "object" && typeof value !== "function" && typeof value !== "symbol");
}

export function clone<T>(value: T): T {
  return isScalar(value) ? value : structuredClone(value);
}

/** A predicate's verdict, by truthiness. One that throws is false. */
export function holds<A extends unknown[]>(test: (...args: A) => unknown, args: A): boolean {
  try {
    return Boolean(test(...args));
  } catch {
    return false;
  }
}

/** A value in a message. */
export function show(value: unknown): string {
  const text = showDatum(toDatum(value));
  return text.length > 200 ? `${text.slice(0, 200)}...` : text;
}
