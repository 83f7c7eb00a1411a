// Listing and copying an object's properties.
//
// Sound because a known object is listed exactly, and of any other the list is an unknown that is only said to hold
// each of its keys once.
import { add, le, within } from "../../smt/arithmetic.js";
import { all, and, eq, forall, implies, not } from "../../smt/logic.js";
import { substitute } from "../../smt/substitute.js";
import { applyNamed, constant, define, FALSE, fresh, type Term, TRUE, variable, ZERO } from "../../smt/term.js";
import { modelOf } from "../builtins/models.js";
import { callUnread } from "../data/escape.js";
import { cases, load, store } from "../data/memory.js";
import { LOOKS } from "../data/reads.js";
import { lengthOf, view } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { noteLook, noteWhole } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { INDEX, listOf, MAX_LENGTH, mergeLists, push, select, tabulate } from "../values/lists.js";
import { ANY_RECORD } from "../values/shapes.js";
import { NAME, nameOf, ownProperty, stringKeys } from "../values/tables.js";
import type { Alt, Data, Key, List, Plain, RecordObject, Ref, Value } from "../values/types.js";
import { fillHole, HOLE, isHole, literal, merge, only, string } from "../values/value.js";
import { numberToText } from "./convert.js";
import { isPrivate, REPLACED_PROTOTYPE } from "./keys.js";
import { evaluateProperty } from "./read.js";

/** The same elements, in an order that is not known. */
export function shuffled(m: Machine, list: List): List {
  if (list.length.high <= 1) return list;
  const source = fresh("source", "Int", [...m.scope, INDEX]);
  const inverse = eq(applyNamed("index from source", "Int", [m.handle(), source]), INDEX);
  define(source, implies(within(INDEX, list.length), and(within(source, list.length), inverse)));
  return select(list, list.length, (index) => substitute(source, INDEX, index));
}

/** The own property if it is enumerable, and otherwise a hole. */
function enumerable(m: Machine, record: RecordObject, key: Key): Value {
  if (isPrivate(key)) return HOLE;
  const own = ownProperty(record, nameOf(key));
  return record.hidden?.includes(key) ? merge(m.coin(), own, HOLE) : own;
}

/** The function from a key to its place in a list of keys. */
export const POSITION = "position";

function unknownKeys(m: Machine, record: RecordObject): List {
  const listed = stringKeys(record).filter((key) => !record.hidden?.includes(key));
  const has = (name: Term): Term => not(isHole(ownProperty(record, name)));
  const length = m.fresh("keys", "Int", { low: 0, high: MAX_LENGTH });
  const key = fresh("key", "String", [...m.scope, INDEX]);
  const positionOf = fresh(POSITION, "Int", [...m.scope, NAME]);
  const position = (name: Term): Term => substitute(positionOf, NAME, name);
  define(length, le(length, add(record.more!.count, constant(record.props.size))));
  define(key, implies(within(INDEX, length), and(has(key), eq(position(key), INDEX))));
  const inList = (name: Term): Term =>
    and(within(position(name), length), eq(substitute(key, INDEX, position(name)), name));
  define(length, all(listed.map(constant).map((name) => implies(has(name), inList(name)))), { depth: 2 });
  // A key that is read elsewhere and is there is in the list, so a test of every key covers it.
  if (!record.hidden) {
    const name = variable("name", "String");
    define(length, forall(name, implies(has(name), inList(name))), { depth: 2 });
  }
  return tabulate(length, (index) => string(substitute(key, INDEX, index)));
}

const isIndexLike = (key: string): boolean => /^(?:0|[1-9]\d*)$/.test(key) && Number(key) < MAX_LENGTH;

/** The order in which an object lists its keys: indices, then names, then symbols. */
function inOrder<K extends Key>(keys: readonly K[]): K[] {
  const rank = (key: Key): number =>
    typeof key === "symbol" ? MAX_LENGTH + 1 : isIndexLike(key) ? Number(key) : MAX_LENGTH;
  return keys.toSorted((a, b) => rank(a) - rank(b));
}

function keysOfRecord(m: Machine, record: RecordObject): List {
  if (record.more) return unknownKeys(m, record);
  const list = inOrder(stringKeys(record)).reduce(
    (so, key) => mergeLists(isHole(enumerable(m, record, key)), so, push(so, literal(key))),
    listOf([]),
  );
  return record.unordered ? shuffled(m, list) : list;
}

/** The object as a plain record. One that is not has arbitrary properties, in the region that holds its contents. */
function asRecord(m: Machine, alt: Alt): RecordObject | undefined {
  if (alt.kind === "ambient") m.refuse(alt.construct, alt.instead);
  if (alt.kind === "builtin") m.refuse("listing the properties of a built-in", "Name the ones that you need.");
  if (alt.kind === "data" && alt.region === REGIONS.escaped) callUnread(m);
  const object = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "record") ? load(m, alt) : undefined;
  if (object?.kind === "record" && modelOf(m, object)) {
    callUnread(m, only(alt));
    return view({ kind: "data", shape: ANY_RECORD, handle: m.handle(), region: REGIONS.escaped }) as RecordObject;
  }
  if (object?.kind === "record" && !object.overridden && !object.class) return object;
  if (object?.kind === "table" || !["ref", "data", "string", "token"].includes(alt.kind)) return undefined;
  if (object?.kind === "record" || alt.kind === "token")
    m.refuse("listing the properties of a class, an effect or `this`", "Name the ones that you need.");
  // The elements of an argument lose their types here, as they do in code that is not read.
  const losesTypes = alt.kind === "data" && alt.shape.kind === "list" && alt.region === m.parameters;
  if (object?.kind === "list" || losesTypes || (alt.kind === "data" && !alt.shape.declared)) callUnread(m, only(alt));
  // What an array or an instance from outside holds is arbitrary from here on, so the door must go through it.
  if (alt.kind === "data" && ["list", "instance"].includes(alt.shape.kind)) noteWhole(m, [only(alt)], "copied");
  const region =
    alt.kind === "data" && alt.shape.declared && !losesTypes
      ? alt.region
      : alt.kind === "string"
        ? REGIONS.frozen
        : REGIONS.escaped;
  return view({ kind: "data", shape: ANY_RECORD, handle: m.handle(), region }) as RecordObject;
}

