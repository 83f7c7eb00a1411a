// Testing for a property: `in` and `Object.hasOwn`.
//
// Sound because the answer is arbitrary for anything but a plain object or an array.
import { within } from "../../smt/arithmetic.js";
import { and, eq, not, or } from "../../smt/logic.js";
import { constant, FALSE, type Term, TRUE } from "../../smt/term.js";
import { modelOf } from "../builtins/models.js";
import { load } from "../data/memory.js";
import { inheritsMethod, lacksPrototype, mayBeCopy } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { at } from "../values/lists.js";
import { knownKey, type Name, ownProperty } from "../values/tables.js";
import type { Alt, RecordObject } from "../values/types.js";
import { isHole } from "../values/value.js";
import { asIndex, isPrivate, type PropertyKey, REPLACED_PROTOTYPE, toName } from "./keys.js";
import { OBJECT_MEMBERS } from "./members.js";
import { lacksPrivate } from "./private-names.js";
import { isPolluted } from "./prototypes.js";

function inRecord(m: Machine, record: RecordObject, name: Name): Term {
  if (record.overridden) return m.coin();
  const own = not(isHole(ownProperty(record, name)));
  if (modelOf(m, record)) return m.coin();
  // The engine gives each error a `stack` and each class a `length`, which are not stored.
  const unstored = record.class ? "length" : record.hidden?.includes("stack") ? "stack" : undefined;
  return unstored && typeof name !== "symbol" ? or(own, and(eq(name, constant(unstored)), m.coin())) : own;
}

/** A declared type lists what its objects inherit beside what they own. */
function isInherited(m: Machine, alt: Alt, key: PropertyKey): Term {
  if (alt.kind !== "data" || alt.shape.kind !== "record" || !alt.shape.declared || typeof key === "symbol")
    return FALSE;
  const isHidden = or(...(alt.shape.hidden ?? []).map((name) => eq(toName(key) as Term, constant(name as string))));
  return isHidden === FALSE ? FALSE : and(isHidden, m.coin());
}

/** Whether the object itself has the property. Arbitrary for what is not a plain object or an array. */
export const hasOwn = (m: Machine, alt: Alt, key: PropertyKey): Term =>
  and(isListed(m, alt, key), not(isInherited(m, alt, key)));

function isListed(m: Machine, alt: Alt, key: PropertyKey): Term {
  if (alt.kind === "ambient") m.refuse(alt.construct, alt.instead);
  if ((alt.kind !== "ref" && alt.kind !== "data") || (alt.kind === "data" && alt.shape.kind === "instance"))
    return m.coin();
  const kind = alt.kind === "data" ? alt.shape.kind : m.peek(alt.address)!.kind;
  const object = load(m, alt, kind === "record" ? knownKey(toName(key)) : undefined);
  if (object.kind === "record") return inRecord(m, object, toName(key));
  const indexed = asIndex(key);
  if (object.kind !== "list" || !indexed) return m.coin();
  return and(indexed.valid, within(indexed.index, object.list.length), not(isHole(at(object.list, indexed.index))));
}

/** The `in` operator, on an object. */
export const has = (m: Machine, alt: Alt, key: PropertyKey): Term =>
  and(isFound(m, alt, key), not(lacksPrivate(m, alt, key)));

function isFound(m: Machine, alt: Alt, key: PropertyKey): Term {
  if (alt.kind === "data" && typeof key === "symbol" && isPrivate(key)) return m.coin();
  const own = mayBeCopy(m, alt) ? hasOwn(m, alt, key) : isListed(m, alt, key);
  const plain =
    alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind !== "instance" && alt.region !== REGIONS.escaped);
  const object = plain && own !== TRUE ? load(m, alt, REPLACED_PROTOTYPE) : undefined;
  if (object?.kind === "list" && asIndex(key) && !isPolluted(m)) return own;
  if (object?.kind !== "record" || object.props.has(REPLACED_PROTOTYPE)) return or(own, m.coin());
  if (object.proto.kind === "ref") return or(own, isFound(m, object.proto, key));
  if (object.proto.kind !== "builtin") return own;
  if (object.proto.name !== "Object.prototype") return or(own, m.coin());
  const name = toName(key);
  const inPollution = hasOwn(m, { kind: "ref", address: m.pollution }, key);
  return typeof name === "symbol"
    ? own
    : or(
        own,
        inheritsMethod(m, alt, name),
        and(
          not(lacksPrototype(m, alt)),
          or(inPollution, ...OBJECT_MEMBERS.map((member) => eq(name, constant(member)))),
        ),
      );
}
