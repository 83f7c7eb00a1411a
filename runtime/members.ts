// Looks at an object's members without running any of its code.
import { Stream } from "node:stream";
import { types } from "node:util";

export interface Member {
  /** The object itself, or one of its prototypes. */
  level: object;
  property: PropertyDescriptor;
}

const above = (level: object): object | null => Object.getPrototypeOf(level) as object | null;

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

/** A spread copies symbols too. */
export function symbolWithGetter(object: object): symbol | undefined {
  return Object.getOwnPropertySymbols(object).find((key) => {
    const { enumerable, get } = Object.getOwnPropertyDescriptor(object, key) as { enumerable: boolean; get?: unknown };
    return enumerable && get;
  });
}

const platformLevels = new WeakMap<object, boolean>();

/** Whether it is the prototype of one of JavaScript's classes, in whichever realm, or of one of Node's globals. */
export function isPlatform(level: object): boolean {
  if (level === Object.prototype || level === Array.prototype) return true;
  const made: unknown = Object.getOwnPropertyDescriptor(level, "constructor")?.value;
  if (typeof made !== "function" || made.prototype !== level) return false;
  if (!platformLevels.has(level)) {
    const isNative = /^function \w+\(\) \{ \[native code\] \}$/.test(Function.prototype.toString.call(made));
    const isGlobal = !Object.keys(globalThis).includes(made.name) && Reflect.get(globalThis, made.name) === made;
    platformLevels.set(level, isNative || isGlobal);
  }
  return platformLevels.get(level)!;
}

/** Node's requests, responses and sockets, whatever type they are given. Frameworks add getters to them. */
export const isStream = (object: object): boolean => object instanceof Stream;

/** The member of its built-in class that an array, a collection or a date has replaced, if any. */
export function replacedMember(object: object): PropertyKey | undefined {
  const levels = [object];
  let builtin = above(object);
  for (; builtin && !isPlatform(builtin); builtin = above(builtin)) levels.push(builtin);
  if (!builtin) return "constructor";
  const isArray = Array.isArray(object);
  // Listing the keys of a long array would cost more than asking for each of the methods.
  const keys = levels.flatMap((level) =>
    Reflect.ownKeys(level === object && (isArray ? object.length > 16 : ArrayBuffer.isView(object)) ? builtin : level),
  );
  // An array's `map` and `filter` call its constructor.
  const isSpared = (key: PropertyKey): boolean => key === (isArray ? "length" : "constructor");
  return keys.find((key) => key in builtin && !isSpared(key) && levels.some((level) => Object.hasOwn(level, key)));
}
