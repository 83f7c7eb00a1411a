// Copies of what passes between an entry and an adopted client. Unlike `structuredClone` they keep classes, which a
// client tells its values apart by.
import { tagOf } from "../datum.js";
import { isClass } from "../members.js";
import { collect } from "../values.js";

type Fields = Record<PropertyKey, unknown>;

/** Whichever realm it comes from. */
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** An entity or a DTO. An instance with no fields, or with functions among them, is a library's own business. */
function isRecordLike(value: object): boolean {
  const fields = Object.values(value);
  return fields.length > 0 && fields.every((field) => typeof field !== "function");
}

/** Throws at a function, since nothing that can act is handed to a client. A class may name a table, and passes. */
export const copyArguments = <T>(args: T): T => copy(args, true, new Map()) as T;

/** Instances of classes pass through whole. */
export const copyResult = <T>(result: T): T => copy(result, false, new Map()) as T;

function copy(value: unknown, isArgument: boolean, made: Map<unknown, unknown>): unknown {
  if (typeof value === "function" && isArgument && !isClass(value)) throw new TypeError("it holds a function");
  if (typeof value !== "object" || value === null) return value;
  if (made.has(value)) return made.get(value);
  const inner = (item: unknown): unknown => copy(item, isArgument, made);
  const tag = tagOf(value);
  if (tag === "Date") return new Date(value as Date);
  if (tag === "Uint8Array" && isArgument) return Uint8Array.prototype.slice.call(value);
  if (tag === "Set" || tag === "Map") return collect(tag, Array.from(value as unknown[], inner));
  // The strings of a tagged template cannot change.
  if (tag === "Array" && "raw" in value && Object.isFrozen(value)) return value;
  if (tag !== "Array" && (tag !== "Object" || !(isPlain(value) || (isArgument && isRecordLike(value))))) return value;

  const twin = (tag === "Array" ? [] : Object.create(Object.getPrototypeOf(value) as object | null)) as Fields;
  made.set(value, twin);
  for (const key of Reflect.ownKeys(value)) {
    const property = Object.getOwnPropertyDescriptor(value, key)!;
    if (tag === "Array" && key === "length") twin.length = property.value;
    else if (!property.enumerable) Object.defineProperty(twin, key, property);
    else Object.defineProperty(twin, key, ordinary(inner((value as Fields)[key])));
  }
  return twin;
}

const ordinary = (value: unknown): PropertyDescriptor => ({
  value,
  writable: true,
  enumerable: true,
  configurable: true,
});

/**
 * For a method that updates its argument, as an ORM's `save` does. The client gets a copy, so the function that this
 * returns repeats on `original` what the client has since done to the properties of `handed`, or of its elements.
 */
export function watchUpdates(original: unknown, handed: unknown): () => void {
  const [originals, copies] = [original, handed].map((value) => [value].flat() as Fields[]);
  const before = copies!.map((each) => ({ ...each }));
  return () => {
    for (const [index, each] of copies!.entries()) {
      for (const [key, value] of Object.entries(each ?? {})) {
        // The proof takes what is set for data.
        if (typeof value === "function" || Object.is(value, before[index]![key])) continue;
        Reflect.set(originals![index]!, key, copyResult(value));
      }
    }
  };
}
