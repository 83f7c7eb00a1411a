// `Object`, `JSON.stringify`, `structuredClone` and calls through `call` and `apply`.
import { and, eq, not, or } from "../../smt/logic.js";
import { constant, type Term, ZERO } from "../../smt/term.js";
import { cloneOf } from "../data/copy.js";
import { callUnread, escapedValue } from "../data/escape.js";
import { cases, load, resolve } from "../data/memory.js";
import { LOOKS } from "../data/reads.js";
import { expand } from "../data/unknown.js";
import { isEscaped, noteLook, noteWhole } from "../door/uses.js";
import { isKind, isNullish, isPrimitive, strictEquals } from "../language/convert.js";
import { copyProperties, hasAccessors, ownKeys } from "../language/enumerate.js";
import { hasOwn } from "../language/has.js";
import { REPLACED_PROTOTYPE, toName, withKey } from "../language/keys.js";
import { isFunctionName } from "../language/members.js";
import { binary } from "../language/operators.js";
import { evaluateProperty, get } from "../language/read.js";
import { defineOwn, replacePrototype } from "../language/write.js";
import { type Machine, REGIONS, WHILE_STATING } from "../machine.js";
import { argument, dropFirst, listOf, mapList } from "../values/lists.js";
import { exactly, JSON_DATA, OBJECT_PROTOTYPE, STRING } from "../values/shapes.js";
import { knownKey, ownProperty } from "../values/tables.js";
import type { Alt, Data, ListObject, RecordObject, Ref, Value } from "../values/types.js";
import { boolean, fillHole, idOf, isHole, keep, known, literal, only, sole, UNDEFINED, when } from "../values/value.js";
import { isList } from "./arrays.js";
import { callHarmless } from "./harmless.js";
import { type Native, type Natives, under } from "./native.js";

function recordAt(m: Machine, alt: Alt): RecordObject | undefined {
  const isRecord =
    alt.kind === "ref"
      ? m.peek(alt.address)!.kind === "record"
      : alt.kind === "data" && alt.shape.kind === "record" && alt.region !== REGIONS.escaped;
  return isRecord ? (load(m, alt as Ref | Data) as RecordObject) : undefined;
}

function owns(m: Machine, object: Value, key: Value): Value {
  m.failIf(isNullish(object));
  // The door then refuses an object that inherits what the model takes for its own.
  noteLook(m, object, LOOKS.own);
  return withKey(m, key, (each) => cases(m, object, (alt) => boolean(hasOwn(m, alt, each))));
}

const is: Native = (m, { arg }) => {
  const [a, b] = [known(arg(0)), known(arg(1))];
  if (a && b) return literal(Object.is(a.value, b.value));
  const numberThat = (value: Value, nan: boolean): Term =>
    when(expand(value), (alt) => alt.kind === "number" && (nan ? alt.nan : eq(alt.real, ZERO)));
  const equal = and(strictEquals(m, arg(0), arg(1)), or(not(numberThat(arg(0), false)), m.coin()));
  return boolean(or(equal, and(numberThat(arg(0), true), numberThat(arg(1), true))));
};

/** Onto an object without setters, assigning is copying, but for a key named `__proto__`. */
const assignOne: Native = (m, { arg }) =>
  cases(m, arg(0), (target) => {
    if (isEscaped(target)) {
      for (const look of [LOOKS.written, LOOKS.computed]) noteLook(m, only(target), look);
      return callUnread(m, arg(1));
    }
    const intercepts = (record: RecordObject): boolean =>
      hasAccessors(record) || (record.proto.kind === "ref" && intercepts(m.peek(record.proto.address) as RecordObject));
    const record = recordAt(m, target);
    if (!record || intercepts(record))
      return m.refuse("`Object.assign` onto something other than a plain object", "Assign each property, or spread.");
    copyProperties(m, target as Ref | Data, arg(1));
    const prototype = ownProperty(recordAt(m, target)!, constant("__proto__"));
    m.branch(not(isHole(prototype)), () =>
      m.branch(m.coin(), () => replacePrototype(m, target as Ref | Data, prototype)),
    );
    return UNDEFINED;
  });

