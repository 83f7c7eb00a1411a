// The names that JavaScript's built-in objects have. Having a name is not the same as being modelled: calling a
// member that has no model is unsupported.
import { newerMembers, rowOf } from "../../models/builtins.js";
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

export const isNewer = (holder: string, key: Key): boolean => rowOf(`${holder}.${String(key)}`).newer ?? false;

const CLASSES: Record<string, { prototype: object }> = {
  ...{ Object, Function, Array, String, Number, Boolean, BigInt, Symbol, Set, Map, Promise, RegExp },
};

const MEMBERS = new Map(
  Object.entries(CLASSES).map(([name, { prototype }]) => [
    name,
    new Set([...namesOn(prototype), ...newerMembers(`${name}.prototype`)]),
  ]),
);

export const OBJECT_MEMBERS = [...MEMBERS.get("Object")!] as string[];
export const isMemberOf = (owner: string, key: Key): boolean => MEMBERS.get(owner)?.has(key) ?? false;

const isMethod = (prototype: object, key: Key): boolean =>
  key !== "constructor" && typeof Object.getOwnPropertyDescriptor(prototype, key)?.value === "function";

/** Whether the prototype has it as a getter or a constant, as a symbol's `description` is. */
export const isDataMember = (owner: string, key: Key): boolean =>
  isMemberOf(owner, key) && !isNewer(`${owner}.prototype`, key) && !isMethod(CLASSES[owner]!.prototype, key);

/** Objects that only group functions. */
const NAMESPACES = ["Math", "JSON", "Reflect", "Intl", "console", "crypto", "performance"];

/** Whether the built-in of this name can be called. The others are namespaces and prototypes. */
export const isFunctionName = (name: string): boolean =>
  !NAMESPACES.includes(name) && !/\.(?:prototype|posix)$|^node:(?!assert$)[^.]*$/.test(name);

export const isMemberOfAny = (key: Key): boolean => [...MEMBERS.values()].some((members) => members.has(key));

/** What can be found on `Object`, on a function or on `Object.prototype`. */
export const isInheritedMember = (key: Key): boolean => key in Object || isNewer("Object", key);

/** The method that each collection also has as its `Symbol.iterator`. */
const ITERATORS: Record<string, string> = { Array: "values", Set: "values", Map: "entries" };

export function memberName(owner: string, key: Key): string {
  if (key === Symbol.iterator && ITERATORS[owner]) return memberName(owner, ITERATORS[owner]);
  return `${owner}.prototype.${typeof key === "symbol" ? `[${key.description}]` : key}`;
}
