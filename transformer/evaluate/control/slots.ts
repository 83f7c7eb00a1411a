// An object as a set of named values, so that a loop can treat every kind of object alike.
import { FALSE, type Term, ZERO } from "../../smt/term.js";
import { at, INDEX } from "../values/lists.js";
import { KEY, NAME, nameOf, ownProperty } from "../values/tables.js";
import type { HeapObject, Key, List, Value } from "../values/types.js";
import { boolean, HOLE, integer } from "../values/value.js";

export interface Slot {
  readonly name: Key;
  readonly value: Value;
  /** The variable that the value is a function of, if any. */
  readonly over?: Term;
  /** A `size` is a count; a `position` is a key's place in a table. */
  readonly role?: "size" | "position";
  /** Set on the slot that holds a list's elements. */
  readonly list?: List;
}

export const SLOTS = {
  escaped: Symbol("escaped"),
  exact: Symbol("exact"),
  value: Symbol("value"),
  length: Symbol("length"),
  elements: Symbol("elements"),
  position: Symbol("position"),
  size: Symbol("size"),
} as const;

/** The term of a value that is certainly a boolean or a number. */
function termOf([only]: Value): Term {
  return only?.alt.kind === "number" ? only.alt.real : only?.alt.kind === "boolean" ? only.alt.term : FALSE;
}

/** The object with `f`'s answer in each slot for which it has one. */
export function mapSlots(object: HeapObject, f: (slot: Slot) => Value | undefined): HeapObject {
  const value = (name: Key, current: Value, over?: Term): Value => f({ name, value: current, over }) ?? current;
  const flag = (name: Key, current: Term): Term => termOf(value(name, boolean(current)));
  const count = (name: Key, current: Term, role: Slot["role"] = "size", over?: Term): Term =>
    termOf(f({ name, value: integer(current), role, over }) ?? integer(current));
  const list = (current: List): List => {
    const length = count(SLOTS.length, current.length);
    const rest = f({ name: SLOTS.elements, value: at(current, INDEX), over: INDEX, list: current });
    if (!rest) return current;
    return { ...current, length, items: [], rest: rest.length > 0 ? rest : undefined };
  };
  const common = {
    escaped: flag(SLOTS.escaped, object.escaped),
    copy: object.copy && { ...object.copy, when: flag(SLOTS.exact, object.copy.when) },
  };
  switch (object.kind) {
    case "cell":
      return { ...object, ...common, value: value(SLOTS.value, object.value) };
    case "list":
      return { ...object, ...common, list: list(object.list) };
    case "table":
      return {
        ...object,
        ...common,
        keys: list(object.keys),
        position: count(SLOTS.position, object.position, "position", KEY),
        value: value(SLOTS.value, object.value, KEY),
        size: count(SLOTS.size, object.size),
      };
    case "record": {
      const props = new Map([...object.props].map(([key, current]) => [key, value(key, current)]));
      const more = object.more && {
        value: value(SLOTS.value, object.more.value, NAME),
        count: count(SLOTS.size, object.more.count),
      };
      return { ...object, ...common, props, more };
    }
    case "generator":
      return { ...object, ...common, started: flag(SLOTS.value, object.started) };
    case "region":
      return { ...object, ...common, added: object.added && list(object.added) };
  }
}

export function slotsOf(object: HeapObject): Map<Key, Slot> {
  const slots = new Map<Key, Slot>();
  mapSlots(object, (slot) => void slots.set(slot.name, slot));
  return slots;
}

/** `object`, with a slot for each that `other` has, and none that it has lost. Returns `object` itself if that is so. */
export function aligned(object: HeapObject, other: HeapObject): HeapObject {
  if (object.kind === "region" && other.kind === "region")
    return object.added && !other.added ? { ...object, added: undefined } : object;
  if (object.kind !== "record" || other.kind !== "record") return object;
  const added = [...other.props.keys()].filter((key) => !object.props.has(key));
  if (added.length === 0 && (object.more || !other.more) && (object.unordered || !other.unordered)) return object;
  return {
    ...object,
    props: new Map([...object.props, ...added.map((key) => [key, ownProperty(object, nameOf(key))] as const)]),
    more: object.more ?? (other.more && { value: HOLE, count: ZERO }),
    unordered: object.unordered || other.unordered || added.length > 1,
  };
}
