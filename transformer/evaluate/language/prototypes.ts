// What a lookup finds once it reaches a built-in prototype.
//
// Sound because a known name gives the real member, and a computed one gives anything that the prototype has.
import { any, eq } from "../../smt/logic.js";
import { constant, type Term } from "../../smt/term.js";
import { load } from "../data/memory.js";
import { unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import { PRIMITIVE } from "../values/shapes.js";
import { knownKey, type Name, ownProperty } from "../values/tables.js";
import type { Plain, RecordObject, Value } from "../values/types.js";
import { builtin, fillHole, integer, literal, merge, NULL, only, string, UNDEFINED } from "../values/value.js";
import { isPrivate } from "./keys.js";
import {
  ERROR_CLASSES,
  isDataMember,
  isInheritedMember,
  isMemberOf,
  isNewer,
  memberName,
  OBJECT_MEMBERS,
} from "./members.js";

const FUNCTION_CONSTRUCTOR: Plain = {
  kind: "ambient",
  construct: "a value that may be the Function constructor, which turns text into code",
  instead: "Call the function that you mean by its name.",
};

const inherited = (from: "Object" | "another" | "deep"): Value => only({ kind: "inherited", from });
const anyPrimitive = (m: Machine): Value => unknown(PRIMITIVE, m.handle(), REGIONS.frozen);

/** A value that is not read. If it is an object, it could act unseen. */
export const primitiveOr = (m: Machine, ambient: Plain): Value => merge(m.coin(), only(ambient), anyPrimitive(m));

/** The `this` of a function that is called by what the prover does not follow: an entry's caller, a timer, a library. */
export const unknownReceiver = (m: Machine): Value =>
  primitiveOr(m, {
    kind: "ambient",
    construct: "`this` in a function whose caller chooses it",
    instead: "Use a parameter, an arrow function, or a method of a class.",
  });

/** A method that some versions of Node, or some objects of a class, lack. A search for one run takes it to be there. */
export const perhaps = (m: Machine, method: Value, otherwise = UNDEFINED): Value =>
  m.mode.rounds === undefined ? merge(m.coin(), method, otherwise) : method;

/** Whether an array may inherit an element. */
export function isPolluted(m: Machine): boolean {
  const { more, props } = load(m, { kind: "ref", address: m.pollution }) as RecordObject;
  return more !== undefined || [...props.keys()].some((key) => typeof key === "string" && /^\d/.test(key));
}

/** What has been written to `Object.prototype` through a computed key. */
export function polluted(m: Machine, name: Name): Value {
  const record = load(m, { kind: "ref", address: m.pollution }, knownKey(name)) as RecordObject;
  return fillHole(ownProperty(record, name), UNDEFINED);
}

function computedMember(m: Machine, owner: string, name: Term): Value {
  if (owner === "Function") return merge(m.coin(), primitiveOr(m, FUNCTION_CONSTRUCTOR), polluted(m, name));
  if (owner === "Object") {
    const isMember = any(OBJECT_MEMBERS.map((member) => eq(name, constant(member))));
    return merge(isMember, inherited("Object"), polluted(m, name));
  }
  const method = merge(m.coin(), inherited("another"), polluted(m, name));
  const onlyMethods = ["Array", "String", "Number", "Boolean", "BigInt", "Promise"].includes(owner);
  const member = onlyMethods ? method : merge(m.coin(), anyPrimitive(m), method);
  return merge(eq(name, constant("__proto__")), inherited("deep"), member);
}

/** A member of a built-in prototype, or of `Object.prototype` behind it. */
export function builtinMember(m: Machine, owner: string, name: Name): Value {
  if (isPrivate(name)) return m.fail();
  const key = knownKey(name);
  if (key === undefined) return computedMember(m, owner, name as Term);
  if (key === "constructor") return owner === "Function" ? only(FUNCTION_CONSTRUCTOR) : builtin(owner);
  if (key === "__proto__") return inherited("deep");
  if (owner === "Function") {
    if (key === "name") return string(m.fresh("name", "String"));
    if (key === "length") return integer(m.fresh("arity", "Int", { low: 0, high: 2 ** 16 }));
    if (key === Symbol.toStringTag) return anyPrimitive(m);
    if (key === "prototype") return merge(m.coin(), inherited("deep"), UNDEFINED);
  }
  if (ERROR_CLASSES.includes(owner)) {
    if (key === "name" || key === "message") return literal(key === "name" ? owner : "");
    if (key === "stack") return string(m.fresh("stack", "String"));
  }
  if (isDataMember(owner, key)) {
    m.mayFail();
    return anyPrimitive(m);
  }
  if (isNewer(`${owner}.prototype`, key)) return perhaps(m, builtin(memberName(owner, key)));
  const holder = [owner, "Object"].find((each) => isMemberOf(each, key));
  return holder ? builtin(memberName(holder, key)) : polluted(m, name);
}

/** A property of something that was itself found on a built-in prototype. */
export function getInherited(m: Machine, name: Name, deep: boolean): Value {
  const key = knownKey(name);
  if (key !== undefined && !deep && !isInheritedMember(key)) return polluted(m, name);
  const nameOrLength = merge(m.coin(), string(m.fresh("name", "String")), integer(m.fresh("arity", "Int")));
  const data = merge(m.coin(), deep ? anyPrimitive(m) : nameOrLength, polluted(m, name));
  if (key === "name" || key === "length") return data;
  return merge(m.coin(), inherited("deep"), merge(m.coin(), NULL, data));
}
