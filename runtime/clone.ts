// The copy of a value that crosses an effect. It is `structuredClone`, but for what that would change in silence: a
// Buffer stays one, and an error keeps its name and fields. What it would turn into `{}` is kept whole or refused.
import { types } from "node:util";
import { isPlatform, memberOf, quietTagOf } from "./members.js";
import { isScalar } from "./values.js";

type Fields = Record<string, unknown>;

/** Throws if the value is not plain data. */
export function clone<T>(value: T): T {
  return isScalar(value) ? value : (copy(value, new Map()) as T);
}

export const isError = (value: unknown): value is Error =>
  types.isNativeError(value) || (!isScalar(value) && quietTagOf(value as object) === "DOMException");

function copy(value: unknown, made: Map<unknown, unknown>): unknown {
  if (isScalar(value)) return value;
  if (typeof value !== "object" || types.isProxy(value)) throw new TypeError("It holds a function, symbol or proxy.");
  if (made.has(value)) return made.get(value);
  const twin = shell(value!);
  made.set(value, twin);
  const fields = value as Fields;
  if (types.isMap(twin)) {
    for (const [key, item] of [...Map.prototype.entries.call(value)]) twin.set(copy(key, made), copy(item, made));
  } else if (types.isSet(twin)) {
    for (const item of [...Set.prototype.values.call(value)]) twin.add(copy(item, made));
  } else if (isError(value)) {
    copyError(fields, twin as Fields, made);
  } else if (Array.isArray(twin) || Object.getPrototypeOf(twin) === Object.prototype) {
    for (const key of Object.keys(fields)) put(twin as Fields, key, copy(fields[key], made));
  }
  return twin;
}

/** A copy of all but the values that an object holds. */
function shell(value: object): object {
  if (Array.isArray(value)) return new Array(value.length);
  if (types.isMap(value)) return new Map();
  if (types.isSet(value)) return new Set();
  if (isError(value))
    return new (
      [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError].find(
        (kind) => kind.name === value.name,
      ) ?? Error
    )();
  // Only the view's own bytes. Around a small Buffer lie those of other code.
  if (Buffer.isBuffer(value)) return Buffer.alloc(value.length, value.length > 0 ? value : 0);
  if (types.isTypedArray(value)) return structuredClone(Uint8Array.prototype.slice.call(value));
  // `structuredClone` would make it in Node's own realm, which under Jest is not the program's.
  if (types.isDate(value)) return new Date(Date.prototype.getTime.call(value));
  if (types.isRegExp(value)) return Object.assign(new RegExp(value), { lastIndex: +value.lastIndex });
  if (value instanceof URL) return new URL(value.href);
  if (value instanceof URLSearchParams) return new URLSearchParams(value);
  const tag = quietTagOf(value);
  if (tag === "Object") return {};
  const twin = structuredClone(value);
  if (quietTagOf(twin) !== "Object") return twin;
  if (Object.keys(twin).length === 0) throw new TypeError(`A copy of a ${tag} would be empty.`);
  return {};
}

/** A field that is not data, such as the socket in a client's error, is left out. */
function copyError(error: Fields, twin: Fields, made: Map<unknown, unknown>): void {
  // No proof has read a getter of its class for `code`.
  const code = memberOf(error, "code");
  const inherited = code && ("value" in code.property || isPlatform(code.level)) ? ["code"] : [];
  for (const key of new Set(["name", "message", "stack", ...inherited, ...Object.getOwnPropertyNames(error)])) {
    const before = made.size;
    try {
      const value = copy(error[key], made);
      const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
      if (enumerable || value !== twin[key])
        Object.defineProperty(twin, key, { value, enumerable, writable: true, configurable: true });
    } catch {
      for (const unfinished of [...made.keys()].slice(before)) made.delete(unfinished);
    }
  }
}

function put(target: Fields, key: string, value: unknown): void {
  // Assigning to an inherited name, such as `__proto__`, would not make a property.
  if (key in target)
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  else target[key] = value;
}
