// From a value that is called to what stands for it: its code, a native model, the prelude, or a refusal.
//
// Sound because the tables are an allowlist. A global that is not in them is ambient, and using it is unsupported.
import { rowOf } from "../../models/builtins.js";
import { not } from "../../smt/logic.js";
import { callUnread } from "../data/escape.js";
import { cases, resolve } from "../data/memory.js";
import { holdsCode, reach } from "../data/reach.js";
import { LOOKS } from "../data/reads.js";
import { unknown } from "../data/unknown.js";
import { noteLook } from "../door/uses.js";
import { callToken, tokenProperty } from "../effects/api.js";
import type { Meaning } from "../effects/claims.js";
import { callAmbient } from "../effects/environment.js";
import { instantiate } from "../language/classes.js";
import { isPrimitive, strictEquals } from "../language/convert.js";
import { callClosure } from "../language/functions.js";
import { inspect } from "../language/hooks.js";
import { isBuiltinMethod } from "../language/instance-members.js";
import { toName, withKey } from "../language/keys.js";
import { ERROR_CLASSES, isFunctionName, isMemberOf } from "../language/members.js";
import { perhaps, primitiveOr } from "../language/prototypes.js";
import { getKey } from "../language/read.js";
import { refuseIfThrown } from "../language/thrown.js";
import { type Machine, REGIONS } from "../machine.js";
import { PRELUDE } from "../prelude.js";
import { argument } from "../values/lists.js";
import { PLATFORM_OBJECTS, SETTING, WRAP_IT } from "../values/platform.js";
import { ANY, BOOLEAN, STRING } from "../values/shapes.js";
import { knownKey } from "../values/tables.js";
import type { Alt, Key, List, RecordObject, Value } from "../values/types.js";
import { builtin, flatMap, literal, merge, NOTHING, only, UNDEFINED } from "../values/value.js";
import { ARRAY_NATIVES } from "./arrays.js";
import { BYTE_NATIVES } from "./bytes.js";
import { COLLECTION_NATIVES } from "./collections.js";
import { asCompared } from "./compared.js";
import { CONSOLE_NATIVES } from "./console.js";
import { DATE_NATIVES } from "./dates.js";
import { HARMLESS_NATIVES } from "./harmless.js";
import { callInstanceMethod, INSTANCE_METHOD, instanceMethod, instanceProperty } from "./instances.js";
import { INTRINSICS } from "./intrinsics.js";
import { join } from "./join.js";
import { MODEL_NATIVES } from "./models.js";
import type { Invocation, Native } from "./native.js";
import { NODE_NATIVES } from "./node.js";
import { NUMBER_NATIVES } from "./numbers.js";
import { OBJECT_NATIVES } from "./objects.js";
import { checkReceiver } from "./receivers.js";
import { STRING_NATIVES } from "./strings.js";
import { callOrUnread, isUnread } from "./unread.js";

const NATIVES = new Map<string, Native>(
  [
    HARMLESS_NATIVES,
    { "Array.prototype.join": join },
    NUMBER_NATIVES,
    DATE_NATIVES,
    STRING_NATIVES,
    ARRAY_NATIVES,
    COLLECTION_NATIVES,
    OBJECT_NATIVES,
    BYTE_NATIVES,
    CONSOLE_NATIVES,
    NODE_NATIVES,
    INTRINSICS,
    MODEL_NATIVES,
  ].flatMap((table) => Object.entries(table)),
);

/** What stands for a built-in on the event loop, in prelude/scheduled.ts. */
const SCHEDULED = new Map([
  ...["all", "allSettled", "any", "race"].map((name) => [`Promise.${name}`, name] as const),
  ...["setTimeout", "queueMicrotask"].map((name) => [name, name] as const),
  ...["setImmediate", "clearTimeout"].map((name) => [name, "notFollowed"] as const),
  ["new Promise", "newPromise"],
  ["Promise.prototype.finally", "always"],
  ["node:timers/promises.setTimeout", "sleep"],
]);

/** Each name that is modelled, and each that leads to one. */
const NAMES = new Set(
  [...NATIVES.keys(), ...Object.keys(PRELUDE.exports), ...ERROR_CLASSES, "Symbol"].flatMap((name) => {
    const steps = name.replace(/^new /, "").split(".");
    return steps.map((_, i) => steps.slice(0, i + 1).join("."));
  }),
);
// Their members are only modelled as those of a function, and of an iterator.
NAMES.delete("Function");
NAMES.delete("Iterator");
NAMES.delete("scheduled");

const SYMBOLS: Record<string, symbol> = {
  iterator: Symbol.iterator,
  asyncIterator: Symbol.asyncIterator,
  toPrimitive: Symbol.toPrimitive,
  toStringTag: Symbol.toStringTag,
  dispose: Symbol.for("Symbol.dispose"),
  asyncDispose: Symbol.for("Symbol.asyncDispose"),
};

