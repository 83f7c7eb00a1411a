// Small questions about JavaScript values.
import { canonicalJson, tagOf, toDatum } from "./datum.js";

/** An own property, with no getter run. */
export const descriptorOf = Object.getOwnPropertyDescriptor;

export function isAsyncFunction(value: unknown): boolean {
  return tagOf(value) === "AsyncFunction";
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** Whether a value is its own `structuredClone`. */
export function isScalar(value: unknown): boolean {
  return typeof value === "object" ? value === null : typeof value !== "function" && typeof value !== "symbol";
}

export function areScalars(values: unknown[]): boolean {
  for (let index = 0; index < values.length; index++) if (!isScalar(values[index])) return false;
  return true;
}

/** An array, a set or a map, by its tag. */
export function collect(tag: string, items: unknown[]): unknown {
  return tag === "Set" ? new Set(items) : tag === "Map" ? new Map(items as never[]) : items;
}

/** A predicate's verdict, by truthiness. One that throws is false. */
export function holds<A extends unknown[]>(test: (...args: A) => unknown, args: A): boolean {
  try {
    return Boolean(test(...args));
  } catch {
    return false;
  }
}

/** A value in a message: mostly JSON, which costs the runtime less code than `showDatum`, and safe on a terminal. */
export function show(value: unknown): string {
  if (typeof value === "function") return value.name;
  const text = typeof value === "number" ? String(value) : canonicalJson(toDatum(value));
  return text.replace(/(?<=^.{200}).+/s, "...").replace(/[\p{Cc}\p{Cf}]/gu, encodeURI);
}
