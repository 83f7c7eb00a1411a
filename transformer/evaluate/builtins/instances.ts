// Dates, URLs, formatters, and any other built-in object that plain data can hold.
//
// Sound because nothing is known of their state but that it stays the same between two writes to their region, and
// every method that may change anything counts as such a write.
import { le } from "../../smt/arithmetic.js";
import { and, key } from "../../smt/logic.js";
import { length, matches } from "../../smt/strings.js";
import { applyNamed, constant, type Term } from "../../smt/term.js";
import { escape, wildValue } from "../data/escape.js";
import { cases, disturb, keyTerm } from "../data/memory.js";
import { noteRead } from "../data/races.js";
import { PLACES } from "../data/smudge.js";
import { inside, unknown } from "../data/unknown.js";
import { isPrimitive } from "../language/convert.js";
import { inspect, refuseIterators } from "../language/hooks.js";
import { INSTANCE_PROTOTYPES, isInstanceMethod } from "../language/members.js";
import { INSTANCE_STATE } from "../language/write.js";
import { type Machine, REGIONS } from "../machine.js";
import { argument, elementsOf, knownItems } from "../values/lists.js";
import { ANY, BOOLEAN, exactly, NUMBER, STRING } from "../values/shapes.js";
import type { Data, Key, RegionObject, Shape, Value } from "../values/types.js";
import { builtin, knownText, merge, only, string } from "../values/value.js";
import { callDateMethod } from "./dates.js";
import { callBack, instance } from "./harmless.js";
import { choose, type Invocation } from "./native.js";

export const INSTANCE_METHOD = "<method> ";

const className = (data: Data): string => (data.shape.kind === "instance" ? data.shape.name : "");

/** What a method of a library's value returns. */
const libraryResult = ({ shape }: Data, method: Key): Shape | undefined =>
  shape.kind === "instance" ? shape.methods?.get(method) : undefined;

/** Names the state of the object now. */
function stateOf(m: Machine, { handle, region }: Data): Term {
  noteRead(m, region < 0 ? REGIONS.outside : region, INSTANCE_STATE);
  const stamp = (m.peek(region) as RegionObject | undefined)?.stamp;
  return inside("during", handle, stamp ?? (region === REGIONS.shared ? m.handle() : m.state.epoch));
}

function propertyShape(owner: string, name: Key | undefined): Shape {
  if (owner === "URL" && name === "searchParams") return instance("URLSearchParams");
  if (owner === "URL" && typeof name === "string" && name in URL.prototype && name !== "constructor") return STRING;
  return owner === "Error" && (name === "message" || name === "name") ? STRING : ANY;
}

export function instanceProperty(m: Machine, data: Data, name: Key | undefined): Value {
  m.reads.note(data.shape, name);
  if (name !== undefined && (libraryResult(data, name) ?? isInstanceMethod(className(data), name)))
    return builtin(INSTANCE_METHOD + String(name));
  // Matching moves a pattern's `lastIndex`, and does not count as a write.
  const handle = name === undefined || name === "lastIndex" ? m.handle() : inside(`.${String(name)}`, stateOf(m, data));
  const value = unknown(propertyShape(className(data), name), handle, data.region);
  const mayBeCode = name === undefined || name === "constructor" || name === "__proto__";
  return mayBeCode ? merge(m.coin(), only({ kind: "inherited", from: "deep" }), value) : value;
}

const READERS =
  /^(?:get|to|format|has|is|read|equals|compare|resolvedOptions|select|valueOf|includes|indexOf|keys|values|entries|at$|of$)/;

function resultShape(owner: string, name: string): Shape {
  if (owner === "Date") return /^to.*String$/.test(name) ? STRING : /^(?:get|set|valueOf)/.test(name) ? NUMBER : ANY;
  if ((owner === "URLSearchParams" || owner === "Headers") && name === "get")
    return [...STRING, exactly({ kind: "null" })];
  if (owner === "Hash") return instance("Hash");
  if (owner === "") return ANY;
  if (["toString", "format", "formatRange", "select", "decode"].includes(name)) return STRING;
  return name === "has" || name === "test" ? BOOLEAN : name === "compare" ? NUMBER : ANY;
}

