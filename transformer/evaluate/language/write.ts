// Writing and deleting a property.
//
// Sound because a write follows the specification for the objects that the program made, including one that a
// computed key sends to a prototype, and is refused wherever it could change what a built-in does.
import { le, lt, max, offset, within } from "../../smt/arithmetic.js";
import { and, eq, not } from "../../smt/logic.js";
import { constant, FALSE, type Term, TRUE } from "../../smt/term.js";
import { callUnread, escape } from "../data/escape.js";
import { cases, disturb, load, resolve, store } from "../data/memory.js";
import { noteRead } from "../data/races.js";
import { holdsCode, reach } from "../data/reach.js";
import { LOOKS } from "../data/reads.js";
import { PLACES } from "../data/weak-updates.js";
import { noteLook, noteWhole } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { at, capacity, listOf, MAX_LENGTH, push, replace, select, tabulate } from "../values/lists.js";
import { isInteger } from "../values/numbers.js";
import { knownKey, type Name, ownProperty, withProperty } from "../values/tables.js";
import type { Alt, Data, List, ListObject, RecordObject, Ref, Value } from "../values/types.js";
import { HOLE, isHole, keep, merge, only, when } from "../values/value.js";
import { isPlain, isPrimitive, toNumber } from "./convert.js";
import { inspect } from "./hooks.js";
import { instanceMember, isBuiltinMethod, isClosed } from "./instance-members.js";
import {
  asIndex,
  instanceKey,
  isPrivate,
  lookAt,
  type PropertyKey,
  REPLACED_PROTOTYPE,
  toName,
  withKey,
} from "./keys.js";
import { isInheritedMember } from "./members.js";
import { requirePrivate } from "./private-names.js";
import { noteMember } from "./read.js";

const PROTO = constant("__proto__");

/** Creates or replaces an own property, whatever its name. A hole deletes it. */
export function defineOwn(m: Machine, target: Ref | Data, name: Name, value: Value): void {
  if (target.kind === "data" && target.region === REGIONS.escaped) return void callUnread(m, value);
  const record = load(m, target, REPLACED_PROTOTYPE) as RecordObject;
  // The name may be one that JavaScript calls by itself, such as `then`.
  if (knownKey(name) === undefined) noteLook(m, value, LOOKS.called);
  if (target.kind === "data" && (knownKey(name) ?? "then") === "then" && holdsCode(reach(m, [value], false)))
    m.refinements.add(m.refinements.flags, "writesThen");
  store(m, target, withProperty(record, name, value), [knownKey(name) ?? PLACES.anyName, value]);
}

/** What assigning to `__proto__` does. */
export function replacePrototype(m: Machine, target: Ref | Data, value: Value): void {
  const resolved = resolve(m, value);
  const accepted = (alt: Alt): boolean => !isPrimitive(alt) && alt.kind !== "hole";
  m.branch(
    when(resolved, (alt) => alt.kind === "null"),
    () => defineOwn(m, target, REPLACED_PROTOTYPE, m.newRecord([], "no prototype", { kind: "null" })),
  );
  m.branch(when(resolved, accepted), () => {
    const prototype = keep(resolved, accepted);
    const { alts } = reach(m, [prototype], false);
    if ([...alts].some((alt) => alt.kind === "accessor" || alt.kind === "closure" || alt.kind === "token")) {
      m.refuse(
        "a write of code under a computed key, which may be `__proto__`",
        "Use a Map, or an object from `Object.create(null)`.",
      );
    }
    defineOwn(m, target, REPLACED_PROTOTYPE, prototype);
  });
}

/** The accessors and outside fields that a write of `name` would meet, nearest first. */
function interceptors(m: Machine, record: RecordObject, name: Name): Value {
  noteMember(m, record, knownKey(name));
  const own = ownProperty(record, name);
  if (record.proto.kind !== "ref" || !own.some(({ alt }) => alt.kind === "hole")) return own;
  const inherited = interceptors(m, load(m, record.proto, knownKey(name)) as RecordObject, name);
  return merge(
    when(own, (alt) => alt.kind === "hole"),
    inherited,
    own,
  );
}

