// Reading a property: `get` and `in`.
//
// Sound because lookup follows the specification for the objects that the program made, including what a computed
// key can find on `Object.prototype`, and gives an arbitrary value wherever the holder is not known.
import { floor, isInteger, le, within } from "../../smt/arithmetic.js";
import { and, any, constantLeaves, eq, not, or } from "../../smt/logic.js";
import { length, substring, textOf } from "../../smt/strings.js";
import { constant, FALSE, ONE, type Term, TRUE, ZERO } from "../../smt/term.js";
import { wildValue } from "../data/escape.js";
import { cases, load } from "../data/memory.js";
import { PLACES } from "../data/smudge.js";
import { inside, unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import { at, listOf } from "../values/lists.js";
import { ANY, ANY_RECORD } from "../values/shapes.js";
import { knownKey, type Name, ownProperty } from "../values/tables.js";
import type { Alt, Data, List, Num, Plain, RecordObject, Ref, Value } from "../values/types.js";
import {
  builtin,
  fillHole,
  flatMap,
  integer,
  isHole,
  keep,
  literal,
  merge,
  numeral,
  only,
  string,
  UNDEFINED,
} from "../values/value.js";
import { numberToText, textOfPrimitive, toPrimitive } from "./convert.js";
import { ERROR_CLASSES, isInheritedMember, isMemberOf, memberName, OBJECT_MEMBERS } from "./members.js";

/** A number is kept as one, since it is usually an index. */
export type PropertyKey = Name | Num;

/** Where a write to a computed key that turns out to be `__proto__` puts the new prototype. */
export const REPLACED_PROTOTYPE = Symbol("#prototype");

const FUNCTION_CONSTRUCTOR: Alt = {
  kind: "ambient",
  construct: "a value that may be the Function constructor, which turns text into code",
  instead: "Call the function that you mean by its name.",
};

const isNum = (key: PropertyKey): key is Num => typeof key !== "symbol" && "nan" in key;
export const toName = (key: PropertyKey): Name => (isNum(key) ? numberToText(key) : key);
const isPrivate = (name: Name): boolean => typeof name === "symbol" && name.description!.startsWith("#");
const inherited = (deep: boolean): Value => only({ kind: "inherited", deep });

/** The key as an array index, if it is written as one. */
export function asIndex(key: PropertyKey): { valid: Term; index: Term } | undefined {
  const text = isNum(key) || typeof key === "symbol" ? undefined : textOf(key);
  const number = isNum(key)
    ? key
    : text !== undefined && String(Number(text)) === text
      ? numeral(Number(text))
      : undefined;
  return (
    number && { valid: and(not(number.nan), isInteger(number.real), le(ZERO, number.real)), index: floor(number.real) }
  );
}

/** Converts a key, and runs `use` for each that it may be. A choice among a few strings is taken apart. */
export function withKey(m: Machine, key: Value, use: (key: PropertyKey) => Value | void): Value {
  return cases(m, toPrimitive(m, key), (alt) => {
    if (alt.kind === "symbol") return use(alt.key);
    if (alt.kind === "number") return use(alt);
    const text = textOfPrimitive(m, only(alt));
    const among = ([first, ...others]: Term[]): Value | void =>
      others.length === 0
        ? use(first!)
        : m.branch(
            eq(text, first!),
            () => use(first!),
            () => among(others),
          );
    return among(constantLeaves(text) ?? [text]);
  });
}

/** What has been written to `Object.prototype` through a computed key. */
function polluted(m: Machine, name: Name): Value {
  const record = load(m, { kind: "ref", address: m.pollution }, knownKey(name)) as RecordObject;
  return fillHole(ownProperty(record, name), UNDEFINED);
}

/** A member of a built-in prototype, or of `Object.prototype` behind it. */
function builtinMember(m: Machine, owner: string, name: Name): Value {
  if (isPrivate(name)) return m.fail();
  const key = knownKey(name);
  if (key === undefined) {
    const text = name as Term;
    if (owner === "Function") return only(FUNCTION_CONSTRUCTOR);
    const isPrototype = eq(text, constant("__proto__"));
    if (owner !== "Object")
      return merge(isPrototype, inherited(true), merge(m.coin(), inherited(false), polluted(m, name)));
    return merge(any(OBJECT_MEMBERS.map((member) => eq(text, constant(member)))), inherited(false), polluted(m, name));
  }
  if (key === "constructor") return owner === "Function" ? only(FUNCTION_CONSTRUCTOR) : builtin(owner);
  if (key === "__proto__") return inherited(true);
  if (owner === "Function" && key === "name") return string(m.fresh("name", "String"));
  if (owner === "Function" && key === "length") return integer(m.fresh("arity", "Int", { low: 0, high: 2 ** 16 }));
  if (owner === "Function" && key === "prototype") return inherited(true);
  if (ERROR_CLASSES.includes(owner) && (key === "name" || key === "message"))
    return literal(key === "name" ? owner : "");
  if (ERROR_CLASSES.includes(owner) && key === "stack") return string(m.fresh("stack", "String"));
  const holder = isMemberOf(owner, key) ? owner : isMemberOf("Object", key) ? "Object" : undefined;
  return holder ? builtin(memberName(holder, key)) : polluted(m, name);
}

/** The own or inherited property as it is stored: an accessor is not run. */
export function lookUp(m: Machine, holder: Ref | Data, name: Name, outside = false): Value {
  const key = knownKey(name);
  const record = load(m, holder, key) as RecordObject;
  const replaced = key === undefined ? record.overridden?.values().next().value : record.overridden?.get(key);
  if (replaced) {
    const where = `${replaced.file}:${replaced.line}`;
    return m.refuse(`a member that may be overridden, at ${where}`, "Make it a `#private` method or a plain function.");
  }
  const own = ownProperty(record, name);
  const missing = m.simplify(isHole(own));
  const present = (): Value => keep(own, (alt) => alt.kind !== "hole");
  if (missing === FALSE) return present();
  const fromPrototype = (proto: Plain): Value => {
    if (proto.kind === "ref") return lookUp(m, proto, name, outside || record.overridden !== undefined);
    if (proto.kind !== "builtin") return isPrivate(name) ? m.fail() : UNDEFINED;
    if ((outside || record.overridden) && (key === undefined || !isMemberOf("Object", key))) {
      return m.refuse(
        "a property that the class does not declare, on an object from outside the run",
        "Declare it as a field.",
      );
    }
    return builtinMember(m, record.class ? "Function" : proto.name.replace(/\.prototype$/, ""), name);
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
  return m.branch(
    guard,
    () => {
      if (alt.kind === "field") return m.semantics.readGlobal(m, alt.global);
      return alt.kind === "accessor" && alt.get ? m.call(only(alt.get), self, listOf([])) : UNDEFINED;
    },
    () =>
      evaluateProperty(
        m,
        keep(stored, (other) => other !== alt),
        self,
      ),
  );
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

const isPolluted = (m: Machine): boolean => (m.peek(m.pollution) as RecordObject).more !== undefined;

function getFromList(m: Machine, target: Ref | Data, list: List, key: PropertyKey): Value {
  const found = getIndexed(m, "Array", list.length, (index) => at(list, index), key);
  const name = asIndex(key) ? undefined : toName(key);
  if (target.kind === "ref" || !target.shape.declared || name === undefined || typeof name === "symbol") return found;
  // An array from outside may have properties besides its elements, as a match has.
  const extra = unknown(ANY, m.handle(), target.region);
  return flatMap(found, (alt) => (alt.kind === "undefined" ? extra : only(alt)));
}

function getInherited(m: Machine, name: Name, deep: boolean): Value {
  const key = knownKey(name);
  if (key !== undefined && !deep && !isInheritedMember(key)) return polluted(m, name);
  const primitive = merge(m.coin(), string(m.fresh("name", "String")), integer(m.fresh("arity", "Int")));
  if (key === "name" || key === "length") return merge(m.coin(), primitive, polluted(m, name));
  return merge(m.coin(), inherited(true), merge(m.coin(), primitive, polluted(m, name)));
}

function getFrom(m: Machine, alt: Alt, key: PropertyKey, asPrototype: boolean): Value {
  const name = (): Name => toName(key);
  switch (alt.kind) {
    case "string":
      return getIndexed(m, "String", length(alt.term), (index) => string(substring(alt.term, index, ONE)), key);
    case "number":
    case "boolean":
    case "bigint":
    case "symbol":
    case "promise":
      return builtinMember(
        m,
        alt.kind === "bigint" ? "BigInt" : alt.kind[0]!.toUpperCase() + alt.kind.slice(1),
        name(),
      );
    case "closure":
      return builtinMember(m, "Function", name());
    case "regexp":
    case "builtin":
    case "token":
      return (
        m.semantics.builtinProperty(m, alt, knownKey(name())) ??
        builtinMember(m, alt.kind === "regexp" ? "RegExp" : "Function", name())
      );
    case "inherited":
      return getInherited(m, name(), alt.deep);
    case "ambient":
      return m.refuse(alt.construct, alt.instead);
    case "ref":
    case "data":
      return getFromObject(m, alt, key, asPrototype);
    default:
      return m.fail();
  }
}

function getFromObject(m: Machine, alt: Ref | Data, key: PropertyKey, asPrototype: boolean): Value {
  if (alt.kind === "data" && alt.region === REGIONS.wild && alt.shape.kind !== "list") {
    const name = toName(key);
    const during = inside("during", alt.handle, m.state.epoch);
    const own = ownProperty(load(m, { ...alt, shape: ANY_RECORD }) as RecordObject, name);
    return typeof name === "symbol"
      ? wildValue(m)
      : fillHole(own, unknown(ANY, inside("inherited", during, name), REGIONS.wild));
  }
  if (alt.kind === "data" && alt.shape.kind === "instance")
    return m.semantics.builtinProperty(m, alt, knownKey(toName(key)))!;
  const kind = alt.kind === "data" ? alt.shape.kind : m.peek(alt.address)!.kind;
  if (kind === "record") {
    // A prototype's own prototype may have been replaced too, even by the object itself.
    const { props } = load(m, alt, REPLACED_PROTOTYPE) as RecordObject;
    if (asPrototype && props.has(REPLACED_PROTOTYPE))
      return m.refuse("a chain of replaced prototypes", "Use a Map for computed keys.");
    return evaluateProperty(m, lookUp(m, alt, toName(key)), only(alt));
  }
  const object = load(m, alt, PLACES.anyName);
  if (object.kind === "list") return getFromList(m, alt, object.list, key);
  if (object.kind === "table")
    return knownKey(toName(key)) === "size" ? integer(object.size) : builtinMember(m, object.of, toName(key));
  return m.refuse(
    "a generator or iterator that is driven by hand",
    "Loop over it with `for...of`, or spread it into an array.",
  );
}

export const getKey = (m: Machine, object: Value, key: PropertyKey, asPrototype = false): Value =>
  cases(m, object, (alt) => getFrom(m, alt, key, asPrototype));

export const get = (m: Machine, object: Value, key: Value): Value => withKey(m, key, (each) => getKey(m, object, each));

/** Whether the object itself has the property. Arbitrary for what is not a plain object or an array. */
export function hasOwn(m: Machine, alt: Alt, key: PropertyKey): Term {
  if ((alt.kind !== "ref" && alt.kind !== "data") || (alt.kind === "data" && alt.shape.kind === "instance"))
    return m.coin();
  const kind = alt.kind === "data" ? alt.shape.kind : m.peek(alt.address)!.kind;
  const object = load(m, alt, kind === "record" ? knownKey(toName(key)) : undefined);
  if (object.kind === "record") return object.overridden ? m.coin() : not(isHole(ownProperty(object, toName(key))));
  const indexed = asIndex(key);
  if (object.kind !== "list" || !indexed) return m.coin();
  return and(indexed.valid, within(indexed.index, object.list.length), not(isHole(at(object.list, indexed.index))));
}

/** The `in` operator, on an object. */
export function has(m: Machine, alt: Alt, key: PropertyKey): Term {
  const own = hasOwn(m, alt, key);
  const plain =
    alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind !== "instance" && alt.region !== REGIONS.wild);
  const object = plain && own !== TRUE ? load(m, alt, REPLACED_PROTOTYPE) : undefined;
  if (object?.kind === "list" && asIndex(key) && !isPolluted(m)) return own;
  if (object?.kind !== "record" || object.props.has(REPLACED_PROTOTYPE)) return or(own, m.coin());
  if (object.proto.kind === "ref") return or(own, has(m, object.proto, key));
  if (object.proto.kind !== "builtin") return own;
  if (object.proto.name !== "Object.prototype") return or(own, m.coin());
  const name = toName(key);
  const inPollution = hasOwn(m, { kind: "ref", address: m.pollution }, key);
  return typeof name === "symbol"
    ? own
    : or(own, inPollution, ...OBJECT_MEMBERS.map((member) => eq(name, constant(member))));
}
