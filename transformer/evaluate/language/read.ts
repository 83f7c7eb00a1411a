// Reading a property.
//
// Sound because lookup follows the specification for the objects that the program made, including what a computed
// key can find on `Object.prototype`, and gives an arbitrary value wherever the holder is not known.
import { modelAt } from "../../models/format.js";
import { within } from "../../smt/arithmetic.js";
import { and, eq, not } from "../../smt/logic.js";
import { length, substring } from "../../smt/strings.js";
import { constant, FALSE, ONE, type Term, TRUE } from "../../smt/term.js";
import { MEMBERS, unlistedMember } from "../builtins/models.js";
import { asUnread, isUnread } from "../builtins/unread.js";
import { callUnread, escapedValue } from "../data/escape.js";
import { cases, load } from "../data/memory.js";
import { LOOKS } from "../data/reads.js";
import { inside, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { inheritsMethod, isFromOutside, lacksPrototype, mayBeCopy, noteLook } from "../door/uses.js";
import { ambientProperty } from "../effects/environment.js";
import { type Machine, REGIONS } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { at, listOf } from "../values/lists.js";
import { ANY, ANY_RECORD, instanceOf, STRING } from "../values/shapes.js";
import { knownKey, type Name, ownProperty } from "../values/tables.js";
import type { Alt, Data, Key, List, Plain, RecordObject, Ref, Shape, Value } from "../values/types.js";
import {
  builtin,
  fillHole,
  flatMap,
  HOLE,
  integer,
  isHole,
  keep,
  merge,
  only,
  string,
  UNDEFINED,
  when,
} from "../values/value.js";
import { toText } from "./convert.js";
import { isMemory } from "./instance-members.js";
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
import { isMemberOf } from "./members.js";
import { requirePrivate } from "./private-names.js";
import { builtinMember, getInherited, isPolluted, polluted } from "./prototypes.js";
import { isUnreadParent } from "./unread-parent.js";

/** `found`, unless that is nothing and the holder belongs to a library model. */
function orUnlisted(m: Machine, found: Value, model: RecordObject["model"], name: Name, isError = false): Value {
  if (!model) return found;
  return flatMap(found, (alt) =>
    alt.kind === "undefined" ? unlistedMember(m, model, knownKey(name), isError) : only(alt),
  );
}

/** For the door, which checks the members of classes that a proof may rest on. */
export function noteMember(m: Machine, record: RecordObject, key: Key | undefined): void {
  if (record.model || !(record.class || record.site.startsWith("prototype"))) return;
  if (key === undefined) m.injected.everyMember = true;
  else if (typeof key === "string") m.injected.members.add(key);
}

/** An error's stack is made from its name and its message, which may be when it is first read. */
function head(m: Machine, error: Value): void {
  for (const key of ["name", "message"]) m.branch(m.coin(), () => void toText(m, getKey(m, error, constant(key))));
}

/** What else a property may be than its object's declared type says. */
function beyondType(m: Machine, holder: Ref | Data, key: Key | undefined, stored: Value): Value {
  if (holder.kind === "ref") return stored;
  if (key === "constructor" && isFromOutside(m, holder))
    return merge(m.coin(), stored, unknown(ANY, inside("class", holder.handle), holder.region));
  const isCode = stored.some(({ alt }) => alt.kind === "field" || alt.kind === "ambient");
  return isCode && mayBeCopy(m, holder) ? merge(m.coin(), stored, HOLE) : stored;
}

/** `found`, unless the holder is an instance from outside whose class has a method of that name. */
function orMethod(m: Machine, holder: Ref | Data, name: Name, found: Value): Value {
  const inherits = inheritsMethod(m, holder, name);
  if (holder.kind === "ref" || inherits === FALSE) return found;
  const handle = inside("method", holder.handle, name as Term);
  return merge(inherits, only({ kind: "data", shape: instanceOf(""), handle, region: holder.region }), found);
}

/** The own or inherited property as it is stored: an accessor is not run. */
export function lookUp(m: Machine, holder: Ref | Data, name: Name, self = only(holder), outside = false): Value {
  const key = knownKey(name);
  const record = load(m, holder, key) as RecordObject;
  const replaced = key === undefined ? record.overridden?.values().next().value : record.overridden?.get(key);
  if (replaced) {
    const where = `${replaced.file}:${replaced.line}`;
    return m.refuse(
      `${typeof key === "string" ? `\`${key}\`, ` : ""}a member that may be overridden, at ${where}`,
      "Make it a `#private` method or a plain function. If it is only bound there, make it a field that holds an arrow function.",
    );
  }
  noteMember(m, record, key);
  if (key === undefined) noteLook(m, only(holder), LOOKS.computed);
  const own = beyondType(m, holder, key, ownProperty(record, name));
  const missing = m.simplify(isHole(own));
  const present = (): Value => keep(own, (alt) => alt.kind !== "hole");
  if (missing === FALSE) return present();
  const fromPrototype = (proto: Plain): Value => {
    if (isUnreadParent(proto)) return isPrivate(name) ? m.fail() : callUnread(m, self);
    if (proto.kind === "ref") {
      if (
        holder.kind === "ref" &&
        !isPrivate(name) &&
        m.refinements.handed.has(m.injected.objects.get(holder.address)!)
      ) {
        return m.refuse(
          "a member of an injected object that is also handed to code that is not read",
          "Hand over only data.",
        );
      }
      const further = (): Value => lookUp(m, proto, name, self, outside || record.overridden !== undefined);
      return m.branch(typeof name === "symbol" ? FALSE : eq(name, constant("__proto__")), () => only(proto), further);
    }
    if (proto.kind !== "builtin") return isPrivate(name) ? m.fail() : UNDEFINED;
    if ((outside || record.overridden) && (key === undefined || !isMemberOf("Object", key))) {
      return m.refuse(
        "a property that the class does not declare, on an object from outside the run",
        "Declare it as a field.",
      );
    }
    // A class inherits the statics of the Error that it extends.
    if (record.class && proto.name !== "Function.prototype" && !record.model) return getKey(m, only(proto), name);
    const owner = record.class ? "Function" : proto.name.replace(/\.prototype$/, "");
    if (owner.endsWith("Error"))
      m.branch(key === undefined ? m.coin() : constant(key === "stack"), () => head(m, self));
    const member = builtinMember(m, owner, name);
    const usual = orUnlisted(m, member, record.model, name, owner.endsWith("Error"));
    return orMethod(m, holder, name, merge(lacksPrototype(m, holder), UNDEFINED, usual));
  };
  const replacement = record.props.get(REPLACED_PROTOTYPE);
  return m.branch(not(missing), present, () => {
    if (!replacement || typeof name === "symbol") return fromPrototype(record.proto);
    const prototype = keep(replacement, (alt) => alt.kind !== "hole");
    const inReplacement = (): Value =>
      m.branch(
        eq(name, constant("__proto__")),
        () => prototype,
        () => getKey(m, prototype, name, true),
      );
    return m.branch(isHole(replacement), () => fromPrototype(record.proto), inReplacement);
  });
}