export function builtinNamed(m: Machine, name: string): Value {
  if (name === "undefined") return UNDEFINED;
  if (name === "NaN" || name === "Infinity") return literal(Number(name));
  if (NAMES.has(name)) return rowOf(name).newer ? perhaps(m, builtin(name)) : builtin(name);
  if (name === "node:path.sep") return merge(m.coin(), literal("/"), literal("\\"));
  if (PLATFORM_OBJECTS.has(name)) return only(PLATFORM_OBJECTS.get(name)!);
  const instead = name === "fetch" ? 'Replace it: import { fetch } from "ts-surety/layers/http".' : WRAP_IT;
  // It may be a constant, such as `os.EOL`, or not be there at all.
  m.mayFail();
  if (name === "__dirname" || name === "__filename") return unknown(SETTING, m.handle(), REGIONS.frozen);
  return primitiveOr(m, { kind: "ambient", construct: `\`${name}\``, instead });
}

function propertyOfBuiltin(m: Machine, name: string, key: Key | undefined): Value | undefined {
  if (key === undefined) return undefined;
  const member = typeof key === "string" ? `${name}.${key}` : `${name}[${key.description}]`;
  if (name === "Symbol" && Object.hasOwn(SYMBOLS, key)) return only({ kind: "symbol", key: SYMBOLS[key as string]! });
  const value: unknown =
    name === "Math" ? Reflect.get(Math, key) : name === "Number" ? Reflect.get(Number, key) : undefined;
  if (typeof value === "number") return literal(value);
  if (NAMES.has(member)) return builtinNamed(m, member);
  // A method has no properties but those of every function.
  const isMethod = name.includes(".prototype.") || name.startsWith(INSTANCE_METHOD);
  return isMethod || (isFunctionName(name) && isMemberOf("Function", key)) ? undefined : builtinNamed(m, member);
}

export function builtinProperty(m: Machine, holder: Alt, key: Key | undefined): Value | undefined {
  if (holder.kind === "builtin") return propertyOfBuiltin(m, holder.name, key);
  if (holder.kind === "token") return tokenProperty(m, holder.meaning as Meaning, key);
  if (holder.kind === "data") return instanceProperty(m, holder, key);
  if (holder.kind !== "regexp" || typeof key !== "string") return undefined;
  if (key === "lastIndex") return unknown(ANY, m.handle(), REGIONS.frozen);
  const value: unknown = Reflect.get(new RegExp(holder.source, holder.flags), key);
  return typeof value === "string" || typeof value === "boolean" ? literal(value) : undefined;
}

const invocation = (self: Value, args: List, awaited: boolean): Invocation => ({
  self,
  args,
  awaited,
  arg: (position) => argument(args, position),
});

function callBuiltin(m: Machine, name: string, self: Value, args: List, awaited: boolean): Value {
  if (name.startsWith(INSTANCE_METHOD)) return callInstanceMethod(m, name, invocation(self, args, awaited));
  const model = modelNamed(m.schedule && SCHEDULED.has(name) ? `scheduled.${SCHEDULED.get(name)}` : name);
  if (!model) {
    const instead = "Write it with other built-ins, or move it to `effectFree` code.";
    return (
      instantiate(m, { kind: "builtin", name }, args) ?? m.refuse(`\`${name}\`, which it has no model of`, instead)
    );
  }
  checkReceiver(m, name, self);
  return m.alive ? asCompared(m, name, self, args, (given) => model(m, invocation(self, given, awaited))) : NOTHING;
}

function modelNamed(name: string): Native | undefined {
  if (NATIVES.has(name) || !Object.hasOwn(PRELUDE.exports, name)) return NATIVES.get(name);
  return (m, { self, args, awaited }) => m.call(m.semantics.readGlobal(m, PRELUDE.exports[name]!), self, args, awaited);
}

/** Whichever member of `Object.prototype` a computed key found. None of them acts, given only data. */
function callInherited(m: Machine, self: Value, args: List): Value {
  if (holdsCode(reach(m, [argument(args, 1)], false))) {
    m.refuse(
      "a call of a member that a computed key may have found on `Object.prototype`",
      "Use a Map, or check the key with `Object.hasOwn`.",
    );
  }
  inspect(m, [argument(args, 0)]);
  m.mayFail();
  const results = [argument(args, 0), self, only({ kind: "inherited", from: "deep" }), m.newRecord([])];
  const primitive = merge(m.coin(), UNDEFINED, unknown([...STRING, ...BOOLEAN], m.handle(), REGIONS.frozen));
  return results.reduce((rest, result) => merge(m.coin(), result, rest), primitive);
}

