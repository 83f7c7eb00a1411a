// Reads and writes of variables and objects, as the program makes them.
//
// Sound because a write to an object that is known only by its shape reaches every object that it may be, and
// because an object that has escaped is only ever seen as arbitrary.
import { and, key, not } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";
import { isFromOutside, noteLook } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { listOf, variesByIndex } from "../values/lists.js";
import { mergeObjects } from "../values/objects.js";
import { SETTINGS, settingsHandle } from "../values/platform.js";
import { ANY_LIST, ANY_RECORD, instanceOf } from "../values/shapes.js";
import type {
  Address,
  Alt,
  Cell,
  Container,
  Data,
  HeapObject,
  Key,
  List,
  Ref,
  RegionObject,
  Shape,
  Value,
} from "../values/types.js";
import { flatMap, idOf, merge, NOTHING, only, union } from "../values/value.js";
import { describe, FORGET_ADDRESSES, KEEP_ADDRESSES, shareWritten } from "./describe.js";
import { callUnread, escape, nextHavoc } from "./escape.js";
import { isUnshared, noteRead, noteRegionRead, noteWrite } from "./races.js";
import { holdsCode, reach } from "./reach.js";
import { LOOKS } from "./reads.js";
import { expand, inside, keyOf, view } from "./unknown.js";
import { PLACES, weaklyUpdated } from "./weak-updates.js";

/** Where a write goes, and what it puts there. */
export type Change = readonly [place: Key, ...values: Value[]];

/** Drops what the current path rules out. */
export function narrowed(m: Machine, value: Value): Value {
  if (value.length < 2) return value;
  const cases = value.map(({ guard, alt }) => ({ guard: m.simplify(guard), alt }));
  return cases.every(({ guard }, i) => guard === value[i]!.guard) ? value : union(cases);
}

function asEscaped(m: Machine, object: HeapObject, alt: Ref | Data): Value {
  const kind = alt.kind === "data" ? alt.shape.kind : object.kind;
  const shape = kind === "list" ? ANY_LIST : kind === "record" ? ANY_RECORD : instanceOf("");
  const handle = alt.kind === "data" ? alt.handle : inside("escaped", object.identity);
  const loss = m.losses.get(alt.kind === "data" ? alt.region : alt.address);
  if (loss) m.losses.set(inside("escaped", handle), loss);
  return only({ kind: "data", shape, handle, region: REGIONS.escaped });
}

/** Whether code, or an object of another region, can be reached from it. */
function leadsOut(m: Machine, data: Data): boolean {
  const reached = reach(m, [only(data)]);
  return holdsCode(reached) || [...reached.addresses].some((address) => address !== data.region);
}

/** `process.env`, to a module that is loading. */
function settings(m: Machine): Value {
  m.loading!.readsEnvironment = true;
  return (
    m.mode.script?.choice(m, SETTINGS.origin, [{ kind: "object", shape: SETTINGS }]) ??
    only({ kind: "data", shape: SETTINGS, handle: settingsHandle(), region: REGIONS.outside })
  );
}

/** The alternatives that an operation has to tell apart: no `any`, and an escaped object as one of the escaped region. */
export function resolve(m: Machine, value: Value): Value {
  const resolved = flatMap(expand(narrowed(m, value)), (alt) => {
    if (alt.kind === "ambient" && m.seesAsData(alt)) return settings(m);
    const address = alt.kind === "ref" ? alt.address : alt.kind === "data" ? alt.region : -1;
    const object = address < 0 ? undefined : m.state.heap.get(address);
    if (!object || object.escaped === FALSE) return only(alt);
    // A region escapes with any one of its objects. Another may not have been handed over, and then still leads out.
    const handedOver = alt.kind === "data" && leadsOut(m, alt) ? m.coin() : TRUE;
    return merge(and(m.simplify(object.escaped), handedOver), asEscaped(m, object, alt as Ref | Data), only(alt));
  });
  return narrowed(m, resolved);
}

/** Runs `handle` for each alternative, on the path on which it is the real one. */
export function cases(m: Machine, value: Value, handle: (alt: Alt) => Value | void): Value {
  const alts = m.alive ? resolve(m, value) : NOTHING;
  if (alts.length === 1) return handle(alts[0]!.alt) ?? NOTHING;
  const before = m.state;
  let untaken = before.path;
  const outcomes = alts.map(({ guard, alt }, i) => {
    m.state = { ...before, path: i === alts.length - 1 ? untaken : untaken.assume(guard) };
    untaken = untaken.assume(not(guard));
    const result = (m.alive && handle(alt)) || NOTHING;
    return { state: m.state, value: result };
  });
  // A value with no alternative is only met where no run gets to.
  if (alts.length === 0) m.narrow(FALSE);
  return m.resume(outcomes);
}