/** The value of a stored property, for `self`. */
export function evaluateProperty(m: Machine, stored: Value, self: Value): Value {
  const special = (alt: Alt): boolean => alt.kind === "accessor" || alt.kind === "field";
  const [first] = stored.filter(({ alt }) => special(alt));
  if (!first) return stored;
  const { alt, guard } = first;
  const computed = (): Value => {
    if (alt.kind === "field") {
      m.globalReads.note(alt.global, m.span);
      const value = m.semantics.readGlobal(m, alt.global);
      return m.program.global(alt.global).isGetter ? m.call(value, self, listOf([])) : value;
    }
    return alt.kind === "accessor" && alt.get ? m.call(only(alt.get), self, listOf([])) : UNDEFINED;
  };
  const others = keep(stored, (other) => other !== alt);
  return m.branch(guard, computed, () => evaluateProperty(m, others, self));
}

/** For a list or a string. */
function getIndexed(m: Machine, owner: string, size: Term, element: (index: Term) => Value, key: PropertyKey): Value {
  const elementOr = (valid: Term, index: Term, otherwise: () => Value): Value => {
    const inside = m.simplify(and(valid, within(index, size)));
    if (inside === FALSE) return otherwise();
    const found = element(index);
    if (inside === TRUE && isHole(found) === FALSE) return found;
    return merge(inside, fillHole(found, otherwise()), otherwise());
  };
  const indexed = asIndex(key);
  if (indexed)
    return elementOr(indexed.valid, indexed.index, () => (isPolluted(m) ? polluted(m, toName(key)) : UNDEFINED));
  const name = toName(key);
  if (knownKey(name) !== undefined) return knownKey(name) === "length" ? integer(size) : builtinMember(m, owner, name);
  const other = merge(eq(name as Term, constant("length")), integer(size), builtinMember(m, owner, name));
  return elementOr(m.coin(), m.fresh("index", "Int"), () => other);
}

/** What the strings of a tagged template have besides their elements. */
const RAW_STRINGS: Shape = [{ kind: "object", shape: { kind: "list", origin: "raw strings", element: STRING } }];

function getFromList(m: Machine, target: Ref | Data, list: List, key: PropertyKey): Value {
  const found = getIndexed(m, "Array", list.length, (index) => at(list, index), key);
  const name = asIndex(key) ? undefined : toName(key);
  const ofMatch = name && target.kind === "ref" && m.matches.get(target.address)?.get(knownKey(name));
  if (ofMatch) return ofMatch;
  if (name === constant("raw") && !(target.kind === "data" && target.shape.declared))
    return merge(m.coin(), unknown(RAW_STRINGS, m.handle(), REGIONS.frozen), found);
  if (target.kind === "ref" || !target.shape.declared || name === undefined || typeof name === "symbol") return found;
  // An array from outside may have properties besides its elements, as a match has.
  const extra = unknown(ANY, m.handle(), target.region);
  return flatMap(found, (alt) => (alt.kind === "undefined" ? extra : only(alt)));
}

