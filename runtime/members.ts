// Looks at an object's members without running any of its code.
import { isDeepStrictEqual, types } from "node:util";
import { tagOf } from "./datum.js";
import { descriptorOf } from "./values.js";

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
  Symbol.isConcatSpreadable,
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
    const property = descriptorOf(level, key);
    if (property) return { level, property };
  }
  return undefined;
}

/** What would be found if the object's own property were deleted, unless every object has that. */
export function inheritedOf(object: object, key: PropertyKey): PropertyDescriptor | undefined {
  const found = above(object) && memberOf(above(object)!, key);
  return found && (above(found.level) || !isPlatform(found.level)) ? found.property : undefined;
}

/** A key that `for...in` lists, though it is not the object's own. */
export const inheritedKeyOf = (object: object): string | undefined =>
  levelsOf(object)
    .slice(1)
    .flatMap((level) => Object.keys(level))[0];

/** The name of any setter that it has, or inherits from a class that is not the platform's. */
export const setterOf = (object: object): PropertyKey | undefined =>
  levelsOf(object)
    .flatMap((level) => Reflect.ownKeys(level))
    .find((key) => {
      const found = memberOf(object, key)!;
      return "set" in found.property && Reflect.get(found.property, "set") && !isEngineStack(found);
    });

const STACK = descriptorOf(new Error(), "stack") as { get?: unknown; set?: unknown } | undefined;

/** Whether it is the accessor that newer engines give an error for its stack. One of another realm looks alike. */
export function isEngineStack({ level, property }: Member): boolean {
  const isEngines = (part: "get" | "set"): boolean => {
    const [given, known] = [Reflect.get(property, part) as unknown, STACK?.[part]];
    return !!given && !!known && (level instanceof Error ? given === known : sourceOf(given) === sourceOf(known));
  };
  return isEngines("get") && isEngines("set");
}

