// Looks at an object's members without running any of its code.
import { types } from "node:util";
import { tagOf } from "./datum.js";

export interface Member {
  /** The object itself, or one of its prototypes. */
  level: object;
  property: PropertyDescriptor;
}

/** The members that JavaScript calls by itself. */
export const HOOKS: PropertyKey[] = [
  "then",
  "toJSON",
  "toString",
  "valueOf",
  Symbol.toPrimitive,
  Symbol.iterator,
  Symbol.asyncIterator,
];

export const above = (level: object): object | null => Object.getPrototypeOf(level) as object | null;

/** Ask this first: nothing else here may be asked of a proxy. */
export function involvesProxy(object: object): boolean {
  for (let level: object | null = object; level && level !== Object.prototype; level = above(level))
    if (types.isProxy(level)) return true;
  return false;
}

export function memberOf(object: object, key: PropertyKey): Member | undefined {
  for (let level: object | null = object; level; level = above(level)) {
    const property = Object.getOwnPropertyDescriptor(level, key);
    if (property) return { level, property };
  }
  return undefined;
}

export function inheritedAccessor(object: object, key: PropertyKey): boolean {
  const found = above(object) && memberOf(above(object)!, key);
  return !!found && !("value" in found.property) && !isPlatform(found.level);
}

export const isOwnFunction = (object: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(object, key) &&
  typeof memberOf(object, key)!.property.value === "function";

/** A spread copies symbols too, and a computed key may be one that is hidden or `inherited`. */
export function symbolWithGetter(object: object, inherited: boolean): symbol | undefined {
  const own = Object.getOwnPropertySymbols(object).find((key) => {
    const { enumerable, get } = Object.getOwnPropertyDescriptor(object, key) as { enumerable: boolean; get?: unknown };
    return (enumerable || inherited) && get;
  });
  const next = inherited ? above(object) : null;
  return own ?? (next && !isPlatform(next) ? symbolWithGetter(next, true) : undefined);
}

/** Whether it is a getter as compilers write one for a module's export, which only returns a name. */
export const isExportGetter = (get: unknown): boolean =>
  typeof get === "function" &&
  /^[\w$ ]*\(\)\s*(?:=>|\{\s*return\b)\s*[\w$]+(?:\.[\w$]+|\[[\w$]+\])?[;\s}]*$/.test(sourceOf(get));

export const sourceOf = (fn: unknown): string => Function.prototype.toString.call(fn);

/** The class whose prototype `level` is, and its name. */
export function classOf(level: object): { made: unknown; name: string } | undefined {
  const own = (holder: object, key: string): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value;
  const made = own(level, "constructor");
  if (typeof made !== "function" || types.isProxy(made) || own(made, "prototype") !== level) return undefined;
  const name = own(made, "name");
  return typeof name === "string" ? { made, name } : undefined;
}

const platformLevels = new WeakMap<object, boolean>();

/** Whether it is the prototype of one of JavaScript's classes, in whichever realm, or of one of Node's globals. */
export function isPlatform(level: object): boolean {
  if (level === Object.prototype || level === Array.prototype) return true;
  if (!platformLevels.has(level)) {
    const found = classOf(level);
    if (!found) return false;
    const isNative = /^function \w+\(\) \{ \[native code\] \}$/.test(sourceOf(found.made));
    const isGlobal =
      !Object.keys(globalThis).includes(found.name) && Reflect.get(globalThis, found.name) === found.made;
    platformLevels.set(level, isNative || isGlobal);
  }
  return platformLevels.get(level)!;
}

/** With `inherited`, also whatever else a computed key could run. */
export function keysOf(object: object, inherited: boolean): string[] {
  const keys = Object.keys(object);
  let level = inherited ? object : null;
  for (; level && !isPlatform(level); level = above(level)) {
    for (const key of Object.getOwnPropertyNames(level)) {
      const { value, enumerable } = Object.getOwnPropertyDescriptor(level, key) as {
        value?: unknown;
        enumerable: boolean;
      };
      if (!(enumerable && level === object) && typeof value !== "function") keys.push(key);
    }
  }
  return keys;
}

/** The names under which an array, a set or a map holds something besides its items and its methods. */
export function extrasOf(collection: object): string[] {
  const own = Object.getOwnPropertyNames(collection);
  const names = Array.isArray(collection) ? own.slice(own.lastIndexOf("length") + 1) : own;
  for (let level = above(collection); level && !isPlatform(level); level = above(level))
    names.push(...Object.getOwnPropertyNames(level));
  return names.filter((name) => typeof memberOf(collection, name)!.property.value !== "function");
}

/** Reading one of these reads the environment, and a write to one acts. */
export const isAmbient = (value: unknown): boolean =>
  value === process.env || value === process || value === globalThis;

/** As `tagOf`, but a tag that only the object's own code could give counts for nothing. */
export function quietTagOf(object: object): string {
  if (involvesProxy(object)) return "Object";
  const found = memberOf(object, Symbol.toStringTag);
  return found?.property.get && !isPlatform(found.level) ? "Object" : tagOf(object);
}

/** The member of its built-in class that an array, a collection or a date has replaced, if any. */
export function replacedMember(object: object): PropertyKey | undefined {
  const levels = [object];
  let builtin = above(object);
  for (; builtin && !isPlatform(builtin); builtin = above(builtin)) levels.push(builtin);
  if (!builtin) return "constructor";
  // Matching converts it.
  if (types.isRegExp(object) && typeof object.lastIndex !== "number") return "lastIndex";
  const isArray = Array.isArray(object);
  // Listing the keys of a long array would cost more than asking for each of the methods.
  const keys = levels.flatMap((level) =>
    Reflect.ownKeys(level === object && (isArray ? object.length > 16 : ArrayBuffer.isView(object)) ? builtin : level),
  );
  // Methods such as `map`, `slice` and `split` call the constructor of these.
  const hasSpecies = isArray || ArrayBuffer.isView(object) || types.isRegExp(object);
  const isSpared = (key: PropertyKey): boolean => (key === "length" ? isArray : key === "constructor" && !hasSpecies);
  return keys.find((key) => key in builtin && !isSpared(key) && levels.some((level) => Object.hasOwn(level, key)));
}