function callAlt(m: Machine, callee: Alt, self: Value, args: List, awaited: boolean): Value {
  switch (callee.kind) {
    case "closure":
      return callClosure(m, callee, self, args, awaited);
    case "builtin":
      return callBuiltin(m, callee.name, self, args, awaited);
    case "token":
      return callToken(m, callee.meaning as Meaning, args, awaited);
    case "ambient":
      return callAmbient(m, callee);
    case "inherited":
      if (callee.from === "Object") return callInherited(m, self, args);
      return m.refuse(
        "a call of a built-in that was found through a prototype or a computed key",
        "Call the function that you mean by its name.",
      );
    case "data":
      if (callee.region === REGIONS.escaped) return callUnread(m, self, m.newList(args));
      if (!callee.shape.declared) return m.fail();
      return m.refuse(
        "a call of a value that came from outside the run",
        "Only plain data crosses into a run. Call a function that the prover can read.",
      );
    default:
      if (callee.kind !== "ref" || !(m.peek(callee.address) as RecordObject).class?.node.model) return m.fail();
      // A library's constructor may do without `new`.
      m.mayFail();
      return instantiate(m, callee, args)!;
  }
}

export const callValue = (m: Machine, callee: Value, self: Value, args: List, awaited = false): Value =>
  cases(m, callee, (alt) => callAlt(m, alt, self, args, awaited));

/** A value that cannot be followed may also be a primitive, and then the method is not what is at fault. */
function refuseMethod(m: Machine, name: string, receivers: Value): void {
  const lost = receivers.map(({ alt }) => alt).find((alt) => alt.kind === "ambient");
  if (lost) m.refuse(lost.construct, lost.instead);
  else m.refuse(`the method \`${name}\`, which it has no model of`, "Write it with other built-ins.");
}

/** `object[key](...args())`, where the method of each kind of receiver is called on that kind alone. */
export function invoke(m: Machine, object: Value, key: Value, args: () => List, awaited: boolean): Value {
  const receivers = m.alive ? resolve(m, object) : [];
  const methods: { receiver: Value; method: Value }[] = [];
  const found = withKey(m, key, (each) =>
    cases(m, receivers, (receiver) => {
      const name = knownKey(toName(each));
      refuseIfThrown(m, receiver, name);
      const method = getKey(m, only(receiver), each);
      const isData = (alt: Alt): boolean =>
        (alt.kind === "data" || alt.kind === "any") && alt.region !== REGIONS.escaped;
      // Data has no methods of its own, so such a call on the wrong kind of data just throws. A built-in object may.
      const inPlaceOfData = (): Value => instanceMethod(receiver, name!) ?? UNDEFINED;
      const callable =
        name !== undefined && isBuiltinMethod(name)
          ? flatMap(resolve(m, method), (alt) => (isData(alt) ? inPlaceOfData() : only(alt)))
          : method;
      const isUntyped = object.some(({ alt }) => alt.kind === "any");
      const unlisted =
        name !== undefined &&
        !isBuiltinMethod(name) &&
        (isPrimitive(receiver) ? !isUntyped : isBuiltinObject(m, receiver));
      if (unlisted && method.every(({ alt }) => alt.kind === "undefined")) refuseMethod(m, String(name), receivers);
      methods.push({ receiver: only(receiver), method: callable });
      return literal(methods.length - 1);
    }),
  );
  const list = args();
  const from = (i: number): Value => {
    const { method, receiver } = methods[i]!;
    const modelled = (): Value => callValue(m, method, receiver, list, awaited);
    const isBuiltin = method.some(({ alt }) => alt.kind === "builtin" || alt.kind === "inherited");
    const call = (): Value => (isBuiltin && isUnread(object) ? callOrUnread(m, receiver, list, modelled) : modelled());
    if (i === methods.length - 1) return call();
    return m.branch(not(strictEquals(m, found, literal(i))), () => from(i + 1), call);
  };
  return methods.length > 0 && m.alive ? from(0) : [];
}

const isBuiltinObject = (m: Machine, alt: Alt): boolean =>
  alt.kind === "ref" ? m.peek(alt.address)!.kind !== "record" : alt.kind === "promise" || alt.kind === "regexp";

export function construct(m: Machine, callee: Value, args: List, awaited: boolean): Value {
  return cases(m, callee, (alt) => {
    const made = instantiate(m, alt, args);
    if (made) return made;
    if (alt.kind === "builtin") return callBuiltin(m, `new ${alt.name}`, UNDEFINED, args, awaited);
    if (alt.kind === "closure" || alt.kind === "token" || alt.kind === "ref")
      return m.refuse("`new` on something that is not a class", "Use a class.");
    noteLook(m, only(alt), LOOKS.constructed);
    return callAlt(m, alt, UNDEFINED, args, false);
  });
}