export const isOwnFunction = (object: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(object, key) &&
  typeof memberOf(object, key)!.property.value === "function";

/** A spread copies symbols too, and a computed key may be one that is hidden or `inherited`. */
export function symbolWithGetter(object: object, inherited: boolean): symbol | undefined {
  const own = Object.getOwnPropertySymbols(object).find((key) => {
    const { enumerable, get } = descriptorOf(object, key) as { enumerable: boolean; get?: unknown };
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

/** A method may be named `class` too. */
export const isClass = (value: unknown): boolean =>
  typeof value === "function" && /^class(?:\s*\{|\s+[\w$])/.test(sourceOf(value));

/** The class whose prototype `level` is, and its name. */
export function classOf(level: object): { made: unknown; name: string } | undefined {
  const own = (holder: object, key: string): unknown => descriptorOf(holder, key)?.value;
  const made = own(level, "constructor");
  if (typeof made !== "function" || types.isProxy(made) || own(made, "prototype") !== level) return undefined;
  const name = own(made, "name");
  return typeof name === "string" ? { made, name } : undefined;
}

/** A bound function has no name here. */
const isNative = (fn: unknown): boolean => /^function [^(]+\(\) \{\s+\[native code\]\s+\}$/.test(sourceOf(fn));

/** The global classes that Node writes in JavaScript. */
const OF_NODE =
  /^(Abort|Blob|Buffer|Crypto|DOM|Event|File|FormData|Headers|Message|Request|Response|Text|URL|\w+Stream)/;

const platformLevels = new WeakMap<object, boolean>();

/** Whether it is the prototype of one of JavaScript's classes, in whichever realm, or of one of Node's globals. */
export function isPlatform(level: object): boolean {
  if (level === Object.prototype || level === Array.prototype) return true;
  if (!platformLevels.has(level)) {
    const found = classOf(level);
    if (!found) return false;
    const isGlobal = OF_NODE.test(found.name) && Reflect.get(globalThis, found.name) === found.made;
    platformLevels.set(level, isNative(found.made) || isGlobal);
  }
  return platformLevels.get(level)!;
}

/** Whether it is code that has been added to one of JavaScript's prototypes, in whichever realm. */
export function isPlanted({ level, property }: Member): boolean {
  const { value, get, set } = property as Record<string, unknown>;
  const isWritten = (part: unknown): boolean => typeof part === "function" && !isNative(part);
  return [value, get, set].some(isWritten) && !isWritten(classOf(level)?.made);
}

/** The object and its prototypes, as far as the platform's. */
export function levelsOf(object: object): object[] {
  const levels: object[] = [];
  for (let level: object | null = object; level && !isPlatform(level); level = above(level)) levels.push(level);
  return levels;
}

/** The nearest of the platform's prototypes. */
export const platformOf = (object: object): object | null => above(levelsOf(object).at(-1) ?? object);

export const isBuiltinData = (object: object): boolean =>
  Array.isArray(object) ||
  (above(object) !== Object.prototype &&
    [types.isMap, types.isSet, types.isDate, types.isRegExp, types.isArrayBufferView].some((is) => is(object)));

/** Whether it inherits from a built-in class whose methods use one another. An error's are meant to be replaced. */
export function hasBuiltinClass(object: object): boolean {
  const platform = above(object) === Object.prototype || typeof object === "function" ? null : platformOf(object);
  return !!platform && !/^Object$|Error$|Exception$/.test(classOf(platform)?.name ?? "");
}

/** Listing the names of a typed array takes as long as listing its indexes. */
const LONG = 256;

/** Whether a typed array has no enumerable property besides its elements. */
function isBare(view: Uint8Array): boolean {
  const Kind = Reflect.get(globalThis, tagOf(view)) as Uint8ArrayConstructor;
  const twin = new Kind(view.buffer as ArrayBuffer, view.byteOffset, view.length);
  return isDeepStrictEqual(view, Object.setPrototypeOf(twin, above(view)));
}

/** Its own names, without the indexes of an array. Unless it is `thorough`, a long typed array may hide some. */
export function namesOf(object: object, thorough = true): string[] {
  const isView = types.isTypedArray(object) && !replacedMember(object);
  if (isView && !thorough && object.length > LONG && isBare(object as Uint8Array)) return [];
  const names = Object.getOwnPropertyNames(object);
  return names.slice(isView ? object.length : Array.isArray(object) ? names.lastIndexOf("length") + 1 : 0);
}

/** The names of what it holds besides elements, and any numbers. With `inherited`, of all else too that is no method. */
export function keysOf(object: object, inherited: boolean, thorough = true): string[] {
  const own = above(object) === Object.prototype && !ArrayBuffer.isView(object) && Object.keys(object);
  if (own && own.length === Object.getOwnPropertyNames(object).length) return own;
  return levelsOf(object).flatMap((level) =>
    namesOf(level, thorough).filter((key) => {
      const { value, enumerable } = descriptorOf(level, key) as {
        value?: unknown;
        enumerable: boolean;
      };
      return (enumerable && level === object) || `${Number(key)}` === key || (inherited && typeof value !== "function");
    }),
  );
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

const everyKeyOf = (level: object | null): PropertyKey[] =>
  level ? [...Reflect.ownKeys(level), ...everyKeyOf(above(level))] : [];

/**
 * The member of its built-in class that an array, a collection or a date has replaced, if any. A library that
 * `mayRemake` it calls its constructor.
 */
export function replacedMember(object: object, mayRemake = false): PropertyKey | undefined {
  const levels = levelsOf(object);
  const builtin = platformOf(object);
  if (!builtin) return "constructor";
  // Matching converts it.
  if (types.isRegExp(object) && typeof object.lastIndex !== "number") return "lastIndex";
  const isArray = Array.isArray(object);
  // Listing the keys of a long array would cost more than asking for each of the methods.
  const isLong = isArray ? object.length > 16 : ArrayBuffer.isView(object);
  const keys = levels.flatMap((level) => (level === object && isLong ? everyKeyOf(builtin) : Reflect.ownKeys(level)));
  // Methods such as `map`, `slice` and `split` call the constructor of these.
  const hasSpecies =
    mayRemake ||
    isArray ||
    ArrayBuffer.isView(object) ||
    types.isRegExp(object) ||
    types.isAnyArrayBuffer(object) ||
    types.isPromise(object);
  const isSpared = (key: PropertyKey): boolean =>
    key === "length" ? isArray || types.isStringObject(object) : key === "constructor" && !hasSpecies;
  return keys.find((key) => key in builtin && !isSpared(key) && levels.some((level) => Object.hasOwn(level, key)));
}