function setInRecord(m: Machine, target: Ref | Data, name: Name, value: Value): void {
  const record = load(m, target, REPLACED_PROTOTYPE) as RecordObject;
  const plainly = (): void => {
    const mayReplace = typeof name === "symbol" || record.proto.kind === "null" ? FALSE : eq(name, PROTO);
    const shadowed = mayReplace === FALSE ? FALSE : when(ownProperty(record, PROTO), (alt) => alt.kind !== "hole");
    m.branch(
      and(mayReplace, not(shadowed)),
      () => replacePrototype(m, target, value),
      () => defineOwn(m, target, name, value),
    );
  };
  if (
    record.class &&
    [undefined, "prototype", "name", "length", "caller", "arguments"].includes(knownKey(name) as string)
  ) {
    return void m.refuse(
      "a write to a class that may be to its `prototype`, `name` or `length`",
      "Use a static field.",
    );
  }
  // What is there decides what the write does, and another task may change that.
  if (target.kind === "ref") noteRead(m, target.address, knownKey(name) ?? PLACES.anyName);
  const met = interceptors(m, record, name);
  if (isPrivate(name)) m.failIf(isHole(met));
  const special = met.filter(({ alt }) => alt.kind === "accessor" || alt.kind === "field");
  const through = ([first, ...others]: typeof special): void => {
    if (!first) return plainly();
    const { alt, guard } = first;
    const intercept = (): void => {
      if (alt.kind === "field") m.semantics.writeGlobal(m, alt.global, value);
      else if (alt.kind === "accessor" && alt.set) m.call(only(alt.set), only(target), listOf([value]));
      else m.fail();
    };
    m.branch(guard, intercept, () => through(others));
  };
  through(special);
}

/** The list at a length that is not less than its own, with holes at the end. */
function padded(list: List, length: Term): List {
  const element = (index: Term): Value => merge(lt(index, list.length), at(list, index), HOLE);
  return { ...tabulate(length, element, Math.max(capacity(list), length.high)), prefix: list.prefix };
}

function setInList(m: Machine, target: Ref | Data, object: ListObject, key: PropertyKey, value: Value): void {
  const { list } = object;
  const become = (next: List, ...added: Value[]): void =>
    store(m, target, { ...object, list: next }, [PLACES.elements, ...added]);
  if (!asIndex(key) && knownKey(toName(key)) === "length") {
    const length = toNumber(m, value);
    m.failIf(not(and(isInteger(length), within(length.real, constant(MAX_LENGTH + 1)))));
    const next = asIndex(length)!.index;
    m.branch(
      le(next, list.length),
      () => become(select(list, next, (index) => index)),
      () => become(padded(list, next), HOLE),
    );
    return;
  }
  const { valid, index } = asIndex(key) ?? { valid: FALSE, index: list.length };
  m.branch(not(and(valid, lt(index, constant(MAX_LENGTH)))), () =>
    m.refuse(
      "a property of an array that may not be an index",
      "Check that the index is a whole number, or use a Map.",
    ),
  );
  m.branch(
    lt(index, list.length),
    () => become(replace(list, index, value), value),
    () => {
      const gap = m.simplify(eq(index, list.length)).value === true ? undefined : padded(list, max(index, list.length));
      become({ ...push(gap ?? list, value), length: offset(index, 1) }, value, ...(gap ? [HOLE] : []));
    },
  );
}

/** A write to something found on `Object.prototype`. Data under a new name is followed; anything else is refused. */
function pollute(m: Machine, name: Name, value: Value): void {
  const key = knownKey(name);
  const reached = reach(m, [value]);
  if ((key !== undefined && isInheritedMember(key) && key !== "name" && key !== "length") || holdsCode(reached)) {
    m.refuse(
      "a write to a built-in object, found through a computed key",
      "Use a Map, or an object from `Object.create(null)`.",
    );
  }
  m.mayFail();
  m.branch(m.coin(), () => defineOwn(m, { kind: "ref", address: m.pollution }, name, value));
}

/** Whether it names something that an array does not have of itself. */
function isExtra(key: PropertyKey): boolean {
  const name = asIndex(key) ? undefined : knownKey(toName(key));
  return name !== undefined && name !== "length" && !isBuiltinMethod(name);
}

function setOn(m: Machine, alt: Alt, key: PropertyKey, value: Value): void {
  if (alt.kind === "undefined" || alt.kind === "null") return void m.fail();
  requirePrivate(m, alt, key);
  // A primitive inherits one setter, which ignores it.
  if (isPrimitive(alt)) return m.failIf(typeof key === "symbol" ? TRUE : not(eq(toName(key) as Term, PROTO)));
  if (alt.kind === "ambient") return void m.refuse(alt.construct, alt.instead);
  if (alt.kind === "inherited" && alt.from !== "deep") return pollute(m, toName(key), value);
  // A pattern with `g` or `y` is taken to start anywhere.
  if (alt.kind === "regexp" && knownKey(toName(key)) === "lastIndex" && !holdsCode(reach(m, [value]))) {
    // Each match converts it.
    noteWhole(m, [value], "converted");
    if (!value.every((to) => isPlain(to.alt))) m.refinements.add(m.refinements.flags, "oddPatterns");
    return m.refinements.flags.has("oddPatterns") ? m.mayFail() : undefined;
  }
  if (alt.kind === "data" && alt.region === REGIONS.escaped) {
    for (const look of [LOOKS.written, lookAt(key)]) noteLook(m, only(alt), look);
    return void callUnread(m, value);
  }
  // The caller's object may have a setter.
  if (alt.kind === "data" && (alt.shape.kind === "record" || alt.shape.kind === "instance"))
    noteLook(m, only(alt), lookAt(key));
  if (alt.kind === "data" && alt.shape.kind === "instance") {
    if (holdsCode(reach(m, [value])))
      m.refuse("a function that is stored on a built-in object", "Keep it in a variable.");
    if (isClosed(alt.shape.name) && instanceMember(alt.shape.name, instanceKey(key)) !== "data")
      m.refuse("a write to a built-in object, other than to its data", "Keep the value in a variable.");
    inspect(m, [value]);
    m.mayFail();
    return disturb(m, alt, [[INSTANCE_STATE, value]]);
  }
  const object = alt.kind === "ref" || alt.kind === "data" ? load(m, alt, REPLACED_PROTOTYPE) : undefined;
  if (object?.kind === "record") return setInRecord(m, alt as Ref | Data, toName(key), value);
  // Such a property of an array from outside already reads as arbitrary.
  if (object?.kind === "list" && alt.kind === "data" && alt.shape.declared && isExtra(key)) {
    m.mayFail();
    return void escape(m, value);
  }
  if (object?.kind === "list")
    return setInList(m, alt as Ref | Data, load(m, alt as Ref | Data) as ListObject, key, value);
  m.refuse(
    "a write to a property of a built-in or of a function",
    "Keep the value in a variable or an object of your own.",
  );
}

