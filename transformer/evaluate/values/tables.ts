// Sets, Maps and the computed properties of objects, as functions from a key.
//
// Sound because each update gives the result of every later lookup exactly. A key is an integer term, which two
// values share just when a Set would take them for the same.
import { le, offset } from "../../smt/arithmetic.js";
import { any, eq, ite, not } from "../../smt/logic.js";
import { textOf } from "../../smt/strings.js";
import { substitute, substitution } from "../../smt/substitute.js";
import { constant, FALSE, type Term, TRUE, variable, ZERO } from "../../smt/term.js";
import { listOf, mergeLists, push, replace } from "./lists.js";
import type { Key, RecordObject, TableObject, Value } from "./types.js";
import { HOLE, merge, rewrite } from "./value.js";

/** The key in `TableObject.position` and `TableObject.value`. */
export const KEY = variable("key");
/** The property name in `RecordObject.more`. */
export const NAME = variable("name", "String");

const ABSENT = constant(-1);

export const emptyTable = (
  of: "Set" | "Map",
): Pick<TableObject, "kind" | "of" | "keys" | "position" | "value" | "size"> => ({
  kind: "table",
  of,
  keys: listOf([]),
  position: ABSENT,
  value: HOLE,
  size: ZERO,
});

export const hasKey = (table: TableObject, key: Term): Term => le(ZERO, substitute(table.position, KEY, key));
export const valueAt = (table: TableObject, key: Term): Value => rewrite(table.value, substitution([KEY], [key]));

/** `present` says whether the key is there already. */
export function withEntry(table: TableObject, key: Term, present: Term, keyValue: Value, value: Value): TableObject {
  const updated = { ...table, value: merge(eq(KEY, key), value, table.value) };
  if (present === TRUE) return updated;
  const pushed = push(table.keys, keyValue);
  return {
    ...updated,
    keys: present === FALSE ? pushed : mergeLists(present, table.keys, pushed),
    position: ite(present, table.position, ite(eq(KEY, key), table.keys.length, table.position)),
    size: ite(present, table.size, offset(table.size, 1)),
  };
}

/** For a key that is there. */
export const withoutEntry = (table: TableObject, key: Term): TableObject => ({
  ...table,
  keys: replace(table.keys, substitute(table.position, KEY, key), HOLE),
  position: ite(eq(KEY, key), ABSENT, table.position),
  value: merge(eq(KEY, key), HOLE, table.value),
  size: offset(table.size, -1),
});

/** A symbol, or a string that may not be known. */
export type Name = symbol | Term;

export const nameOf = (key: Key): Name => (typeof key === "string" ? constant(key) : key);
export const knownKey = (name: Name): Key | undefined => (typeof name === "symbol" ? name : textOf(name));

export const stringKeys = (record: Pick<RecordObject, "props">): string[] =>
  [...record.props.keys()].filter((key) => typeof key === "string");

/** The own property, or a hole. */
export function ownProperty(record: RecordObject, name: Name): Value {
  const key = knownKey(name);
  const listed = key === undefined ? undefined : record.props.get(key);
  if (listed || typeof name === "symbol") return listed ?? HOLE;
  const unlisted = record.more ? rewrite(record.more.value, substitution([NAME], [name])) : HOLE;
  if (key !== undefined) return unlisted;
  return stringKeys(record).reduce(
    (rest, each) => merge(eq(name, constant(each)), record.props.get(each)!, rest),
    unlisted,
  );
}

/** Writing a hole deletes. */
export function withProperty(record: RecordObject, name: Name, value: Value): RecordObject {
  const key = knownKey(name);
  const props = new Map(record.props);
  // Accessors are only ever looked for in `props`.
  const isAccessor = value.some(({ alt }) => alt.kind === "accessor");
  if (key !== undefined && (typeof key === "symbol" || props.has(key) || !record.more || isAccessor)) {
    const mayReappear = props.get(key)?.some(({ alt }) => alt.kind === "hole");
    if (value === HOLE && !record.more) props.delete(key);
    else props.set(key, value);
    return { ...record, props, unordered: record.unordered || mayReappear };
  }
  const text = name as Term;
  const hits = stringKeys(record).map((each) => {
    const hit = eq(text, constant(each));
    props.set(each, merge(hit, value, props.get(each)!));
    return hit;
  });
  const more = record.more ?? { value: HOLE, count: ZERO };
  const count = ite(not(any(hits)), offset(more.count, 1), more.count);
  return { ...record, props, more: { value: merge(eq(NAME, text), value, more.value), count } };
}
