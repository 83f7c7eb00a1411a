// The names that JavaScript's built-in objects have. Having a name is not the same as being modelled: calling a
// member that the tables in ../builtins do not list is unsupported.
import type { Key } from "../values/types.js";

const namesOn = (...prototypes: object[]): Key[] => prototypes.flatMap((prototype) => Reflect.ownKeys(prototype));

export const ERROR_CLASSES = [
  "Error",
  "TypeError",
  "RangeError",
  "SyntaxError",
  "ReferenceError",
  "URIError",
  "EvalError",
  "AggregateError",
];

/** The prototypes of the built-in classes that are followed no further than their names. */
export const INSTANCE_PROTOTYPES: Record<string, object> = {
  Date: Date.prototype,
  RegExp: RegExp.prototype,
  Error: Error.prototype,
  URL: URL.prototype,
  URLSearchParams: URLSearchParams.prototype,
  TextEncoder: TextEncoder.prototype,
  TextDecoder: TextDecoder.prototype,
  Uint8Array: Object.getPrototypeOf(Uint8Array.prototype) as object,
};

// Members that are newer than the oldest supported Node, so that a verdict does not depend on the one that builds.
const NEWER: Record<string, Key[]> = {
  Set: ["union", "intersection", "difference", "symmetricDifference", "isSubsetOf", "isSupersetOf", "isDisjointFrom"],
  Map: ["getOrInsert", "getOrInsertComputed"],
};

const CLASSES: Record<string, { prototype: object }> = {
  ...{ Object, Function, Array, String, Number, Boolean, BigInt, Symbol, Set, Map, Promise, RegExp },
};

const MEMBERS = new Map(
  Object.entries(CLASSES).map(([name, { prototype }]) => [
    name,
    new Set([...namesOn(prototype), ...(NEWER[name] ?? [])]),
  ]),
);

export const OBJECT_MEMBERS = [...MEMBERS.get("Object")!] as string[];
export const isMemberOf = (owner: string, key: Key): boolean => MEMBERS.get(owner)?.has(key) ?? false;

const isMethod = (prototype: object, key: Key): boolean =>
  key !== "constructor" && typeof Object.getOwnPropertyDescriptor(prototype, key)?.value === "function";

/** Whether the prototype has it as a getter or a constant, as a symbol's `description` is. */
export const isDataMember = (owner: string, key: Key): boolean =>
  isMemberOf(owner, key) && !NEWER[owner]?.includes(key) && !isMethod(CLASSES[owner]!.prototype, key);

const INTL_METHODS = [
  "format",
  "formatToParts",
  "formatRange",
  "resolvedOptions",
  "compare",
  "select",
  "of",
  "segment",
];

const HEADERS_METHODS = "get has set append delete getSetCookie forEach keys values entries toString".split(" ");

/** Whether an instance of the class, or of any that plain data may hold, has this method. */
export function isInstanceMethod(className: string, key: Key): boolean {
  if (className === "Intl") return INTL_METHODS.includes(key as string);
  if (className === "Headers") return HEADERS_METHODS.includes(key as string);
  if (className === "Hash") return key === "update" || key === "digest";
  const own = INSTANCE_PROTOTYPES[className];
  const prototypes = own
    ? [own]
    : [...Object.values(INSTANCE_PROTOTYPES), Set.prototype, Map.prototype, Buffer.prototype as object];
  return [...prototypes, Object.prototype].some((prototype) => isMethod(prototype, key));
}

/** Objects that only group functions. */
export const NAMESPACES = ["Math", "JSON", "Reflect", "Intl", "console", "crypto", "performance"];

/** Whether any built-in has a method of this name. */
export const isBuiltinMethod = (key: Key): boolean =>
  [...MEMBERS.values()].some((members) => members.has(key)) || isInstanceMethod("", key);

/** What can be found on `Object`, on a function or on `Object.prototype`. */
export const isInheritedMember = (key: Key): boolean => key in Object || key === "groupBy";

/** The method that each collection also has as its `Symbol.iterator`. */
const ITERATORS: Record<string, string> = { Array: "values", Set: "values", Map: "entries" };

export function memberName(owner: string, key: Key): string {
  if (key === Symbol.iterator && ITERATORS[owner]) return memberName(owner, ITERATORS[owner]);
  return `${owner}.prototype.${typeof key === "symbol" ? `[${key.description}]` : key}`;
}