/** The place of whatever a built-in object holds. */
export const INSTANCE_STATE = Symbol("#state");

/** They are frozen, and one object each time that their template is evaluated. The `raw` of any array is arbitrary. */
function asTemplateStrings(m: Machine, { address }: Ref, list: ListObject): void {
  const strings = { ...list, identity: m.identity(true) };
  m.put(address, strings);
  m.statics.set(address, strings);
}

/** Creates a property without running setters: a class's field, or the `raw` of a tagged template's strings. */
export function define(m: Machine, object: Value, key: Value, value: Value): void {
  const defineOn = (alt: Alt, name: Name): Value | void => {
    if (alt.kind !== "ref" && alt.kind !== "data") return m.fail();
    if (alt.kind === "data" && alt.region === REGIONS.escaped) return callUnread(m, value);
    const held = alt.kind === "ref" ? m.peek(alt.address)! : undefined;
    if (alt.kind === "ref" && held?.kind === "list") return asTemplateStrings(m, alt, held);
    defineOwn(m, alt, name, value);
  };
  // JavaScript converts the name once, and not for each instance.
  m.branch(
    when(key, (alt) => alt.kind === "ref"),
    () => m.refuse("a field whose computed name is an object", "Give it a fixed name."),
  );
  withKey(m, key, (each) => cases(m, object, (alt) => defineOn(alt, toName(each))));
}

export function set(m: Machine, object: Value, key: Value, value: Value): void {
  withKey(m, key, (each) => cases(m, object, (alt) => setOn(m, alt, each, value)));
}

function deleteOwn(m: Machine, target: Ref | Data, record: RecordObject, name: Name): void {
  // What an object from outside inherits would stay. The door rules that out for data.
  for (const look of [LOOKS.deleted, knownKey(name) ?? LOOKS.own]) noteLook(m, only(target), look);
  const mayStay = (alt: Alt): boolean => alt.kind === "field" || (alt.kind === "ambient" && target.kind === "data");
  m.branch(
    when(ownProperty(record, name), mayStay),
    () => m.refuse("`delete` of what may be a method or an accessor", "Build a new object instead."),
    () => defineOwn(m, target, name, HOLE),
  );
}

export function deleteProperty(m: Machine, object: Value, key: Value): void {
  withKey(m, key, (each) =>
    cases(m, object, (alt) => {
      noteLook(m, only(alt), LOOKS.written);
      if (isPrimitive(alt)) return alt.kind === "undefined" || alt.kind === "null" ? m.fail() : m.mayFail();
      if (alt.kind === "data" && alt.region === REGIONS.escaped) return callUnread(m);
      if (alt.kind === "data" && alt.shape.kind === "instance") {
        m.mayFail();
        return disturb(m, alt, [[INSTANCE_STATE]]);
      }
      const held = alt.kind === "ref" || alt.kind === "data" ? load(m, alt) : undefined;
      const target = alt as Ref | Data;
      if (held?.kind === "record" && !held.overridden && !held.class) return deleteOwn(m, target, held, toName(each));
      if (held?.kind !== "list")
        return m.refuse("`delete` on something that is not a plain object or an array", "Build a new object instead.");
      const { valid, index } = asIndex(each) ?? { valid: m.coin(), index: m.fresh("index", "Int") };
      if (!asIndex(each)) m.mayFail();
      m.branch(and(valid, within(index, held.list.length)), () =>
        store(m, target, { ...held, list: replace(held.list, index, HOLE) }, [PLACES.elements, HOLE]),
      );
    }),
  );
}