const stringify: Native = (m, call) => {
  const replaces = call.arg(1).some(({ alt }) => !isPrimitive(alt) && !isList(m, alt));
  // What a replacer returns is gone through as well.
  if (replaces) noteWhole(m, [callUnread(m, call.arg(0), call.arg(1))], "converted");
  // The names in a list are looked up on every object, and may be inherited.
  else if (call.arg(1).some(({ alt }) => isList(m, alt))) noteWhole(m, [call.arg(0)], "searched");
  const mayVanish = (alt: Alt): boolean => {
    const record = recordAt(m, alt);
    const plain = record
      ? idOf(record.proto) === idOf(OBJECT_PROTOTYPE) && !record.props.has("toJSON")
      : isList(m, alt);
    return !plain && !["string", "number", "boolean", "null"].includes(alt.kind);
  };
  const vanishes = replaces || call.arg(0).some(({ alt }) => mayVanish(alt));
  return callHarmless(
    m,
    "JSON.stringify",
    { returns: vanishes ? [...STRING, exactly({ kind: "undefined" })] : STRING },
    call,
  );
};

/** A reviver is handed over, as to code that is not read: it may return anything. */
const parse: Native = (m, call) =>
  call.arg(1).every(({ alt }) => isPrimitive(alt))
    ? callHarmless(m, "JSON.parse", { returns: JSON_DATA, throws: true }, call)
    : callUnread(m, call.arg(0), call.arg(1));

const refuseDeletion = (m: Machine): Value =>
  m.refuse("a getter that deletes a property while its object is being listed", "Read the property first.");

const callWithList = (m: Machine, callee: Value, self: Value, list: Value, awaited: boolean): Value =>
  cases(m, list, (alt) => {
    if (alt.kind === "undefined" || alt.kind === "null") return m.call(callee, self, listOf([]), awaited);
    if (!isList(m, alt)) return m.refuse("`apply` with something that is not an array", "Spread it into the call.");
    return m.call(
      callee,
      self,
      mapList((load(m, alt) as ListObject).list, (item) => fillHole(item, UNDEFINED)),
      awaited,
    );
  });

/** Which objects are locked is not followed: from then on, any write may throw. */
const lock: Native = (m, { arg }) => {
  if (m.effectsForbidden === WHILE_STATING)
    return m.refuse("It freezes or seals an object.", "Leave it as it is: a contract keeps a copy.", "malformed");
  const value = resolve(m, arg(0));
  m.branch(
    when(value, (alt) => alt.kind === "builtin" && !isFunctionName(alt.name)),
    () => m.refuse("freezing a built-in", "Leave it as it is."),
  );
  if (value.some(({ alt }) => alt.kind === "regexp")) m.refinements.add(m.refinements.flags, "oddPatterns");
  noteLook(m, value, LOOKS.own);
  // Bytes cannot be frozen.
  m.branch(
    when(value, (alt) => alt.kind === "data" && alt.shape.kind === "instance"),
    () => m.mayFail(),
  );
  if (m.effectsForbidden === undefined) m.refinements.add(m.refinements.flags, "freezes");
  return arg(0);
};

/** Code that holds an error can call its constructor on anything, and can itself do as much to what it passes. */
const mayBeUnread = (alt: Alt): boolean => isPrimitive(alt) || isEscaped(alt);

/** Only where it changes nothing, as in the constructor of an Error. */
const setPrototypeOf: Native = (m, { arg }) =>
  cases(m, arg(0), (alt) => {
    if (mayBeUnread(alt)) return callUnread(m, only(alt), arg(1));
    const [record, wanted] = [recordAt(m, alt), sole(arg(1))];
    const same = record && wanted && idOf(record.proto) === idOf(wanted) && !record.props.has(REPLACED_PROTOTYPE);
    return same && !record.overridden ? only(alt) : m.refuse("a change of an object's prototype", "Use a class.");
  });

