// Shapes, and the least shape that covers two others.
//
// Sound because a join admits every value that either side does. It returns its first argument itself when that
// already covers the second, which is how a fixed point is recognised.
import type { Address, Key, ObjectShape, Part, Plain, Shape } from "./types.js";
import { idOf } from "./value.js";

const MAX_CONSTANTS = 16;

export const exactly = (alt: Plain): Part => ({ kind: "exact", alt });
export const ABSENT: Shape = [exactly({ kind: "hole" })];
export const ANY: Shape = [{ kind: "any" }];
export const STRING: Shape = [{ kind: "string" }];
export const NUMBER: Shape = [{ kind: "number", nan: true, integer: false }];
export const BOOLEAN: Shape = [{ kind: "boolean" }];
export const OBJECT_PROTOTYPE: Plain = { kind: "builtin", name: "Object.prototype" };

export const ANY_RECORD: ObjectShape = {
  kind: "record",
  origin: "any record",
  declared: true,
  props: new Map(),
  more: [...ANY, ...ABSENT],
  proto: OBJECT_PROTOTYPE,
};
export const ANY_LIST: ObjectShape = { kind: "list", origin: "any list", declared: true, element: [...ANY, ...ABSENT] };
export const instanceOf = (name: string): ObjectShape => ({
  kind: "instance",
  origin: `a ${name}`,
  declared: true,
  name,
});

/** The kinds of plain data. Sets and Maps are among the instances. */
export const EVERY_KIND: Shape = [
  ...STRING,
  ...NUMBER,
  ...BOOLEAN,
  ...[ANY_RECORD, ANY_LIST, instanceOf("")].map((shape): Part => ({ kind: "object", shape })),
  ...(["bigint", "null", "undefined"] as const).map((kind) => exactly({ kind })),
];

export const PRIMITIVE: Shape = EVERY_KIND.filter((part) => part.kind !== "object");

/** What `JSON.parse` can return. */
export const JSON_DATA: Part[] = [...STRING, { kind: "number", nan: false, integer: false }, ...BOOLEAN];
const jsonProperty: Part[] = [];
JSON_DATA.push(
  { kind: "object", shape: { ...ANY_RECORD, origin: "JSON object", more: jsonProperty } as ObjectShape },
  { kind: "object", shape: { kind: "list", origin: "JSON array", declared: true, element: JSON_DATA } },
  exactly({ kind: "null" }),
);
jsonProperty.push(...JSON_DATA, ...ABSENT);

/** Parts with one id are joined. */
export function partId(part: Part): string {
  if (part.kind === "exact") return idOf(part.alt);
  if (part.kind === "closure") return part.id;
  if (part.kind === "any") return `any ${part.region}`;
  return part.kind === "object" ? `${part.shape.origin} in ${part.region}` : part.kind;
}

/** `a` with these fields, or `a` itself if it has them already. */
function updated<T extends object>(a: T, fields: Partial<T>): T {
  return (Object.keys(fields) as (keyof T)[]).every((field) => a[field] === fields[field]) ? a : { ...a, ...fields };
}

function joinSets<T>(
  a: readonly T[] | undefined,
  b: readonly T[] | undefined,
  most = Infinity,
): readonly T[] | undefined {
  if (!a || !b) return undefined;
  const both = [...new Set([...a, ...b])];
  return both.length === a.length ? a : both.length > most ? undefined : both;
}

function joinMaps<K, V>(a: ReadonlyMap<K, V>, b: ReadonlyMap<K, V>, f: (key: K) => V): ReadonlyMap<K, V> {
  const entries = [...new Set([...a.keys(), ...b.keys()])].map((key) => [key, f(key)] as const);
  return entries.every(([key, value]) => a.get(key) === value) ? a : new Map(entries);
}

function joinObjects(a: ObjectShape, b: ObjectShape): ObjectShape {
  if (a === b || a.declared) return a;
  if (a.kind === "record" && b.kind === "record") {
    const at = (of: typeof a, key: Key): Shape =>
      of.props.get(key) ?? (typeof key === "string" ? of.more : ABSENT) ?? ABSENT;
    const more = (a.more ?? b.more) && join(a.more ?? ABSENT, b.more ?? ABSENT);
    return updated(a, { props: joinMaps(a.props, b.props, (key) => join(at(a, key), at(b, key))), more });
  }
  if (a.kind === "table" && b.kind === "table") {
    return updated(a, { key: join(a.key, b.key), value: join(a.value, b.value) });
  }
  if (a.kind !== "list" || b.kind !== "list") return a;
  if (a.items && b.items?.length === a.items.length) {
    const items = a.items.map((item, i) => join(item, b.items![i]!));
    return items.every((item, i) => item === a.items![i]) ? a : { ...a, items };
  }
  return updated(a, { items: undefined, required: undefined, element: join(anyElement(a), anyElement(b)) });
}

const anyElement = (list: ObjectShape & { kind: "list" }): Shape => (list.items ?? []).reduce(join, list.element);

function joinParts(a: Part, b: Part): Part {
  if (a.kind === "boolean" && b.kind === "boolean") return updated(a, { values: joinSets(a.values, b.values, 1) });
  if (a.kind === "string" && b.kind === "string") {
    return updated(a, { values: joinSets(a.values, b.values, Math.max(MAX_CONSTANTS, a.values?.length ?? 0)) });
  }
  if (a.kind === "number" && b.kind === "number") {
    const values = joinSets(a.values, b.values, MAX_CONSTANTS);
    return updated(a, { values, nan: a.nan || b.nan, integer: a.integer && b.integer });
  }
  if (a.kind === "object" && b.kind === "object") return updated(a, { shape: joinObjects(a.shape, b.shape) });
  if (a.kind === "promise" && b.kind === "promise") {
    return updated(a, {
      value: join(a.value, b.value),
      error: join(a.error, b.error),
      tasks: joinSets(a.tasks, b.tasks),
    });
  }
  if (a.kind !== "closure" || b.kind !== "closure") return a;
  const captured = (id: number): Address | Shape => {
    const [first, second] = [a.env.get(id)!, b.env.get(id)!];
    return typeof first === "number" || typeof second === "number" ? first : join(first, second);
  };
  return updated(a, { env: joinMaps(a.env, b.env, captured) });
}

export function join(a: Shape, b: Shape): Shape {
  if (a === b) return a;
  const parts = new Map(a.map((part) => [partId(part), part]));
  for (const part of b) {
    const other = parts.get(partId(part));
    parts.set(partId(part), other ? joinParts(other, part) : part);
  }
  const joined = [...parts.values()];
  return joined.length === a.length && joined.every((part, i) => part === a[i]) ? a : joined;
}

/** The shapes directly inside a part. */
export function innerShapes(part: Part): Shape[] {
  if (part.kind === "promise") return [part.value, part.error];
  if (part.kind === "closure") return [...part.env.values()].filter((bound) => typeof bound !== "number");
  if (part.kind !== "object") return [];
  const { shape } = part;
  if (shape.kind === "record") return [...shape.props.values(), shape.more ?? []];
  if (shape.kind === "list") return [shape.element, ...(shape.items ?? [])];
  return shape.kind === "table" ? [shape.key, shape.value] : [];
}
