// Dates, URLs, formatters, and any other built-in object that plain data can hold.
//
// Sound because nothing is known of their state but that it stays the same between two writes to their region, and
// every method that may change anything counts as such a write. Views of one memory are in one region, but for those
// that ./bytes.ts lends, which cannot be written to and are arbitrary at each read.
import { key } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { callUnread, escape, escapedValue } from "../data/escape.js";
import { cases, disturb, keyTerm, resolve } from "../data/memory.js";
import { noteRead } from "../data/races.js";
import { expand, inside, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { isPlain, isPrimitive } from "../language/convert.js";
import { inspect, refuseIterators } from "../language/hooks.js";
import {
  ELEMENT,
  instanceMember,
  isClosed,
  isInstanceMethod,
  isMemory,
  isTypedArray,
} from "../language/instance-members.js";
import { perhaps, primitiveOr } from "../language/prototypes.js";
import { INSTANCE_STATE } from "../language/write.js";
import { type Machine, REGIONS } from "../machine.js";
import { argument, elementsOf, knownItems } from "../values/lists.js";
import { ANY, BOOLEAN, exactly, NUMBER, STRING } from "../values/shapes.js";
import type { Alt, Data, Key, List, RegionObject, Shape, Value } from "../values/types.js";
import { builtin, flatMap, knownText, merge, number, only, string } from "../values/value.js";
import { callDateMethod, isoDate, timeInState } from "./dates.js";
import { callBack, instance } from "./harmless.js";
import { choose, type Invocation } from "./native.js";

export const INSTANCE_METHOD = "<method> ";

const className = (data: Data): string => (data.shape.kind === "instance" ? data.shape.name : "");

/** What a method of a library's value returns. */
const libraryResult = ({ shape }: Data, method: Key): Shape | undefined =>
  shape.kind === "instance" ? shape.methods?.get(method) : undefined;

/** Whether what `name` reads can change with no write to the object's region. */
function changesUnseen(data: Data, name: Key | undefined): boolean {
  const owner = className(data);
  if (["AbortSignal", "Timeout", "Immediate"].includes(owner) || name === "lastIndex") return true;
  return data.region === REGIONS.frozen && (owner === "" || owner === "Uint8Array") && name !== "length";
}

/** Names the state of the object now. */
function stateOf(m: Machine, { handle, region }: Data): Term {
  noteRead(m, region < 0 ? REGIONS.outside : region, INSTANCE_STATE);
  const stamp = (m.peek(region) as RegionObject | undefined)?.stamp;
  return inside("during", handle, stamp ?? (region === REGIONS.shared ? m.handle() : m.state.havoc));
}

function propertyShape(owner: string, name: Key | undefined): Shape {
  if (owner === "URL" && name === "searchParams") return instance("URLSearchParams");
  if (owner === "URL" && typeof name === "string" && name in URL.prototype && name !== "constructor") return STRING;
  return owner === "Error" && (name === "message" || name === "name") ? STRING : ANY;
}

/** It is named with its class, since a model of one class's method says nothing of another's. */
export const instanceMethod = (alt: Alt, name: Key): Value | undefined =>
  alt.kind === "data" && alt.shape.kind === "instance"
    ? builtin(`${INSTANCE_METHOD}${alt.shape.name}#${String(name)}`)
    : undefined;

function unlisted(m: Machine, owner: string, name: Key | undefined): Value {
  const member = name === undefined ? "a computed member" : `\`${String(name === ELEMENT ? "[index]" : name)}\``;
  const [why, instead] = isMemory(name)
    ? ["which may hold other code's bytes", "Use the view itself, or its `subarray`."]
    : ["which it has no model of", "Write it with other built-ins, or move it to `effectFree` code."];
  const construct = `${member} of ${owner ? `a built-in ${owner}` : "what may be a built-in object"}, ${why}`;
  m.mayFail();
  return primitiveOr(m, { kind: "ambient", construct, instead });
}

/** A property may also be whatever the run has stored on an object of the region. */
function orWritten(m: Machine, { region }: Data, own: Value): Value {
  const written = (m.peek(region) as RegionObject | undefined)?.weakUpdates.get(INSTANCE_STATE) ?? [];
  return written.length > 0 ? merge(m.coin(), unknown(written, m.handle(), region), own) : own;
}

export function instanceProperty(m: Machine, data: Data, key: Key | undefined): Value {
  const [owner, name] = [className(data), key === ELEMENT ? undefined : key];
  m.reads.note(data, name);
  const member = name !== undefined && libraryResult(data, name) ? "method" : instanceMember(owner, key);
  if (member === "method") return instanceMethod(data, name!)!;
  if (member === "unlisted") return unlisted(m, owner, key);
  if (isMemory(name)) m.refinements.add(m.refinements.flags, "takesMemory");
  const isStable = name !== undefined && !changesUnseen(data, name);
  // A clone has its original's handle, but that of an error has few of its properties.
  const copy = m.holdsTwins(data.region) && !isClosed(owner) ? ` in ${data.region}` : "";
  const handle = isStable ? inside(`.${String(name)}${copy}`, stateOf(m, data)) : m.handle();
  const own = unknown(propertyShape(owner, name), handle, data.region);
  const value = isClosed(owner) && name !== "lastIndex" ? own : orWritten(m, data, own);
  if (member === "perhaps") return perhaps(m, instanceMethod(data, name!)!, isClosed(owner) ? undefined : value);
  const mayBeCode = key === undefined || name === "constructor" || name === "__proto__";
  return mayBeCode ? merge(m.coin(), only({ kind: "inherited", from: "deep" }), value) : value;
}

const READERS =
  /^(?:get(?!OrInsert)|to|format|has|is|read|equals|compare|resolvedOptions|select|valueOf|includes|indexOf|lastIndexOf|keys|values|entries|forEach|map|filter|find|some|every|slice|subarray|join|at$|of$|copy$)/;
/** The methods of bytes that give bytes. */
const VIEWS = /^(?:slice|subarray|fill|reverse|sort|swap\d+|copyWithin|valueOf|map|filter|with|toSorted|toReversed)$/;
/** The argument that a method writes to. */
const TARGETS = new Map([
  ["copy", 0],
  ["encodeInto", 1],
]);

function resultShape(owner: string, name: string): Shape {
  if (/^(?:keys|values|entries)$/.test(name)) return [...(isClosed(owner) ? [] : ANY), ...instance("Iterator")];
  if (owner === "Date") return /^to.*String$/.test(name) ? STRING : /^(?:get|set|valueOf)/.test(name) ? NUMBER : ANY;
  if ((owner === "URLSearchParams" || owner === "Headers") && name === "get")
    return [...STRING, exactly({ kind: "null" })];
  if (/^(?:Hash|Timeout|Immediate)$/.test(owner) && /^(?:update|copy|ref|unref|close|valueOf)$/.test(name))
    return instance(owner);
  if (isTypedArray(owner) && VIEWS.test(name)) return instance(owner);
  if (owner === "TextEncoder" && name === "encode") return instance("Uint8Array");
  if (name === "valueOf" && isClosed(owner)) return instance(owner);
  if (owner === "") return ANY;
  if (["toString", "format", "formatRange", "select", "decode"].includes(name)) return STRING;
  return name === "has" || name === "test" ? BOOLEAN : name === "compare" ? NUMBER : ANY;
}

/** Given this many plain primitives. */
function neverThrows(owner: string, name: string, count: number): boolean {
  if (instanceMember(owner, name) !== "method") return false;
  if (owner === "Timeout" || owner === "Immediate") return true;
  if (owner === "Date") return /^(?:get|set|valueOf|toString)/.test(name);
  if (owner === "URLSearchParams" && /^(?:get|has|delete|set|append)/.test(name))
    return count >= (name === "set" || name === "append" ? 2 : 1);
  return name === "toString" && /^(?:URL|URLSearchParams|Error|RegExp)$/.test(owner);
}

function changes(owner: string, name: string): boolean {
  if (READERS.test(name) || /^(?:Text|Timeout|Immediate)/.test(owner)) return false;
  if (owner === "RegExp") return name === "compile";
  // A name that no class of these has may still be a boxed primitive's method, which changes nothing.
  return owner !== "" || isInstanceMethod(name);
}

/** Two calls on one state give equal primitives, but each makes its own objects, unless it only looks one up. */
function resultOf(m: Machine, data: Data, name: string, handle: Term): Value {
  const result = unknown(resultShape(className(data), name), handle, data.region);
  if (name === "get" || name === "at" || !READERS.test(name)) return result;
  return flatMap(expand(result), (alt) => only(alt.kind === "data" ? { ...alt, handle: m.handle() } : alt));
}

function writeInto(m: Machine, target: Value): void {
  cases(m, target, (alt) => {
    if (alt.kind === "data" && alt.shape.kind === "instance") disturb(m, alt, [[INSTANCE_STATE]]);
  });
}

function callOn(m: Machine, data: Data, name: string, args: List): Value {
  const [owner, values] = [className(data), elementsOf(args)];
  const primitive = knownItems(args) && values.flat().every(({ alt }) => isPlain(alt));
  callBack(m, values, ANY, data.region);
  if (!primitive || !neverThrows(owner, name, values.length)) m.mayFail();
  if (TARGETS.has(name)) writeInto(m, argument(args, TARGETS.get(name)!));
  const stable = READERS.test(name) && primitive && owner !== "Intl" && !changesUnseen(data, name);
  if (owner === "Date" && stable && /^(?:getTime|valueOf|toISOString)$/.test(name)) {
    const time = timeInState(stateOf(m, data));
    m.lose(time.real.args[0]!, `where it comes out of \`${name}\`, which is not modelled exactly`);
    return name === "toISOString" ? string(isoDate(time)) : number(time);
  }
  const handle = stable
    ? inside("result", stateOf(m, data), key(name), ...values.map((value) => keyTerm(m, value)))
    : m.handle();
  m.lose(handle, `where it comes out of \`${name}\`, which is not modelled exactly`);
  if (changes(owner, name) && owner === "") keepIn(m, data, values);
  else if (changes(owner, name)) disturb(m, data, [[INSTANCE_STATE]]);
  if (owner === "Hash" && name === "digest") return digest(m, data, argument(args, 0));
  const declared = libraryResult(data, name);
  if (!declared) return resultOf(m, data, name, handle);
  m.assumptions.add(`the methods of ${owner} make no effects, and return what they declare`);
  return choose(m, declared, () => unknown(declared, handle, data.region), []);
}

/** Whether a function among the arguments is given more than what the object holds, or what it returns is kept. */
function passesObjectsOn(m: Machine, name: string, values: Value[]): boolean {
  const isFunction = (value: Value): boolean =>
    value.some(({ alt }) => alt.kind === "closure" || alt.kind === "token" || alt.kind === "builtin");
  const objects = values.filter((value) => resolve(m, value).some(({ alt }) => !isPrimitive(alt)));
  return values.some(isFunction) && (objects.length > 1 || /^(?:reduce|getOrInsert)/.test(name));
}

export function callInstanceMethod(m: Machine, method: string, { self, args }: Invocation): Value {
  const [owner, name] = method.slice(INSTANCE_METHOD.length).split(/#(.*)/s) as [string, string];
  const values = elementsOf(args);
  refuseIterators(m, values);
  inspect(m, values);
  return cases(m, self, (data) => {
    // Without its receiver a method throws, unless it is a formatter's, which is bound.
    if (isPrimitive(data)) {
      m.mayFail();
      return unknown(ANY, m.handle(), REGIONS.frozen);
    }
    const isInstance = data.kind === "data" && data.shape.kind === "instance";
    if (isInstance && className(data) !== owner && data.region !== REGIONS.escaped)
      return m.refuse(`\`${name}\` on something that it does not belong to`, "Call it on its own kind of object.");
    if (!isInstance || className(data) !== owner || passesObjectsOn(m, name, values))
      return callUnread(m, only(data), ...values);
    return callDateMethod(m, data, name, args) ?? callOn(m, data, name, args);
  });
}

/** Text in an encoding that Node knows, and bytes otherwise. */
function digest(m: Machine, hash: Data, encoding: Value): Value {
  const textual = ["hex", "base64", "base64url"].includes(knownText(encoding) ?? "");
  return unknown(textual ? STRING : [...STRING, ...instance("Uint8Array")], m.handle(), hash.region);
}

/** It may be a Set or a Map, which keeps what it is given and can give it back as data. */
function keepIn(m: Machine, data: Data, values: Value[]): void {
  const holdsObjects = values.some((value) => value.some(({ alt }) => !isPrimitive(alt)));
  if (holdsObjects) escape(m, ...values);
  const kept = values.map((value) => (value.every(({ alt }) => isPrimitive(alt)) ? value : escapedValue(m)));
  disturb(m, data, [[INSTANCE_STATE], [PLACES.keys, ...kept], [PLACES.values, ...kept]]);
}