const captureStackTrace: Native = (m, { arg }) =>
  cases(m, arg(0), (alt) => {
    if (mayBeUnread(alt)) return callUnread(m, only(alt));
    return recordAt(m, alt)?.hidden?.includes("stack")
      ? UNDEFINED
      : m.refuse("`Error.captureStackTrace` on something other than a new Error", "Extend Error.");
  });

/** The class that `new` was given, from the object that it is making. */
const newTarget: Native = (m, { arg }) =>
  cases(m, arg(0), (alt) => {
    if (mayBeUnread(alt)) return escapedValue(m);
    const prototype = recordAt(m, alt)?.proto;
    const made = prototype && sole(recordAt(m, prototype)?.props.get("constructor") ?? []);
    const record = made && recordAt(m, made);
    const own = record?.class && sole(record.props.get("prototype") ?? []);
    return own && idOf(own) === idOf(prototype!)
      ? only(made!)
      : m.refuse("`new.target` of a class whose `constructor` property has changed", "Name the class.");
  });

export const OBJECT_NATIVES: Natives = {
  ...under<Native>("Object", {
    is,
    hasOwn: (m, { arg }) => owns(m, arg(0), arg(1)),
    keys: (m, { arg }) => {
      m.failIf(isNullish(arg(0)));
      return ownKeys(m, arg(0));
    },
    freeze: lock,
    seal: lock,
    setPrototypeOf,
    create: (m, { arg, args }) => {
      const bare = and(isKind(arg(0), "null"), eq(args.length, constant(1)));
      m.branch(not(bare), () => m.refuse("`Object.create` with a prototype", "Use a class."));
      return m.newRecord([], m.site(), { kind: "null" });
    },
  }),
  "Object.prototype.hasOwnProperty": (m, { self, arg }) => owns(m, self, arg(0)),
  "Object.prototype.valueOf": (_, { self }) => self,
  "Function.prototype.call": (m, { self, args, awaited }) =>
    m.call(self, argument(args, 0), dropFirst(args, 1), awaited),
  "Function.prototype.apply": (m, { self, arg, awaited }) => callWithList(m, self, arg(0), arg(1), awaited),
  "Reflect.apply": (m, { arg, awaited }) => callWithList(m, arg(0), arg(1), arg(2), awaited),
  "Reflect.has": (m, { arg }) => binary(m, "in", arg(1), arg(0)),
  "Error.captureStackTrace": captureStackTrace,
  "JSON.parse": parse,
  "JSON.stringify": stringify,
  structuredClone: (m, { arg }) => {
    const reject = (what: string): void => void m.refuse(`\`structuredClone\` of ${what}`, "Clone plain data only.");
    const copy = cloneOf(m, arg(0), reject);
    m.mayFail();
    return copy;
  },
  "<assignOne>": assignOne,
  "<newTarget>": newTarget,
  "<defineOwn>": (m, { arg }) => {
    withKey(m, arg(1), (key) => defineOwn(m, sole(arg(0)) as Ref, toName(key), arg(2)));
    return UNDEFINED;
  },
  "<ownValue>": (m, { arg }) =>
    cases(m, arg(0), (alt) => {
      const record = recordAt(m, alt);
      if (!record) return get(m, only(alt), arg(1));
      return withKey(m, arg(1), (key) => {
        const own = ownProperty(record, toName(key));
        if (hasAccessors(record) || knownKey(toName(key)) !== undefined) m.branch(isHole(own), () => refuseDeletion(m));
        return evaluateProperty(
          m,
          keep(own, ({ kind }) => kind !== "hole"),
          only(alt),
        );
      });
    }),
};
