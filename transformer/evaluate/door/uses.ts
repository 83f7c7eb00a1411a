// A value that a caller, or an earlier run, may have made. Unlike the result of an effect it is no copy, so it may have
// accessors, methods and prototypes that its type does not show.
//
// Sound because each of those is either arbitrary here, or ruled out by the door wherever a look is noted.
import type { Whole } from "../../../runtime/data-type.js";
import { and, any, eq, not } from "../../smt/logic.js";
import { applyNamed, constant, FALSE, type Term } from "../../smt/term.js";
import { LOOKS } from "../data/reads.js";
import { identityOf, unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { contentsOf } from "../values/objects.js";
import { innerShapes } from "../values/shapes.js";
import { knownKey, type Name } from "../values/tables.js";
import type { Address, Alt, Data, Key, Shape, Value } from "../values/types.js";
import { only } from "../values/value.js";

type Unknown = Data | (Alt & { kind: "any" });

const CONVERSIONS = ["toString", "valueOf", Symbol.toPrimitive];

const isOutsideRegion = (m: Machine, region: Address): boolean =>
  region === m.parameters || region === REGIONS.outside || region === REGIONS.shared;

/** Whether it may be an object that was there before the run, of which no more is known than its type. */
export const isFromOutside = (m: Machine, alt: Alt): alt is Unknown =>
  (alt.kind === "any" || (alt.kind === "data" && alt.shape.declared === true)) && isOutsideRegion(m, alt.region);

/** Whether it was made before the run, by code that was read. A caller may have passed that very object. */
export const isConstant = (m: Machine, alt: Alt): boolean =>
  (alt.kind === "ref" && m.constants.has(alt.address)) || (alt.kind === "data" && m.constants.has(alt.region));

/** A function or a symbol in an `unknown` has no kind of its own. It is among the instances of no known class. */
export const mayBeAnything = (m: Machine, alt: Alt): boolean =>
  isFromOutside(m, alt) && alt.kind === "data" && alt.shape.kind === "instance" && alt.shape.name === "";

/** Whether it comes from `Object.create(null)`. */
export const lacksPrototype = (m: Machine, alt: Alt): Term =>
  isFromOutside(m, alt) ? applyNamed("has no prototype", "Bool", [alt.handle]) : FALSE;

/** Whether a computed name that its type leaves open finds a method of its class, which is none of its own properties. */
export function inheritsMethod(m: Machine, alt: Alt, name: Name): Term {
  if (typeof name === "symbol" || knownKey(name) !== undefined || !isFromOutside(m, alt)) return FALSE;
  if (alt.kind !== "data" || alt.shape.kind !== "record" || !alt.shape.more?.some(({ kind }) => kind === "any"))
    return FALSE;
  const declared = [...alt.shape.props.keys()].map((key) => eq(name, constant(String(key))));
  return and(not(any(declared)), applyNamed("inherits method", "Bool", [identityOf(alt.handle), name]));
}

/** A copy has the type of its original, but not the methods and getters that it inherited. */
export const mayBeCopy = (m: Machine, alt: Alt): boolean =>
  alt.kind === "data" && !!alt.shape.type && alt.region !== m.parameters && !m.reads.ofClients.has(alt.region);

/** Whether its type leaves open if it is an instance. Any class may have the fields of an object type. */
export function mayBeOfClass(alt: Alt, target: Alt): boolean {
  if (alt.kind !== "data" || !alt.shape.declared || alt.shape.origin.startsWith("JSON")) return false;
  return target.kind !== "builtin" || (alt.shape.kind === "record" && target.name !== "Array");
}

/** What code that is not read may have. Once it has been handed one argument, that may be any part of any of them. */
export const isEscaped = (alt: Alt): boolean =>
  (alt.kind === "any" || alt.kind === "data") && alt.region === REGIONS.escaped;

export const isOfClient = (m: Machine, alt: Alt): alt is Unknown =>
  (alt.kind === "any" || alt.kind === "data") && m.reads.ofClients.has(alt.region);

/** The members that would let a look set a client's result to work, as a lazy query's `then` does. */
const DRIVEN_BY = new Map<Key, Key[]>([
  ["then", ["then"]],
  [LOOKS.searched, [Symbol.iterator, Symbol.asyncIterator]],
]);

export function noteLook(m: Machine, value: Value, key: Key): void {
  for (const { alt } of value) {
    // A result is a copy, but a copy of an error still inherits.
    if (alt.kind === "data" && !m.reads.ofClients.has(alt.region) && (key === LOOKS.own || key === LOOKS.deleted))
      m.reads.note(alt, key);
    if (isFromOutside(m, alt)) m.reads.note(alt, key);
    else if (isEscaped(alt)) m.reads.noteAmong(REGIONS.escaped, key);
    else if (isOfClient(m, alt)) for (const name of DRIVEN_BY.get(key) ?? []) m.reads.note(alt, name);
    else if (alt.kind === "closure" && key !== LOOKS.called) m.globalReads.noteInFunction();
  }
}

/** Code outside the program may have given a property to a function that is exported or injected. */
export function noteMemberOfFunction(m: Machine, value: Value, name: string | undefined): void {
  const isUsual = name !== undefined && name in Function.prototype;
  if (!value.some(({ alt }) => alt.kind === "closure" && (isUsual || !inPrelude(alt.fn.span)))) return;
  m.globalReads.noteInFunction();
  if (name !== undefined && name !== "prototype" && !isUsual) m.injected.members.add(name);
}

/** For a built-in that calls whichever of the values are functions. */
export function noteCalls(m: Machine, values: readonly Value[]): void {
  for (const value of values) noteLook(m, value, LOOKS.called);
  // A client's result is checked, and so is no function, once any name is looked up on what has no type.
  if (values.flat().some(({ alt }) => alt.kind === "any")) m.reads.untyped.add("call");
}

/** For a conversion to a primitive, which goes into arrays and no further. */
export function noteConversion(m: Machine, alt: Alt): void {
  const isShallow =
    (isFromOutside(m, alt) || isEscaped(alt)) && !(alt.kind === "data" && alt.shape.kind === "list" && alt.shape.type);
  if (!isShallow) return noteWhole(m, [only(alt)], "converted");
  for (const key of CONVERSIONS) noteLook(m, only(alt), key);
}

/** For a built-in that goes through the values to any depth. */
export function noteWhole(m: Machine, values: readonly Value[], how: Whole): void {
  const pending = [...values];
  const seen = new Set<Address | Shape>();
  const isNew = (item: Address | Shape): boolean => !seen.has(item) && seen.add(item).size > 0;
  const follow = (shapes: Iterable<Shape>, region: Address, isDeclared: boolean): void => {
    // What a type leaves unknown is covered by the note on the type itself.
    for (const shape of [...shapes].filter(isNew))
      pending.push(unknown(isDeclared ? shape.filter(({ kind }) => kind === "object") : shape, m.state.havoc, region));
  };
  for (const value of pending) {
    noteLook(m, value, LOOKS[how]);
    for (const { alt } of value) {
      if (alt.kind === "data")
        follow(innerShapes({ kind: "object", shape: alt.shape }), alt.region, alt.shape.declared === true);
      const address = alt.kind === "ref" ? alt.address : "region" in alt ? alt.region : undefined;
      const object = address !== undefined && isNew(address) ? m.peek(address) : undefined;
      const holder = m.injected.holders.get(m.injected.objects.get(address!)!);
      if (holder && object?.kind === "record")
        holder.occupant.keys = [...object.props.keys()].filter((key) => typeof key === "string").sort();
      if (object?.kind === "region") follow(object.weakUpdates.values(), address!, false);
      else if (object) pending.push(...contentsOf(object));
    }
  }
}