/** The contents of a resolved object, for a read of `place`. */
export function load(m: Machine, object: Ref | Data, place: Key = PLACES.anyName): HeapObject {
  if (object.kind === "ref") {
    noteRead(m, object.address, place);
    return m.peek(object.address)!;
  }
  const { region, handle } = object;
  m.reads.note(object, place === PLACES.anyName ? undefined : place);
  if (region === REGIONS.frozen) return view(object);
  if (region === REGIONS.shared) return view(object, m.handle());
  noteRegionRead(m, region, place);
  // The read may run a getter, which can do whatever unread code can.
  if (region === REGIONS.escaped && m.refinements.flags.has("escapedGetters")) callUnread(m);
  if (region < 0) return view(object, inside("during", handle, m.state.havoc));
  const { weakUpdates, added, stamp } = m.peek(region) as RegionObject;
  const loose = (): Container =>
    weaklyUpdated(view(object), weakUpdates, inside("during", handle, stamp), region, added);
  const address = m.copies.get(region)?.get(idOf(object));
  const copy = address === undefined ? undefined : (m.peek(address) as Container | undefined);
  const exact = copy ? m.simplify(copy.copy!.when) : FALSE;
  return exact === TRUE ? copy! : exact === FALSE ? loose() : mergeObjects(exact, copy, loose());
}

function noteChanges(m: Machine, address: Address, changes: readonly Change[]): void {
  const { site } = m.peek(address)!;
  for (const [place, ...values] of changes) {
    noteWrite(m, address, place);
    if (m.shared.has(address)) for (const value of values) shareWritten(m, value);
    const raced = m.refinements.interference.get(site);
    if (raced?.escapes) escape(m, ...values);
    if (!raced || isUnshared(m, address)) continue;
    if (typeof place === "symbol" || raced.weakUpdates.has(place) || raced.weakUpdates.has(PLACES.anyName)) {
      for (const value of [NOTHING, ...values])
        m.refinements.addWrite(site, place, describe(m, value, FORGET_ADDRESSES));
    }
  }
}

/** Lets every object of a region but the one at `except` hold what was written. */
export function weakUpdateRegion(
  m: Machine,
  region: Address,
  weakUpdates: ReadonlyMap<Key, Shape>,
  except?: Address,
  added?: List,
): void {
  const stamp = m.handle();
  for (const address of [region, ...(m.copies.get(region)?.values() ?? [])]) {
    const object = m.state.heap.get(address);
    const handle = object?.copy ? inside("during", object.copy.of.handle, stamp) : stamp;
    if (object && address !== except) m.put(address, weaklyUpdated(object, weakUpdates, handle, region, added));
  }
}

/** The address at which the exact contents of a region's object are kept. */
function copyAddress(m: Machine, data: Data): Address {
  if (!m.copies.has(data.region)) m.copies.set(data.region, new Map());
  const copies = m.copies.get(data.region)!;
  if (!copies.has(idOf(data))) copies.set(idOf(data), m.nextAddress++);
  return copies.get(idOf(data))!;
}

function refuseConstant(m: Machine): void {
  m.refuse("a write to a value that it took for a constant", "Make a copy inside the entry, and change that.");
}

/** The argument must be nothing that the proof relies on, and a function that it is given could become its method. */
function noteStore(m: Machine, argument: Data, changes: readonly Change[]): void {
  m.reads.note(argument, LOOKS.written);
  for (const [place, ...values] of changes)
    if (place !== PLACES.elements) for (const value of values) noteLook(m, value, LOOKS.called);
}