/** Given this many primitives. */
function neverThrows(owner: string, name: string, count: number): boolean {
  const method: unknown = Object.getOwnPropertyDescriptor(INSTANCE_PROTOTYPES[owner] ?? {}, name)?.value;
  if (typeof method !== "function" || !/^(?:get|set|has|valueOf|toString|append|delete)/.test(name)) return false;
  return owner === "Date" || (owner !== "Uint8Array" && count >= method.length);
}

export function callInstanceMethod(m: Machine, name: string, { self, args }: Invocation): Value {
  const values = elementsOf(args);
  const primitive =
    knownItems(args) &&
    values.every((value) =>
      value.every(({ alt }) => isPrimitive(alt) && alt.kind !== "bigint" && alt.kind !== "symbol"),
    );
  refuseIterators(m, values);
  inspect(m, values);
  return cases(m, self, (data) => {
    const known = data.kind === "data" && data.shape.kind === "instance";
    // Without its receiver a method throws, unless it is a formatter's, which is bound.
    if (!known) {
      m.mayFail();
      return unknown(ANY, m.handle(), REGIONS.frozen);
    }
    const ofDate = callDateMethod(m, data, name, args);
    if (ofDate) return ofDate;
    const owner = className(data);
    if (name === "encodeInto") escape(m, ...values);
    callBack(m, values, ANY, data.region);
    if (!primitive || !neverThrows(owner, name, values.length)) m.mayFail();
    const reads =
      READERS.test(name) ||
      ["forEach", "map", "filter", "find", "some", "every", "reduce", "slice", "join"].includes(name);
    const stable = reads && primitive && owner !== "Intl";
    const handle = stable
      ? inside("result", stateOf(m, data), key(name), ...values.map((value) => keyTerm(m, value)))
      : m.handle();
    m.lose(handle, `where it comes out of \`${name}\`, which is not modelled exactly`);
    if (!reads && owner === "") keepIn(m, data, values);
    else if (!reads && owner !== "RegExp" && !owner.startsWith("Text")) disturb(m, data, [[INSTANCE_STATE]]);
    if (owner === "Date" && name === "toISOString")
      return string(applyNamed("ISO date", "String", [handle], { law: isIsoDate }));
    if (owner === "Hash" && name === "digest") return digest(m, data, argument(args, 0));
    const declared = libraryResult(data, name);
    if (!declared) return unknown(resultShape(owner, name), handle, data.region);
    m.assumptions.add(`the methods of ${owner} make no effects, and return what they declare`);
    return choose(m, declared, () => unknown(declared, handle, data.region));
  });
}

const isIsoDate = (text: Term): Term =>
  and(matches(text, "/^[-+0-9T:]+\\.\\d\\d\\dZ$"), le(constant(24), length(text)), le(length(text), constant(27)));

/** Text in an encoding that Node knows, and bytes otherwise. */
function digest(m: Machine, hash: Data, encoding: Value): Value {
  const textual = ["hex", "base64", "base64url"].includes(knownText(encoding) ?? "");
  return unknown(textual ? STRING : [...STRING, ...instance("")], m.handle(), hash.region);
}

/** It may be a Set or a Map, which keeps what it is given and can give it back as data. */
function keepIn(m: Machine, data: Data, values: Value[]): void {
  const holdsObjects = values.some((value) => value.some(({ alt }) => !isPrimitive(alt)));
  if (holdsObjects) escape(m, ...values);
  const kept = values.map((value) => (value.every(({ alt }) => isPrimitive(alt)) ? value : wildValue(m)));
  disturb(m, data, [[INSTANCE_STATE], [PLACES.keys, ...kept], [PLACES.values, ...kept]]);
}
