// Between the evaluator's values and JavaScript's own, for data that is wholly known.
import type { Machine } from "../machine.js";
import { knownItems, listOf } from "../values/lists.js";
import { emptyTable, hasKey, valueAt, withEntry } from "../values/tables.js";
import type { Alt, HeapObject, TableObject, Value } from "../values/types.js";
import { HOLE, idOf, known, literal, only, type Primitive, sole } from "../values/value.js";
import { keyTerm, load, resolve } from "./memory.js";

const MAX_DEPTH = 40;
const MAX_ITEMS = 10_000;

class NotKnown extends Error {}

/** `other` may give a value to what is not data, or is not known. */
export function toNative(
  m: Machine,
  value: Value,
  other?: (value: Value) => { value: unknown } | undefined,
): { value: unknown } | undefined {
  const giveUp = (of: Value): unknown => {
    const stand = other?.(of);
    if (!stand) throw new NotKnown();
    return stand.value;
  };
  const convert = (of: Value, depth: number): unknown => {
    const resolved = of.some(({ alt }) => alt.kind === "any") ? of : resolve(m, of);
    const [alt, primitive] = [sole(resolved), known(resolved)];
    if (primitive) return primitive.value;
    if (alt?.kind === "regexp" && !alt.flags.includes("y")) return new RegExp(alt.source, alt.flags);
    if (alt?.kind !== "ref" || depth > MAX_DEPTH) return giveUp(resolved);
    return convertObject(load(m, alt), (inner) => convert(inner, depth + 1)) ?? giveUp(resolved);
  };
  const convertObject = (object: HeapObject, inner: (value: Value) => unknown): unknown => {
    if (object.kind === "list") return knownItems(object.list)?.map(inner);
    if (object.kind === "table") {
      const keys = knownItems(object.keys)?.filter((key) => key !== HOLE);
      if (object.of === "Set") return keys && new Set(keys.map(inner));
      return keys && new Map(keys.map((key) => [inner(key), inner(valueAt(object, keyTerm(m, key)))]));
    }
    if (object.kind !== "record" || object.more || idOf(object.proto) !== "builtin Object.prototype") return undefined;
    if (object.unordered && !other) return undefined;
    const props = [...object.props].filter(([, item]) => sole(item)?.kind !== "hole");
    return props.every(([key]) => typeof key === "string")
      ? Object.fromEntries(props.map(([key, item]) => [key, inner(item)]))
      : undefined;
  };
  try {
    return { value: convert(value, 0) };
  } catch (error) {
    if (error instanceof NotKnown) return undefined;
    throw error;
  }
}

export function newTable(m: Machine, of: "Set" | "Map"): Alt & { kind: "ref" } {
  return { kind: "ref", address: m.allocate(`${of} ${m.site()}`, emptyTable(of)) };
}

export function tableOf(m: Machine, of: "Set" | "Map", entries: readonly (readonly [Value, Value])[]): Value {
  const ref = newTable(m, of);
  for (const [keyValue, value] of entries) {
    const [table, term] = [m.peek(ref.address) as TableObject, keyTerm(m, keyValue)];
    m.put(ref.address, withEntry(table, term, hasKey(table, term), keyValue, value));
  }
  return only(ref);
}

/** `other` gives a value to what is not plain data. Without one, there is then no result. */
export function fromNative(m: Machine, native: unknown, other?: (native: unknown) => Value): Value | undefined {
  let items = 0;
  const convert = (item: unknown): Value => {
    if (items++ > MAX_ITEMS) throw new NotKnown();
    if (item === null || ["undefined", "boolean", "number", "string"].includes(typeof item))
      return literal(item as Primitive);
    if (Array.isArray(item) && Object.keys(item).length === item.length) return m.newList(listOf(item.map(convert)));
    if (item instanceof Set)
      return tableOf(
        m,
        "Set",
        [...item].map((key) => [convert(key), literal(true)]),
      );
    if (item instanceof Map)
      return tableOf(
        m,
        "Map",
        [...item].map(([key, inner]) => [convert(key), convert(inner)]),
      );
    if (typeof item === "object" && Object.getPrototypeOf(item) === Object.prototype) {
      return m.newRecord(Object.entries(item).map(([key, inner]) => [key, convert(inner)]));
    }
    if (!other) throw new NotKnown();
    return other(item);
  };
  try {
    return convert(native);
  } catch (error) {
    if (error instanceof NotKnown) return undefined;
    throw error;
  }
}