/** Records a write to an object of a region whose new contents are not known. */
export function disturb(m: Machine, data: Data, changes: readonly Change[], except?: Address): void {
  const written = changes.flatMap(([, ...values]) => values);
  if (data.region === REGIONS.frozen && data.shape.kind === "instance" && data.shape.name === "Uint8Array") {
    const instead = "Copy the bytes first, with `Buffer.concat([bytes])`.";
    return void m.refuse("a write to bytes that may be a view of another object's memory", instead);
  }
  if (data.region === REGIONS.frozen) return refuseConstant(m);
  if (data.region === m.parameters) noteStore(m, data, changes);
  // The caller's object may have a setter.
  for (const [place] of data.shape.kind === "record" ? changes : [])
    if (place === PLACES.anyName || typeof place === "string")
      noteLook(m, only(data), typeof place === "string" ? place : LOOKS.assigned);
  if (data.region === REGIONS.shared) m.refinements.add(m.refinements.flags, "sharedWrites");
  if (data.region < 0) escape(m, ...written);
  // An object from before the run may also be one of its arguments, and the other way round.
  const region = data.region === REGIONS.outside ? m.parameters : data.region;
  if (region === m.parameters && data.shape.kind !== "record" && data.shape.kind !== "list")
    m.reads.changesBuiltin = true;
  if (region < 0 || region === m.parameters) {
    noteWrite(m, REGIONS.outside, PLACES.anyName);
    nextHavoc(m);
  }
  changeAnyOf(m, region, changes, except);
}

/** Any object of the region may be the one that was written to. */
export function changeAnyOf(m: Machine, region: Address, changes: readonly Change[], except?: Address): void {
  if (region < 0 || !m.state.heap.get(region)) return;
  noteChanges(m, region, changes);
  const shapes = changes.map(([place, ...values]) => [place, describe(m, values.flat(), KEEP_ADDRESSES)] as const);
  const added = changes.flatMap(([place, ...values]) => (place === PLACES.elements ? values : []));
  weakUpdateRegion(m, region, new Map(shapes), except, added.some(variesByIndex) ? undefined : listOf(added));
}

const isOfLibrary = ({ shape: { type } }: Data): boolean => type?.kind === "object" && type.library !== undefined;

/** Gives a resolved object new contents. */
export function store(m: Machine, target: Ref | Data, contents: HeapObject, ...changes: Change[]): void {
  if (!m.alive) return;
  if (m.refinements.flags.has("freezes") && contents.kind !== "cell") m.mayFail();
  // What was there before the run may have been frozen.
  else if (isFromOutside(m, target) && contents.kind !== "table") m.mayFail();
  const address = target.kind === "ref" ? target.address : target.region;
  if (m.statics.has(address)) return refuseConstant(m);
  if (target.kind === "ref") {
    if (m.raced.has(address) && !m.raced.get(address)) m.raced.set(address, m.peek(address));
    m.put(address, contents);
    return noteChanges(m, address, changes);
  }
  // A library's setter may keep another value than it is given, and change what any of its objects answer.
  if (isOfLibrary(target))
    return disturb(m, target, [
      ...changes,
      [PLACES.anyName, only({ kind: "any", handle: m.handle(), region: address })],
    ]);
  const copy = address < 0 ? undefined : copyAddress(m, target);
  if (copy !== undefined) m.put(copy, { ...contents, copy: { of: target, when: TRUE } });
  disturb(m, target, changes, copy);
}

export function readCell(m: Machine, address: Address): Value {
  const { value, escaped } = load(m, { kind: "ref", address }, PLACES.variable) as Cell;
  if (escaped === FALSE) return narrowed(m, value);
  noteRead(m, REGIONS.outside, PLACES.variable);
  const handle = inside("during", inside("escaped", m.peek(address)!.identity), m.state.havoc);
  return narrowed(m, merge(escaped, only({ kind: "any", handle, region: REGIONS.escaped }), value));
}

export function writeCell(m: Machine, address: Address, value: Value): void {
  const cell = m.peek(address) as Cell;
  store(m, { kind: "ref", address }, { ...cell, value }, [PLACES.variable, value]);
  m.branch(cell.escaped, () => {
    escape(m, value);
    nextHavoc(m);
  });
}

/** The term that stands for a value in a Set or a Map. */
export function keyTerm(m: Machine, value: Value): Term {
  const objectKey = (alt: Alt): Term => {
    if (alt.kind === "ref") return m.peek(alt.address)!.identity;
    if (alt.kind === "closure" || alt.kind === "promise") return alt.identity;
    return ["builtin", "token", "symbol"].includes(alt.kind) ? key(idOf(alt)) : m.fresh("key", "Int");
  };
  // A region that a loop makes has one address, but another identity in each round.
  return keyOf(value, objectKey, ({ region }) => (m.holdsTwins(region) ? [m.peek(region)!.identity] : []));
}
