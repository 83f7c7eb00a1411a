// What each way of looking into an object may run of that object's own code.
import { types } from "node:util";
import { type DataType, ERROR_MEMBERS, type Reading, WHOLES } from "./data-type.js";
import { classOf, isBuiltinData, isClass, isOwnFunction, isPlatform, memberOf } from "./members.js";
import { isScalar } from "./values.js";

export const WHOLE = {
  copied: { kind: "unknown", read: { whole: "copied" } },
  converted: { kind: "unknown", read: { whole: "converted" } },
  searched: { kind: "unknown", read: { whole: "searched" } },
} as const;

/** What an object inherits. The proof takes that for a built-in, so it notes nothing of what is done to it. */
export const INHERITED: DataType = { kind: "unknown", read: { whole: "searched", keys: "any" } };

/** Where an object is taken as text, these are asked first, as `split` asks its separator. */
const BEFORE_TEXT = ["@@split", "@@replace", "@@match", "@@matchAll", "@@search", "@@toStringTag"];
const CONVERSIONS = ["toString", "toLocaleString", "valueOf", "toJSON", "@@toPrimitive", ...BEFORE_TEXT];
const CALLED_BY = { copied: [], converted: CONVERSIONS, searched: [...CONVERSIONS, "@@iterator", "@@asyncIterator"] };
const PROTOCOLS = ["then", "@@iterator", "@@asyncIterator"];
const COPIED_HOOKS = ["then", ...CONVERSIONS];

export const keyNamed = (name: string): PropertyKey =>
  name.startsWith("@@") ? ((Reflect.get(Symbol, name.slice(2)) as symbol | undefined) ?? name) : name;

/** A whole look comes on top of what else was done to values of no known type. */
export function together(untyped: Reading, own: Reading): Reading {
  const whole = WHOLES.find((each) => each === untyped.whole || each === own.whole);
  return { ...untyped, ...own, whole };
}

/** Whether the proof took a property for the object's own and enumerable, by listing or copying those. */
export function isTakenForOwn(
  type: DataType,
  { keys, whole }: Reading,
  object: object,
  key: PropertyKey,
  isDeclared: boolean,
): boolean {
  const isError = types.isNativeError(object);
  // An effect's copy of an error has whatever its type declares.
  if (!keys) return !!whole && isDeclared && !isError;
  if (key === "constructor" || (isError && ERROR_MEMBERS.includes(key as string))) return false;
  return isDeclared || (type.kind === "object" && (keys === "any" || type.properties.some(({ name }) => name === key)));
}

/** An error's text, and its stack when that is first looked at, are made from its name and its message. */
export const mayMakeStack = (type: DataType, { whole, keys, names = [], methods = [] }: Reading): boolean =>
  !!(whole ?? keys) ||
  names.includes("stack") ||
  methods.includes("toString") ||
  (type.kind === "object" && (!!type.index || type.properties.some(({ name }) => name === "stack")));

/** Whichever of those two could run code, if it is an error or has been given a stack as one. */
export function liveHeadOf(object: object): string | undefined {
  const hasStack = Object.hasOwn(object, "stack") && !Object.prototype.propertyIsEnumerable.call(object, "stack");
  return (hasStack || object instanceof Error || types.isNativeError(object) ? ["name", "message"] : []).find(
    (name) => {
      const found = memberOf(object, name);
      return found && !isPlatform(found.level) && !("value" in found.property && isScalar(found.property.value));
    },
  );
}

/** A class only throws if it is called without `new`. */
export const mayBeRun = ({ called, constructed }: Reading, value: unknown): boolean =>
  typeof value === "function" && !!called && (!!constructed || !isClass(value));

/** The names under which the run may call a method of the object. */
export function calledOn(object: object, { methods = [], keys, whole }: Reading): string[] {
  return [
    ...methods,
    ...(methods.includes("toString") ? BEFORE_TEXT : []),
    ...(whole ? CALLED_BY[whole] : []),
    // A computed key may give its prototype, and a copy takes its own hooks along. Either may be converted or awaited.
    ...(keys
      ? COPIED_HOOKS.filter((name) => (keys === "any" ? hasFunction : isOwnFunction)(object, keyNamed(name)))
      : []),
  ];
}

/** The same for a client's result, whose conversions and collections are trusted with the client. */
export const calledOnResult = (object: object, reading: Reading): string[] =>
  isBuiltinData(object)
    ? []
    : calledOn(object, { ...reading, keys: undefined }).filter((name) => PROTOCOLS.includes(name));

function hasFunction(object: object, key: PropertyKey): boolean {
  const found = memberOf(object, key);
  return typeof found?.property.value === "function" && !isPlatform(found.level);
}

const QUIET =
  /^(?:Object|Function|Map|Set|Date|RegExp|String|Number|Boolean|BigInt|\w*(?:Array|Error|Buffer)|DataView|DOMException|URL|URLSearchParams|Headers|FormData|Blob|File)$/;

/** Whether this prototype of the platform's is of data. Other objects, such as streams and signals, hide callbacks. */
export const isQuiet = (level: object): boolean => QUIET.test(classOf(level)?.name ?? "");

/** Whether a call of the member would run something that the proof did not take into account. */
export function hasMethod(type: DataType, object: object, key: PropertyKey): boolean {
  const found = memberOf(object, key);
  if (!found || types.isMapIterator(object) || types.isSetIterator(object)) return false;
  const isFunction = typeof found.property.value === "function";
  if (!isPlatform(found.level)) return isFunction || !("value" in found.property);
  // It knows the methods of built-in data, but not on what it took for a plain object.
  const isLive = typeof object === "function" || types.isPromise(object) || key === Symbol.asyncIterator;
  const isKnown = type.kind !== "object" && !isLive;
  return (
    isFunction &&
    !isKnown &&
    key !== Symbol.hasInstance &&
    !CONVERSIONS.some((name) => keyNamed(name) === key) &&
    !(key in Object.prototype)
  );
}

/** Whether it has data under the name, other than a built-in class's. */
export function holds(object: object, name: string): boolean {
  const found = memberOf(object, keyNamed(name));
  return found?.property.value !== undefined && !isPlatform(found.level);
}
