// Classes and `new`. A class is an object with its static members, and its methods are on a prototype, as in
// JavaScript, so lookup and `instanceof` need nothing special.
import type { ClassExpr, Expr, Fn, Member, OutsideField, OutsideInstance } from "../../ir/nodes.js";
import { not } from "../../smt/logic.js";
import { constant } from "../../smt/term.js";
import { callUnread } from "../data/escape.js";
import { cases } from "../data/memory.js";
import { type Frame, type Machine, REGIONS } from "../machine.js";
import { argument, listOf } from "../values/lists.js";
import { OBJECT_PROTOTYPE } from "../values/shapes.js";
import { knownKey, ownProperty } from "../values/tables.js";
import type { Alt, Closure, Key, List, Plain, RecordObject, Ref, Value } from "../values/types.js";
import { builtin, HOLE, only, sole, string, UNDEFINED, when } from "../values/value.js";
import { isKind, isPrimitive, toPrimitive, toText } from "./convert.js";
import { has } from "./has.js";
import { appendAll } from "./iterate.js";
import { toName, withKey } from "./keys.js";
import { ERROR_CLASSES } from "./members.js";
import { NOT_YET, privateKeys } from "./private-names.js";
import { getKey } from "./read.js";
import { isUnreadParent, UNREAD_PARENT } from "./unread-parent.js";
import { define, defineOwn } from "./write.js";

export function makeClosure(m: Machine, fn: Fn, frame: Frame): Closure {
  const env = new Map(fn.captures.map((id) => [id, frame.env.get(id)!]));
  return { kind: "closure", fn, env, identity: m.identity() };
}

export const refOf = (value: Value): Ref => sole(value) as Ref;
const recordAt = (m: Machine, ref: Ref): RecordObject => m.peek(ref.address) as RecordObject;

export function defineMember(m: Machine, target: Ref, member: Member, frame: Frame): void {
  const key = toPrimitive(m, m.semantics.evaluate(m, member.key, frame));
  const value = m.semantics.evaluate(m, member.value, frame);
  withKey(m, key, (each) => {
    const name = toName(each);
    if (member.kind === "value") return defineOwn(m, target, name, value);
    if (knownKey(name) === undefined) return m.refuse("an accessor with a computed name", "Give it a fixed name.");
    const other = sole(ownProperty(recordAt(m, target), name));
    const half = { [member.kind === "getter" ? "get" : "set"]: sole(value) };
    defineOwn(m, target, name, only({ ...(other?.kind === "accessor" ? other : { kind: "accessor" }), ...half }));
  });
}

function fixedKey(m: Machine, expr: Expr, frame: Frame): Key {
  const alt = sole(m.semantics.evaluate(m, expr, frame));
  return alt?.kind === "symbol" ? alt.key : String((expr as { value?: unknown }).value);
}

const outsideFields = (m: Machine, fields: readonly OutsideField[], frame: Frame): [Key, Value][] =>
  fields.map(({ key, global }) => [fixedKey(m, key, frame), only({ kind: "field", global })]);

const isClass = (m: Machine, alt: Alt | undefined): alt is Ref =>
  alt?.kind === "ref" && recordAt(m, alt).class !== undefined;
const isErrorClass = (alt: Alt | undefined): alt is Alt & { kind: "builtin" } =>
  alt?.kind === "builtin" && ERROR_CLASSES.includes(alt.name);

function prototypeOf(m: Machine, parent: Plain): Plain {
  if (isUnreadParent(parent)) return parent;
  if (parent.kind === "ref") return refOf(recordAt(m, parent).props.get("prototype")!);
  return isErrorClass(parent) ? { kind: "builtin", name: `${parent.name}.prototype` } : OBJECT_PROTOTYPE;
}

/** Whether a library's class is among these prototypes, and none of them has the member. */
function isLeftOutOfModel(m: Machine, prototype: Plain, name: string, isModelled = false): boolean {
  if (prototype.kind !== "ref") return isModelled && !(name in Object.prototype);
  const { props, proto, model } = recordAt(m, prototype);
  return !props.has(name) && isLeftOutOfModel(m, proto, name, isModelled || model !== undefined);
}

/** Whether `parent`, or a class that it extends, was made by this code. */
function isMadeBy(m: Machine, parent: Plain, node: ClassExpr): boolean {
  if (!isClass(m, parent)) return false;
  const { class: code, proto } = recordAt(m, parent);
  return code!.node === node || isMadeBy(m, proto, node);
}

