// Values as JSON, for both sides of the sandbox. What arrives is the copy that runtime/clone.ts would make, with its
// shared references, cycles and holes. Decoding makes nothing but data, in proportion to the text, so the text may come
// from anyone. A `Datum` is such JSON too.
import { tagOf, toDatum, type Datum } from "../../runtime/datum.js";

export type Tagged = Record<string, Datum>;
type Fields = Record<string, unknown>;

/** Is asked first about each object, function and symbol. */
export type Encoder = (value: unknown, inner: (part: unknown) => Datum) => Tagged | undefined;
/** Makes what an `Encoder` stood in for. It gives that to `keep` before it decodes any part of it. */
export type Decoder = (node: Tagged, inner: (part: unknown) => unknown, keep: <T>(made: T) => T) => unknown;

/** The sandbox has no such global, but an effect may give one. globals.ts adds its methods. */
export const Bytes = typeof Buffer === "function" ? Buffer : class Buffer extends Uint8Array {};

const ERRORS = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];
const VIEWS = /^(?:(?:Big)?(?:Int|Uint|Float)(?:8|8Clamped|16|32|64)Array|DataView|ArrayBuffer)$/;
const KINDS = /^(?:Array|Map|Set|Date|RegExp|Error|DOMException|Number|String|Boolean|BigInt)$/;
const CHUNK = 8192;

/** Whether an object has state, besides its properties, that crosses with it. */
export const isBuiltInData = (value: unknown): boolean => KINDS.test(tagOf(value)) || VIEWS.test(tagOf(value));

function isData(value: unknown): boolean {
  if (typeof value !== "object") return false;
  return tagOf(value) === "Object" || isBuiltInData(value) || Object.keys(value!).length > 0;
}

/** For a value of which some parts may not be able to cross. The other side decides what stands for them. */
export const orAbsent: Encoder = (value) => (isData(value) ? undefined : { $: "absent", name: tagOf(value) });

export function encode(root: unknown, special?: Encoder): Datum {
  /** Objects, functions and symbols are numbered in the order in which they are met. */
  const ids = new Map<unknown, number>();
  let errorsAround = 0;
  const each = (items: unknown): Datum[] => Array.from(items as unknown[], inner);
  const entries = (value: object, keys = Object.keys(value)): Datum[] =>
    keys.flatMap((key) => [key, inner((value as Fields)[key])]);

  function inner(value: unknown): Datum {
    const isObject = typeof value === "object" && value !== null;
    if (!isObject && typeof value !== "function" && typeof value !== "symbol") return toDatum(value);
    if (ids.has(value)) return { $: "again", id: ids.get(value)! };
    ids.set(value, ids.size);
    const made = special?.(value, inner);
    if (made && !(made.$ === "absent" && errorsAround > 0)) return made;
    if (!isData(value)) throw new TypeError(`A ${isObject ? tagOf(value) : typeof value} is not plain data.`);
    return object(value as object, tagOf(value));
  }

  function object(value: object, tag: string): Datum {
    if (Array.isArray(value)) {
      const items = Array.from(value.keys(), (index) => (index in value ? inner(value[index]) : { $: "hole" }));
      const named = Object.keys(value).slice(value.reduce((count: number) => count + 1, 0));
      return named.length === 0 ? items : { $: "Array", items, entries: entries(value, named) };
    }
    if (VIEWS.test(tag)) return { $: "bytes", kind: value instanceof Bytes ? "Buffer" : tag, text: textOf(value) };
    switch (tag) {
      case "Map":
        return { $: tag, entries: each(value) };
      case "Set":
        return { $: tag, items: each(value) };
      case "Date":
        return { $: tag, time: toDatum(Date.prototype.getTime.call(value)) };
      case "RegExp":
        return { ...(toDatum(value) as Tagged), lastIndex: toDatum(+(value as RegExp).lastIndex) };
      case "Error":
      case "DOMException":
        return { $: "Error", kind: ERRORS.findIndex((kind) => value instanceof kind), fields: fieldsOf(value) };
      default:
        if (KINDS.test(tag)) return { $: "boxed", value: toDatum(value.valueOf()) };
        return { $: "fields", entries: entries(value) };
    }
  }

  /** A field of an error that is not data is left out. So is the stack, which is of the other side. */
  function fieldsOf(error: object): Datum[] {
    return [...new Set(["name", "message", "code", ...Object.getOwnPropertyNames(error)])].flatMap((key) => {
      const before = ids.size;
      errorsAround++;
      try {
        if (key === "stack" || !(key in error)) return [];
        return [[key, inner((error as Fields)[key]), Object.prototype.propertyIsEnumerable.call(error, key)]];
      } catch {
        for (const [unfinished, id] of ids) if (id >= before) ids.delete(unfinished);
        return [];
      } finally {
        errorsAround--;
      }
    });
  }
  return inner(root);
}

