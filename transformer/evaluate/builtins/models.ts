// What a library model can say that JavaScript cannot (models/intrinsics.d.ts), and what it leaves unsaid.
//
// Sound because a member that a model's class does not list is never absent: it is as unread as it would be with no
// model.
import type { ClassExpr } from "../../ir/nodes.js";
import { and, not } from "../../smt/logic.js";
import { callUnread, escapedValue } from "../data/escape.js";
import { unknown } from "../data/unknown.js";
import { strictEquals } from "../language/convert.js";
import { hasHooks, refuseIterators, runHooks } from "../language/hooks.js";
import { primitiveOr } from "../language/prototypes.js";
import { type Machine, REGIONS } from "../machine.js";
import { elementsOf, listOf } from "../values/lists.js";
import { ANY, BOOLEAN, NUMBER, STRING } from "../values/shapes.js";
import type { Alt, Key, RecordObject, Value } from "../values/types.js";
import { knownText, only, sole, UNDEFINED } from "../values/value.js";
import type { Native, Natives } from "./native.js";

type ModelOf = NonNullable<ClassExpr["model"]>;

const WAY_OUT =
  "Do without it, wrap it in an effect of a trusted layer, or list the package under `effectFree` if it makes no effects.";

/** Where a function's environment holds the class that has its properties. No variable has this id. */
export const MEMBERS = -1;

/** The model whose class the object is, or inherits from. */
export function modelOf(m: Machine, { model, proto }: RecordObject): ModelOf | undefined {
  return model ?? (proto.kind === "ref" ? modelOf(m, m.peek(proto.address) as RecordObject) : undefined);
}

/** A library's object is not a promise, and converts itself with the methods that its model lists. */
const KNOWN_ABSENT: readonly (Key | undefined)[] = ["then", Symbol.toPrimitive, Symbol.toStringTag];

export function unlistedMember(m: Machine, { label, unread }: ModelOf, key: Key | undefined, isError = false): Value {
  if (KNOWN_ABSENT.includes(key)) return UNDEFINED;
  if (unread !== undefined) m.assumptions.add(`${unread} makes no effects (effectFree)`);
  // Anything may be known of an error, as of whatever is caught.
  if (unread !== undefined || isError) return escapedValue(m);
  const member = key === undefined ? "a computed member" : `\`${typeof key === "string" ? key : key.description}\``;
  return primitiveOr(m, { kind: "ambient", construct: `${member}, which ${label} does not cover`, instead: WAY_OUT });
}

/** Whether it is a function, or an object of options with one. */
function offersFunction(m: Machine, alt: Alt, isOption = false): boolean {
  if (alt.kind === "closure" || alt.kind === "token" || alt.kind === "builtin") return true;
  const object = alt.kind === "ref" && !isOption ? m.peek(alt.address) : undefined;
  if (object?.kind !== "record" || object.proto.kind === "ref") return false;
  return [...object.props.values(), object.more?.value ?? []].flat().some(({ alt }) => offersFunction(m, alt, true));
}

const handOver: Native = (m, { args }) => callUnread(m, ...elementsOf(args));

export const MODEL_NATIVES: Natives = {
  "<anyBoolean>": (m) => unknown(BOOLEAN, m.handle(), REGIONS.frozen),
  "<anyNumber>": (m) => unknown(NUMBER, m.handle(), REGIONS.frozen),
  "<anyString>": (m) => unknown(STRING, m.handle(), REGIONS.frozen),
  "<anyData>": (m) => unknown(ANY, m.handle(), m.allocateRegion(`result ${m.site()}`)),
  "<mayThrow>": (m) => {
    m.mayFail();
    return UNDEFINED;
  },
  "<unmodelled>": (m, { arg }) => m.refuse(knownText(arg(0)) ?? "a use of a library that is not modelled", WAY_OUT),
  "<primitive>": (_, { arg }) => arg(0),
  "<ifGiven>": (m, { arg }) =>
    m.branch(not(strictEquals(m, arg(0), UNDEFINED)), () => m.call(arg(1), UNDEFINED, listOf([]))),
  "<ifCode>": (m, { arg }) => m.branch(m.coin(), () => m.call(arg(1), UNDEFINED, listOf([]))),
  "<handOver>": handOver,
  "<keep>": handOver,
  "<forget>": handOver,
  "<mayRun>": (m, { arg }) => {
    if (hasHooks(m, arg(0))) runHooks(m, [arg(0)]);
    const self = (): Value => (sole(arg(1))?.kind === "undefined" ? escapedValue(m) : arg(1));
    for (const { guard, alt } of arg(0))
      if (alt.kind === "closure") m.branch(and(guard, m.coin()), () => m.call(only(alt), self(), listOf([])));
    return UNDEFINED;
  },
  "<withMembers>": (m, { arg }) => {
    const fn = sole(arg(0));
    if (fn?.kind !== "closure") return m.refuse("`withMembers` of something other than a function", "Mend the model.");
    return only({ ...fn, env: new Map([...fn.env, [MEMBERS, arg(1)]]) });
  },
  "<pure>": (m, { args }) => {
    const values = elementsOf(args);
    if (values.flat().some(({ alt }) => offersFunction(m, alt))) return callUnread(m, m.newList(args));
    refuseIterators(m, values);
    runHooks(m, values, "searched");
    m.mayFail();
    return escapedValue(m);
  },
};
