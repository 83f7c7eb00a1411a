// An object after writes that are known only by the shapes of the values written.
//
// Sound because whatever is in the object afterwards was either there before or written since, and both are allowed.
import { lt, min, within } from "../../smt/arithmetic.js";
import { and, implies, ite } from "../../smt/logic.js";
import { applyNamed, type Term, ZERO } from "../../smt/term.js";
import { at, capacity, concat, listOf, tabulate } from "../values/lists.js";
import { ABSENT, join } from "../values/shapes.js";
import { KEY, NAME, nameOf, ownProperty } from "../values/tables.js";
import type { Address, HeapObject, Key, List, RecordObject, Shape, Value } from "../values/types.js";
import { HOLE, merge } from "../values/value.js";
import { inside, lengthOf, propertyHandle, unknown } from "./unknown.js";

/** The places that a write can go to, other than a property with a known name. */
export const PLACES = {
  variable: Symbol("variable"),
  /** A property whose name is not known. As a read: any or all of an object's properties. */
  anyName: Symbol("any name"),
  /** With an empty shape, elements were only removed or reordered. */
  elements: Symbol("elements"),
  keys: Symbol("keys"),
  values: Symbol("values"),
} as const;

const SPECIAL: readonly Key[] = Object.values(PLACES);

function either(current: Value, written: Shape | undefined, handle: Term, home: Address): Value {
  return written ? merge(applyNamed("kept", "Bool", [handle]), current, unknown(written, handle, home)) : current;
}

/** A list of at most `length` elements, each of which is one of those of `whole`. */
function drawnFrom(whole: List, length: Term, handle: Term, atMost = Infinity): List {
  const source = (index: Term): Term =>
    applyNamed("source in range", "Int", [inside("element", handle, index), whole.length], { law: sourceLaw });
  return tabulate(ite(lt(ZERO, whole.length), length, ZERO), (index) => at(whole, source(index)), atMost);
}

/** Drawn from the `whole` where there is one, so that the terms do not nest deeper with each `await`. */
function shrunk(list: List, handle: Term): List {
  return {
    ...drawnFrom(list.pool.whole ?? list, min(lengthOf(handle), list.length), handle, capacity(list)),
    pool: list.pool,
  };
}

function weakUpdateList(list: List, written: Shape, handle: Term, home: Address): List {
  if (written.length === 0) return shrunk(list, handle);
  return tabulate(lengthOf(handle), (index) => {
    const slot = inside("element", handle, index);
    const source = applyNamed("source", "Int", [slot]);
    const kept = and(applyNamed("kept", "Bool", [slot]), within(source, list.length));
    return merge(kept, at(list, source), unknown(written, slot, home));
  });
}

const sourceLaw = (source: Term, _slot: Term, length: Term): Term => implies(lt(ZERO, length), within(source, length));

function weakUpdateRecord(
  record: RecordObject,
  weakUpdates: ReadonlyMap<Key, Shape>,
  handle: Term,
  home: Address,
): RecordObject {
  const anyName = weakUpdates.get(PLACES.anyName);
  const keys = new Set([...record.props.keys(), ...[...weakUpdates.keys()].filter((key) => !SPECIAL.includes(key))]);
  const props = [...keys].map((key): [Key, Value] => {
    const written =
      anyName && typeof key === "string" ? join(weakUpdates.get(key) ?? [], anyName) : weakUpdates.get(key);
    return [key, either(ownProperty(record, nameOf(key)), written, propertyHandle(handle, key), home)];
  });
  const value = either(record.more?.value ?? HOLE, anyName, inside("property", handle, NAME), home);
  return {
    ...record,
    props: new Map(props),
    more: anyName ? { value, count: lengthOf(handle) } : record.more,
    unordered: true,
  };
}

/** `handle` names this version of the object. `added` are the very elements that were written, if they are known. */
export function weaklyUpdated<T extends HeapObject>(
  object: T,
  weakUpdates: ReadonlyMap<Key, Shape>,
  handle: Term,
  home: Address,
  added?: List,
): T {
  if (weakUpdates.size === 0) return object;
  switch (object.kind) {
    case "cell":
      return { ...object, value: either(object.value, weakUpdates.get(PLACES.variable), handle, home) };
    case "record": {
      const named = [...weakUpdates.keys()].some((key) => key === PLACES.anyName || !SPECIAL.includes(key));
      return named ? (weakUpdateRecord(object, weakUpdates, handle, home) as T) : object;
    }
    case "list": {
      const written = weakUpdates.get(PLACES.elements);
      if (written?.length && added)
        return { ...object, list: drawnFrom(concat(object.list, added), lengthOf(handle), handle) };
      return written ? { ...object, list: weakUpdateList(object.list, written, handle, home) } : object;
    }
    case "table": {
      const keys = weakUpdates.get(PLACES.keys);
      if (!keys) return object;
      const values = join(weakUpdates.get(PLACES.values) ?? [], ABSENT);
      return {
        ...object,
        keys: weakUpdateList(object.keys, join(keys, ABSENT), handle, home),
        position: applyNamed("position", "Int", [handle, KEY]),
        value: either(object.value, values, inside("entry", handle, KEY), home),
        size: lengthOf(inside("size", handle)),
      };
    }
    case "region": {
      const keys = new Set([...object.weakUpdates.keys(), ...weakUpdates.keys()]);
      const joined = [...keys].map(
        (key) => [key, join(object.weakUpdates.get(key) ?? [], weakUpdates.get(key) ?? [])] as const,
      );
      const more = weakUpdates.get(PLACES.elements)?.length ? added : listOf([]);
      return {
        ...object,
        weakUpdates: new Map(joined),
        added: more && object.added && concat(object.added, more),
        stamp: handle,
      };
    }
    case "generator":
      return { ...object, started: applyNamed("started", "Bool", [handle]) };
  }
}