/** A character for each byte. */
function textOf(value: object): string {
  const { buffer = value, byteOffset = 0, byteLength } = value as Partial<Uint8Array>;
  const bytes = new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += CHUNK)
    chunks.push(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK)) as string);
  return chunks.join("");
}

function bytesOf(kind: string, text: string): unknown {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  if (kind === "Buffer") return Object.setPrototypeOf(bytes, Bytes.prototype);
  if (!VIEWS.test(kind)) throw new TypeError("This is not plain data.");
  return kind === "ArrayBuffer" ? bytes.buffer : Reflect.construct(Reflect.get(globalThis, kind), [bytes.buffer]);
}

const CONSTANTS = new Map<unknown, unknown>([
  ["undefined", undefined],
  ["-0", -0],
  ...[NaN, Infinity, -Infinity].map((number) => [String(number), number] as const),
]);

/** Assigning to an inherited name, such as `__proto__`, would not make a property. */
export function define(target: object, key: PropertyKey, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

export function decode(root: unknown, special?: Decoder): unknown {
  const objects: unknown[] = [];
  const keep = <T>(made: T): T => (objects.push(made), made);
  const list = (items: unknown): Datum[] => (Array.isArray(items) ? (items as Datum[]) : []);

  const number = (datum?: Datum): number => Number(CONSTANTS.get((datum as Tagged | undefined)?.$) ?? datum);

  function filled<T extends object>(target: T, entries: Datum[]): T {
    for (let at = 0; at < entries.length; at += 2) {
      const [key, value] = [String(entries[at]), inner(entries[at + 1])];
      if (key in target) define(target, key, value);
      else (target as Fields)[key] = value;
    }
    return target;
  }

  function array(items: Datum[]): unknown[] {
    const made = keep(new Array<unknown>(items.length));
    items.forEach((item, index) => (item as Tagged | null)?.$ !== "hole" && (made[index] = inner(item)));
    return made;
  }

  function inner(datum: unknown): unknown {
    if (typeof datum !== "object" || datum === null) return datum;
    if (Array.isArray(datum)) return array(datum as Datum[]);
    const node = datum as Tagged;
    if (CONSTANTS.has(node.$)) return CONSTANTS.get(node.$);
    switch (node.$) {
      case "again":
        return objects[Number(node.id)];
      case "bigint":
        return BigInt(String(node.digits));
      case "Array":
        return filled(array(list(node.items)), list(node.entries));
      case "fields":
        return filled(keep({}), list(node.entries));
      case undefined:
      case "object":
        return filled(keep({}), (node.$ ? list(node.entries) : Object.entries(node)).flatMap(list));
      case "Map":
        return list(node.entries).reduce((map, entry) => map.set(...(inner(entry) as [0, 0])), keep(new Map()));
      case "Set":
        return list(node.items).reduce((set, item) => set.add(inner(item)), keep(new Set()));
      case "bytes":
        return keep(bytesOf(String(node.kind), String(node.text)));
      case "boxed":
        return keep(Object(inner(node.value)));
      case "Date":
        return keep(new Date(number(node.time)));
      case "RegExp": {
        const lastIndex = number(node.lastIndex ?? 0);
        return keep(Object.assign(new RegExp(String(node.source), String(node.flags)), { lastIndex }));
      }
      case "Error": {
        const error = keep(new (ERRORS[Number(node.kind)] ?? Error)());
        for (const [key, field, enumerable] of list(node.fields).map(list)) {
          const value = inner(field);
          if (enumerable || value !== Reflect.get(error, String(key))) define(error, String(key), value, !!enumerable);
        }
        return error;
      }
    }
    const made = special?.(node, inner, keep);
    if (made === undefined) throw new TypeError("This is not plain data.");
    return made;
  }
  return inner(root);
}
