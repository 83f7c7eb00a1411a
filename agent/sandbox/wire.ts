// Plain data as JSON, for both sides of the sandbox. It extends `Datum` by errors and bytes, and keeps the order of
// keys. Decoding makes nothing but these few kinds of value, so the text may come from anyone.
import { tagOf, toDatum, type Datum } from "../../runtime/datum.js";

/** The sandbox has no Buffer. There one is its bytes, without the `toString` that would list them as numbers. */
class SandboxBuffer extends Uint8Array {
  override toString(): never {
    throw new TypeError("In the sandbox a Buffer is only its bytes, and cannot make text. Have the layer give text.");
  }
}
const NodeBuffer = typeof Buffer === "function" ? Buffer : SandboxBuffer;

export function encode(value: unknown, parents: unknown[] = []): Datum {
  if (typeof value === "function" || typeof value === "symbol") throw new TypeError(`A ${typeof value} is not data.`);
  if (typeof value !== "object" || value === null) return toDatum(value);
  if (parents.includes(value)) throw new TypeError("A cyclic value cannot enter or leave the sandbox.");
  const path = [...parents, value];
  const each = (items: unknown): Datum[] => Array.from(items as unknown[], (item) => encode(item, path));
  const tag = tagOf(value);
  switch (tag) {
    case "Array":
      return each(value);
    case "Object":
      return { $: "object", entries: each(Object.entries(value)) };
    case "Map":
      return { $: tag, entries: each(value) };
    case "Set":
      return { $: tag, items: each(value) };
    case "Uint8Array":
      return { $: value instanceof NodeBuffer ? "Buffer" : tag, items: each(value) };
    case "Date":
    case "RegExp":
      return toDatum(value);
    case "Error":
    case "DOMException": {
      const { name, message, code } = value as Error & { code?: unknown };
      return { $: "Error", items: each([String(name), String(message), typeof code === "string" ? code : undefined]) };
    }
    default:
      throw new TypeError(`A ${tag} cannot enter or leave the sandbox.`);
  }
}

const CONSTANTS = new Map<unknown, unknown>([
  ["undefined", undefined],
  ["-0", -0],
  ...[NaN, Infinity, -Infinity].map((number) => [String(number), number] as const),
]);

/** `effectNamed` is for the arguments of contracts, which may be effects. */
export function decode(datum: unknown, effectNamed?: (name: string) => unknown): unknown {
  if (typeof datum !== "object" || datum === null) return datum;
  const inner = (item: unknown): unknown => decode(item, effectNamed);
  if (Array.isArray(datum)) return datum.map(inner);
  const each = (items: unknown): never[] => (items as unknown[]).map(inner) as never[];
  const { $, items, entries, digits, time, source, flags, name } = datum as Record<string, unknown>;
  if (CONSTANTS.has($)) return CONSTANTS.get($);
  if ($ === "effect" && effectNamed) return effectNamed(String(name));
  switch ($) {
    case undefined:
    case "object":
      return Object.fromEntries(each($ ? entries : Object.entries(datum)));
    case "Map":
      return new Map(each(entries));
    case "Set":
      return new Set(each(items));
    case "Uint8Array":
      return Uint8Array.from(each(items));
    case "Buffer":
      return (NodeBuffer as { from(bytes: number[]): Uint8Array }).from(each(items));
    case "bigint":
      return BigInt(String(digits));
    case "Date":
      return new Date(inner(time) as number);
    case "RegExp":
      return new RegExp(String(source), String(flags));
    case "Error": {
      const [name, message, code] = each(items) as (string | undefined)[];
      return Object.assign(new Error(message), { name }, code === undefined ? {} : { code });
    }
    default:
      throw new TypeError("This is not plain data.");
  }
}
