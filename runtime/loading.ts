// Holds a run to what its proof took for granted of modules: that what it reads was set in time, and that no other
// package has changed it since. The compiler marks the moments and the values (transformer/lower/modules).
import { AsyncLocalStorage } from "node:async_hooks";
import { types } from "node:util";
import { SuretyError } from "./error.js";
import type { Label } from "./mark-format.js";
import { above, classOf, HOOKS, isClass, isPlatform } from "./members.js";
import type { Order, Receipt } from "./receipt.js";
import { registry } from "./registry.js";
import { descriptorOf, isScalar, show } from "./values.js";

/** Every object that could be reached from a value, with what that held. */
type Contents = Map<object, unknown[]>;

interface Loading {
  moments: Map<string, number>;
  kept: Map<string, { read(): unknown; value: unknown; contents: Contents }>;
  /** For each initialiser of a field or a factory's variable, the objects that it has made. */
  firsts: Map<string, WeakMap<object, Contents>>;
}

const { moments, kept, firsts } = ((registry as { loading?: Loading }).loading ??= {
  moments: new Map(),
  kept: new Map(),
  firsts: new Map(),
} as Loading);

/** Only the first time counts. */
export function noteMoment(id: string): void {
  if (!moments.has(id)) moments.set(id, moments.size);
}

function snapshot(value: unknown, reach: Label["reach"]): Contents {
  const contents: Contents = new Map();
  const pending = [value];
  for (const part of pending) {
    if (isScalar(part) || contents.has(part as object) || !isWatched(part as object, reach, value)) continue;
    contents.set(part as object, contentsOf(part as object));
    for (const inner of contents.get(part as object)!.slice(1)) pending.push(inner);
  }
  return contents;
}

export function keep(target: unknown, { id, readers, reach }: Label): void {
  const read = readers?.value ?? (() => target);
  const value = read();
  kept.set(id, { read, value, contents: snapshot(value, reach) });
}

export function keepFirst(value: object, { id, reach }: Label): void {
  if (!firsts.has(id)) firsts.set(id, new WeakMap());
  if (Object(value) === value && !firsts.get(id)!.has(value)) firsts.get(id)!.set(value, snapshot(value, reach));
}

/** Whether the initialiser `id` made it, and it is as it was then. */
export function isFirst(value: unknown, id: string): boolean {
  const contents = firsts.get(id)?.get(value as object);
  return contents !== undefined && !differs(contents);
}

const PLAIN: unknown[] = [null, ...[Object, Array, Map, Set, Date, URL, RegExp].map(({ prototype }) => prototype)];

/** Such as a promise or a formatter. All that can be seen to change of one is which members it overrides. */
function isOfPlatform(object: object): boolean {
  const prototype = above(object);
  if (PLAIN.includes(prototype) || types.isNativeError(object) || ArrayBuffer.isView(object)) return false;
  return prototype === AsyncLocalStorage.prototype || (!types.isProxy(prototype) && isPlatform(prototype!));
}

/** A library's objects change by themselves, as when one fills a cache. */
function isWatched(object: object, reach: Label["reach"], root: unknown): boolean {
  if (reach === undefined || types.isProxy(object)) return false;
  if (reach === "members") return object === root || object === (root as { prototype: unknown }).prototype;
  if (reach === "functions" && (typeof object === "function" || classOf(object))) return true;
  if (typeof object === "function") return false;
  return reach === "instances" || PLAIN.includes(above(object)) || isOfPlatform(object);
}

/** Whether a class's member of this name may be called though the class does not declare it. */
const isImplicit = (key: PropertyKey): boolean => key in Function.prototype || HOOKS.includes(key);

/** Its prototype, and then all that it holds. It runs no getter. A class's fields are watched one by one. */
function contentsOf(object: object): unknown[] {
  const found: unknown[] = [Object.getPrototypeOf(object)];
  if (typeof object !== "function" && isOfPlatform(object))
    return [...found, ...Reflect.ownKeys(object).filter((key) => key in above(object)!)];
  const isOfClass = isClass(object);
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, set, enumerable } = descriptorOf(object, key)!;
    const isField = isOfClass && (enumerable || typeof key === "symbol") && !isImplicit(key);
    const isPosition = key === "lastIndex" && types.isRegExp(object) && typeof value === "number";
    if (!isField && !isPosition) found.push(key, get ?? set ?? value);
  }
  if (types.isMap(object) || types.isSet(object)) object.forEach((value, key) => found.push(key, value));
  if (types.isDate(object) || object instanceof URL) found.push(object.toJSON());
  return found;
}

function differs(contents: Contents): boolean {
  for (const [object, before] of contents) {
    const now = contentsOf(object);
    if (now.length !== before.length || now.some((part, index) => !Object.is(part, before[index]))) return true;
  }
  return false;
}

function hasChanged(id: string): boolean {
  const found = kept.get(id);
  return !!found && (!Object.is(found.read(), found.value) || differs(found.contents));
}

/** Whether the object is a part of an export that the proof relied on. */
export const isUnchanging = ({ unchanged = [] }: Receipt, object: object): boolean =>
  unchanged.some((id) => kept.get(id)?.contents.has(object));

function isInOrder({ set, before, once }: Order): boolean {
  const setAt = moments.get(set) ?? Infinity;
  if (before !== undefined) return !moments.has(before) || setAt < moments.get(before)!;
  return setAt < Infinity || (once !== undefined && !moments.has(once));
}

/** A write such as `table[a][b] = value`, anywhere in the process, may have given every object a property. */
function pollution(): string | undefined {
  for (const key in Object.prototype) return key;
  return undefined;
}

/** Throws if a run cannot open. */
export function checkLoading({ entry, order, unchanged }: Receipt): void {
  const inherited = pollution();
  if (inherited !== undefined) {
    const why = `Object.prototype has been given ${show(inherited)}, which its proof took no object to inherit`;
    throw new SuretyError("argument", `${entry.name} cannot run: ${why}. Look for a write by way of "__proto__".`);
  }
  const late = order?.find((each) => !isInOrder(each));
  const changed = unchanged?.find(hasChanged);
  if (!late && !changed) return;
  const why = !late
    ? `code that the proof did not see has changed ${changed}. Pass another value as an argument`
    : late.before
      ? `${late.name} was read before it was set, in ${late.before.split("#")[0]}. Set it earlier, outside any import cycle`
      : `it was called before ${late.name} was set. Call it once its modules have loaded`;
  throw new SuretyError("argument", `${entry.name} cannot run: ${why}.`);
}