export function makeClass(m: Machine, node: ClassExpr, frame: Frame): Value {
  const named = node.parent ? sole(m.semantics.evaluate(m, node.parent, frame)) : undefined;
  if (named?.kind === "ambient") return m.refuse(named.construct, named.instead);
  const isUnread = named?.kind === "any" && named.region === REGIONS.escaped;
  const parent = isUnread ? UNREAD_PARENT : named;
  if (node.parent && !isUnread && !isClass(m, parent) && !isErrorClass(parent)) {
    return m.refuse(
      "a class that extends something other than a class of the program or of `effectFree` code, or an Error",
      "Hold the other object in a field.",
    );
  }
  const proto = (parent as Plain | undefined) ?? { kind: "builtin", name: "Function.prototype" };
  const unseen = node.overrides?.find((name) => isLeftOutOfModel(m, prototypeOf(m, proto), name));
  if (unseen !== undefined) {
    return m.refuse(
      `\`${node.name}.${unseen}\`, which the library may call where its model does not`,
      "Override only members that the model covers.",
    );
  }
  if (node.privates && isMadeBy(m, proto, node))
    return m.refuse("a mixin with `#private` members that is applied twice to one class", "Use a variable instead.");
  for (const key of privateKeys(node.privates ?? [])) m.privateNames.set(key, (m.privateNames.get(key) ?? 0) + 1);
  const site = m.site(node, false);
  const blank = { kind: "record", model: node.model } as const;
  const address = m.allocate(`prototype ${site}`, { ...blank, props: new Map(), proto: prototypeOf(m, proto) });
  const prototype: Ref = { kind: "ref", address };
  const props = new Map([
    ["prototype", only(prototype)],
    ["name", string(constant(node.name))],
    ...outsideFields(m, node.staticFields, frame),
  ]);
  const [construct, fields] = [node.construct, node.fields].map((fn) => fn && makeClosure(m, fn, frame));
  const made: Ref = {
    kind: "ref",
    address: m.allocate(`class ${site}`, { ...blank, props, proto, class: { node, construct, fields } }),
  };
  defineOwn(m, prototype, constant("constructor"), only(made));
  for (const member of node.members) defineMember(m, prototype, member, frame);
  const methods = recordAt(m, prototype);
  if (methods.more) m.refuse("a method with a computed name", "Give it a fixed name.");
  m.put(address, { ...methods, hidden: [...methods.props.keys()] });
  for (const member of node.statics) defineMember(m, made, member, frame);
  return only(made);
}

function initialiseError(m: Machine, name: string, self: Value, args: List): void {
  const skip = name === "AggregateError" ? 1 : 0;
  const [message, options] = [argument(args, skip), argument(args, skip + 1)];
  cases(m, self, (alt) => {
    if (alt.kind !== "ref") return;
    m.put(alt.address, { ...recordAt(m, alt), hidden: ["message", "cause", "errors", "stack"] });
    m.branch(
      isKind(message, "undefined"),
      () => {},
      () => defineOwn(m, alt, constant("message"), string(toText(m, message))),
    );
    cases(m, options, (given) => {
      const cause = constant("cause");
      if (!isPrimitive(given))
        m.branch(has(m, given, cause), () => defineOwn(m, alt, cause, getKey(m, only(given), cause)));
    });
    if (skip > 0) {
      const errors = m.newList(listOf([]));
      appendAll(m, refOf(errors), argument(args, 0));
      defineOwn(m, alt, constant("errors"), errors);
    }
  });
}

/** What `super(...args)` does in `home`, and what its constructor does first if it has no parent. */
export function constructParent(m: Machine, home: Ref, self: Value, args: List): void {
  const { proto, class: code } = recordAt(m, home);
  if (proto.kind === "ref") {
    const methods = privateKeys(code!.node.members.map(({ key }) => key));
    for (const key of methods) define(m, self, only({ kind: "symbol", key }), NOT_YET);
    initialise(m, proto, self, args);
    for (const key of methods) define(m, self, only({ kind: "symbol", key }), HOLE);
  }
  if (isUnreadParent(proto)) callUnread(m, self, m.newList(args));
  if (isErrorClass(proto)) initialiseError(m, proto.name, self, args);
  if (code!.fields) m.call(only(code!.fields), self, listOf([]));
}

function initialise(m: Machine, made: Ref, self: Value, args: List): void {
  const { construct, node } = recordAt(m, made).class!;
  if (!construct || !node.parent) constructParent(m, made, self, args);
  const result = construct ? m.call(only(construct), self, args) : UNDEFINED;
  m.branch(
    when(result, (alt) => !isPrimitive(alt)),
    () => m.refuse("a constructor that returns an object", "Use a factory function."),
  );
  if (node.parent) m.failIf(not(isKind(result, "undefined")));
}

/** `new` on a class of the program or an Error. Gives nothing for anything else. */
export function instantiate(m: Machine, callee: Alt, args: List): Value | undefined {
  if (!isClass(m, callee) && !isErrorClass(callee)) return undefined;
  const self = m.newRecord([], m.site(), prototypeOf(m, callee));
  if (callee.kind === "ref") initialise(m, callee, self, args);
  else initialiseError(m, callee.name, self, args);
  return self;
}

/** The object that `super.name` is looked up on. */
export function parentOf(m: Machine, home: Ref, isStatic: boolean): Value {
  const { proto } = recordAt(m, home);
  if (isUnreadParent(proto)) return m.newRecord([], "super", proto);
  if (proto.kind === "ref") return only(isStatic ? proto : prototypeOf(m, proto));
  return isStatic ? builtin("Function.prototype") : m.newRecord([], "super", prototypeOf(m, proto));
}

const NO_CLASS: Plain = {
  kind: "ambient",
  construct: "`this` of a class that the program may change",
  instead: "Pass what the entry needs as arguments.",
};

export function outsideInstance(m: Machine, node: OutsideInstance, frame: Frame): Value {
  const of = node.of ? m.semantics.evaluate(m, node.of, frame) : only(OBJECT_PROTOTYPE);
  // A class that is no constant says why.
  const why = of.find(({ alt }) => alt.kind === "ambient")?.alt;
  if (node.of && !isClass(m, sole(of))) return only(why ?? NO_CLASS);
  const made = sole(of) as Plain;
  const overridden = new Map(node.overridden.map(({ key, by }) => [fixedKey(m, key, frame), by]));
  const contents = { kind: "record", props: new Map(outsideFields(m, node.fields, frame)), overridden } as const;
  return only({
    kind: "ref",
    address: m.allocate("this", { ...contents, proto: node.isStatic ? made : prototypeOf(m, made) }),
  });
}