function getFrom(m: Machine, alt: Alt, key: PropertyKey, asPrototype: boolean): Value {
  const name = (): Name => toName(key);
  requirePrivate(m, alt, key);
  switch (alt.kind) {
    case "string":
      return getIndexed(m, "String", length(alt.term), (index) => string(substring(alt.term, index, ONE)), key);
    case "bigint":
      return builtinMember(m, "BigInt", name());
    case "number":
    case "boolean":
    case "symbol":
    case "promise":
      return builtinMember(m, alt.kind[0]!.toUpperCase() + alt.kind.slice(1), name());
    case "closure": {
      const members = alt.env.get(MEMBERS);
      if (typeof members === "object" && knownKey(name()) !== "name") return getKey(m, members, key);
      const label = modelAt(alt.fn.span);
      return orUnlisted(m, builtinMember(m, "Function", name()), label ? { label } : undefined, name());
    }
    case "regexp":
    case "builtin":
    case "token":
      // An object from outside is taken to be made by `Object`, but its real class may have static getters.
      if (alt.kind === "builtin" && alt.name === "Object" && knownKey(name()) === undefined)
        return m.refuse("a computed property of a `constructor`", "Name the property.");
      return (
        m.semantics.builtinProperty(m, alt, knownKey(name())) ??
        builtinMember(m, alt.kind === "regexp" ? "RegExp" : "Function", name())
      );
    case "inherited":
      return getInherited(m, name(), alt.from === "deep");
    case "ambient":
      return ambientProperty(m, alt, name());
    case "ref":
    case "data":
      return getFromObject(m, alt, key, asPrototype);
    default:
      return m.fail();
  }
}

function getFromObject(m: Machine, alt: Ref | Data, key: PropertyKey, asPrototype: boolean): Value {
  noteLook(m, only(alt), lookAt(key));
  if (alt.kind === "data" && alt.region === REGIONS.escaped && alt.shape.kind !== "list") {
    const name = toName(key);
    if (isMemory(knownKey(name))) m.refinements.add(m.refinements.flags, "takesMemory");
    const during = inside("during", alt.handle, m.state.havoc);
    const own = ownProperty(load(m, { ...alt, shape: ANY_RECORD }) as RecordObject, name);
    return typeof name === "symbol"
      ? escapedValue(m)
      : fillHole(own, unknown(ANY, inside("inherited", during, name), REGIONS.escaped));
  }
  if (alt.kind === "data" && alt.shape.kind === "instance")
    return m.semantics.builtinProperty(m, alt, instanceKey(key))!;
  const kind = alt.kind === "data" ? alt.shape.kind : m.peek(alt.address)!.kind;
  if (kind === "record") {
    // A prototype's own prototype may have been replaced too, even by the object itself.
    const { props } = load(m, alt, REPLACED_PROTOTYPE) as RecordObject;
    if (asPrototype && props.has(REPLACED_PROTOTYPE))
      return m.refuse("a chain of replaced prototypes", "Use a Map for computed keys.");
    const stored = lookUp(m, alt, toName(key));
    if (isPrivate(toName(key))) m.failIf(when(stored, (each) => each.kind === "accessor" && !each.get));
    return evaluateProperty(m, stored, only(alt));
  }
  const object = load(m, alt, PLACES.anyName);
  if (object.kind === "list") return getFromList(m, alt, object.list, key);
  if (object.kind === "table")
    return knownKey(toName(key)) === "size" ? integer(object.size) : builtinMember(m, object.of, toName(key));
  // An iterator is its own iterator.
  if (object.kind === "generator" && key === (object.closure.fn.async ? Symbol.asyncIterator : Symbol.iterator))
    return builtin("Object.prototype.valueOf");
  const ofCollection = object.kind === "generator" && inPrelude(object.closure.fn.span);
  if (ofCollection && knownKey(toName(key)) === "next") return builtin("Iterator.prototype.next");
  return m.refuse(
    "a generator or iterator that is driven by hand",
    "Loop over it with `for...of`, or spread it into an array.",
  );
}

export const getKey = (m: Machine, object: Value, key: PropertyKey, asPrototype = false): Value =>
  cases(m, object, (alt) => getFrom(m, alt, key, asPrototype));

export function get(m: Machine, object: Value, key: Value): Value {
  const property = withKey(m, key, (each) => getKey(m, object, each));
  return isUnread(object) ? asUnread(m, property) : property;
}