function inheritsKeys(m: Machine, alt: Alt): Term {
  const pollution = load(m, { kind: "ref", address: m.pollution }) as RecordObject;
  if (pollution.more || pollution.props.size > 0) return TRUE;
  const record = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "record") ? load(m, alt) : undefined;
  if (record?.kind !== "record") return FALSE;
  return hasAddedKeys(m, record.proto) ? TRUE : not(isHole(ownProperty(record, REPLACED_PROTOTYPE)));
}

/** Whether a class's prototype, or one behind it, has more than the methods that the class declares. */
function hasAddedKeys(m: Machine, proto: Plain): boolean {
  if (proto.kind !== "ref") return false;
  const { props, more, hidden, escaped, proto: next } = load(m, proto) as RecordObject;
  const added = [...props.keys()].some((key) => !hidden?.includes(key));
  return added || more !== undefined || escaped !== FALSE || hasAddedKeys(m, next);
}

function keysOfList(m: Machine, { length, items, rest }: List, exact: boolean): List {
  if (exact && !rest && items.every((item) => isHole(item) === FALSE)) {
    return tabulate(length, (index) => string(numberToText({ nan: FALSE, real: index })), items.length);
  }
  const handle = m.handle();
  return tabulate(lengthOf(handle), (index) => string(applyNamed("key at", "String", [handle, index])));
}

/** A new array of the own enumerable string keys. With `inherited`, as for `for...in`, there must be no others. */
export function ownKeys(m: Machine, object: Value, inherited = false): Value {
  if (inherited) noteLook(m, object, LOOKS.enumerated);
  return cases(m, object, (alt) => {
    if (inherited)
      m.branch(inheritsKeys(m, alt), () =>
        m.refuse("`for...in` where a prototype may have been written to", "Use `Object.keys`."),
      );
    const held = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "list") ? load(m, alt) : undefined;
    if (held?.kind === "list") return m.newList(keysOfList(m, held.list, alt.kind === "ref"));
    const record = asRecord(m, alt);
    return m.newList(record ? keysOfRecord(m, record) : listOf([]));
  });
}

export const hasAccessors = (record: RecordObject): boolean =>
  [...record.props.values()].flat().some(({ alt }) => alt.kind === "accessor" || alt.kind === "field");

/** What `{ ...target, ...source }` holds. Getters of the source are run. `except` is left out. */
export function copyProperties(m: Machine, target: Ref | Data, source: Value, except: readonly Key[] = []): void {
  cases(m, source, (alt) => {
    const from = asRecord(m, alt);
    if (!from || !m.alive) return;
    const copied = inOrder([...from.props.keys()]).filter((key) => !isPrivate(key) && !except.includes(key));
    // A getter may change the properties after it.
    const hasGetters = [...from.props.values()].flat().some((each) => each.alt.kind === "accessor");
    const current = (): RecordObject => (hasGetters ? (load(m, alt as Ref | Data) as RecordObject) : from);
    const values = new Map(copied.map((key) => [key, evaluateProperty(m, enumerable(m, current(), key), only(alt))]));
    const after = current();
    if (after.more !== from.more || after.escaped !== from.escaped || (from.unordered && after.props !== from.props)) {
      m.refuse("a getter that rebuilds its object while that is being copied", "Read the property first.");
    }
    const into = load(m, target) as RecordObject;
    const skipped = [...from.props.keys(), ...except].filter((key) => !values.has(key));
    const incoming = (key: Key): Value =>
      values.get(key) ?? (skipped.includes(key) ? HOLE : ownProperty(from, nameOf(key)));
    const keys = new Set([
      ...into.props.keys(),
      ...copied,
      ...(from.more ? skipped.filter((key) => typeof key === "string") : []),
    ]);
    const props = new Map([...keys].map((key) => [key, fillHole(incoming(key), ownProperty(into, nameOf(key)))]));
    const more = from.more && {
      value: fillHole(from.more.value, into.more?.value ?? HOLE),
      count: add(from.more.count, into.more?.count ?? ZERO),
    };
    const refilled = copied.some((key) => into.props.get(key)?.some((each) => each.alt.kind === "hole"));
    const contents = {
      ...into,
      props,
      more: more ?? into.more,
      unordered: into.unordered || from.unordered || refilled,
    };
    const changes = [...values].map(([key, value]) => [key, value] as const);
    store(m, target, contents, ...changes, ...(from.more ? [[PLACES.anyName, from.more.value] as const] : []));
  });
}
