// The copy of an effect's result that the run gets, and its check against what the proofs took it for.
import { clone } from "./clone.js";
import { tagOf } from "./datum.js";
import { misfit } from "./fit.js";
import type { Passage } from "./model.js";
import { collect, isScalar } from "./values.js";

/** Throws if it cannot be copied. What its type declares to be code is left out, as a class's methods are. */
export function copyOfResult({ route }: Passage, value: unknown): unknown {
  try {
    return clone(value);
  } catch (error) {
    if (!route.result?.holdsCode) throw error;
    return withoutCode(value, new Map());
  }
}

function withoutCode(value: unknown, made: Map<unknown, unknown>): unknown {
  if (isScalar(value)) return value;
  if (made.has(value)) return made.get(value);
  const inner = (item: unknown): unknown => withoutCode(item, made);
  const tag = tagOf(value);
  if (tag === "Set" || tag === "Map") return collect(tag, Array.from(value as unknown[], inner));
  if (tag !== "Array" && tag !== "Object") {
    try {
      return clone(value);
    } catch {
      return undefined;
    }
  }
  const copy = tag === "Array" ? [] : {};
  made.set(value, copy);
  for (const [key, field] of Object.entries(value as object)) {
    const property = { value: inner(field), writable: true, enumerable: true, configurable: true };
    if (property.value !== undefined || field === undefined || tag === "Array")
      Object.defineProperty(copy, key, property);
  }
  return copy;
}

export function faultInResult({ results }: Passage, result: unknown): string | undefined {
  for (let index = 0; index < results.length; index++) {
    const fault = misfit(results[index]!, result, "its result");
    if (fault) return fault;
  }
  return undefined;
}
