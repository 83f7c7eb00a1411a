// `#private` members. Each has one key for its place in the source, and methods are kept on the prototype.
//
// Sound because a use throws wherever the real object lacks the member, and may throw wherever the key could stand
// for the names of two classes.
import type { Expr, Node } from "../../ir/nodes.js";
import { or } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";
import { load } from "../data/memory.js";
import { isFromOutside, isOfClient } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { ownProperty } from "../values/tables.js";
import type { Alt, Plain, RecordObject } from "../values/types.js";
import { isHole, only, when } from "../values/value.js";
import { isPrivate, type PropertyKey } from "./keys.js";

export const privateKey = ({ id }: Node<"private">): symbol => Symbol.for(`#${id}`);
export const privateKeys = (keys: readonly Expr[]): Set<symbol> =>
  new Set(keys.filter((key) => key.kind === "private").map(privateKey));

/** On an instance, it hides a method of the prototype that the instance has not been given yet. */
export const NOT_YET = only({ kind: "accessor" });
const isNotYet = (alt: Alt): boolean => alt.kind === "accessor" && !alt.get && !alt.set;

const isClass = (m: Machine, proto: Plain): boolean =>
  proto.kind === "ref" && (m.peek(proto.address) as RecordObject).class !== undefined;

/** When the object lacks a private member, though a lookup may find one. */
export function lacksPrivate(m: Machine, alt: Alt, key: PropertyKey): Term {
  if (typeof key !== "symbol" || !isPrivate(key)) return FALSE;
  // A search for one run takes a use to succeed.
  const perhaps = (holds: boolean): Term => (holds && m.mode.rounds === undefined ? m.coin() : FALSE);
  const isAmbiguous = (m.privateNames.get(key) ?? 0) > 1;
  if (alt.kind !== "ref") return perhaps(isAmbiguous || (alt.kind === "data" && alt.region === REGIONS.escaped));
  const object = load(m, alt, key);
  if (object.kind !== "record" || object.site.startsWith("prototype")) return TRUE;
  const own = ownProperty(object, key);
  if (object.class) return or(isHole(own), perhaps(isAmbiguous));
  // The `this` of a static entry may be a subclass.
  return or(when(own, isNotYet), perhaps(isAmbiguous || isClass(m, object.proto)));
}

/** Comes before a read or a write of `key`. */
export function requirePrivate(m: Machine, alt: Alt, key: PropertyKey): void {
  if (typeof key !== "symbol" || !isPrivate(key)) return;
  // No type shows the private members of an object from outside, and the door cannot look at them.
  if (isFromOutside(m, alt) || isOfClient(m, alt))
    m.refuse("a `#private` member of an object that it took for data", "Use `private`, or pass the value itself.");
  m.failIf(lacksPrivate(m, alt, key));
}
