// Strings and patterns.
//
// Sound because each method is either its definition in the theory of strings, or an unknown function of its
// arguments with a few facts that hold of the real one.
import { add, le, lt, max, min, multiply, subtract, within } from "../../smt/arithmetic.js";
import { and, eq, implies, ite, not } from "../../smt/logic.js";
import { concat, EMPTY, has, indexOf, length, substring } from "../../smt/strings.js";
import { applyNamed, constant, ONE, type Term, ZERO } from "../../smt/term.js";
import { cases } from "../data/memory.js";
import { unknown } from "../data/unknown.js";
import { isKind, isNullish, toText } from "../language/convert.js";
import { type Machine, REGIONS } from "../machine.js";
import { knownItems, listOf, tabulate } from "../values/lists.js";
import { exactly, STRING } from "../values/shapes.js";
import type { Value } from "../values/types.js";
import { boolean, builtin, integer, knownText, merge, only, sole, string, UNDEFINED } from "../values/value.js";
import { callHarmless, fold, instance, listShape, MATCH, WHOLE } from "./harmless.js";
import { matchOf, test } from "./matches.js";
import { clamp, type Invocation, type Native, type Natives, relative, under, wholeOr } from "./native.js";
import { replacing } from "./replace.js";

type Method = (m: Machine, text: Term, call: Invocation) => Value;

const between = (text: Term, start: Term, end: Term): Value =>
  string(substring(text, start, max(ZERO, subtract(end, start))));
const given = (call: Invocation, position: number): boolean => sole(call.arg(position))?.kind !== "undefined";

function search(op: "prefix" | "suffix" | "contains"): Method {
  return (m, text, call) => {
    const part = toText(m, call.arg(0));
    if (!given(call, 1)) return boolean(has(op, text, part));
    const position = clamp(wholeOr(m, call.arg(1), op === "suffix" ? length(text) : ZERO), length(text));
    return boolean(
      has(op, op === "suffix" ? substring(text, ZERO, position) : substring(text, position, length(text)), part),
    );
  };
}

const trimmed = (name: string, op: "prefix" | "suffix" | "contains"): Method => {
  const law = (result: Term, text: Term): Term => and(le(length(result), length(text)), has(op, text, result));
  return (_, text) => string(applyNamed(name, "String", [text], { law }));
};

function padded(atStart: boolean): Method {
  return (m, text, call) => {
    const target = wholeOr(m, call.arg(0), ZERO);
    const filler = given(call, 1)
      ? ite(isKind(call.arg(1), "undefined"), constant(" "), toText(m, call.arg(1)))
      : constant(" ");
    m.branch(lt(constant(2 ** 28), target), () => m.mayFail());
    const law = (padding: Term, count: Term): Term =>
      implies(and(le(ZERO, count), le(count, constant(2 ** 30))), eq(length(padding), count));
    const missing = ite(eq(filler, EMPTY), ZERO, max(ZERO, subtract(target, length(text))));
    const padding = applyNamed("padding", "String", [missing, filler], { law });
    return string(concat(atStart ? [padding, text] : [text, padding]));
  };
}

function split(m: Machine, text: Term, call: Invocation): Value {
  const separator = knownText(call.arg(0));
  if (!separator || given(call, 1)) {
    const pattern = sole(call.arg(0));
    const captures = pattern?.kind !== "string" && !(pattern?.kind === "regexp" && !pattern.source.includes("("));
    const element = captures ? [...STRING, exactly({ kind: "undefined" })] : STRING;
    const shape = { kind: "list", origin: `pieces ${captures}`, declared: true, element } as const;
    return callHarmless(m, "String.prototype.split", { returns: [{ kind: "object", shape }] }, call);
  }
  const by = constant(separator);
  const countLaw = (count: Term, whole: Term): Term => eq(eq(count, ONE), not(has("contains", whole, by)));
  const count = applyNamed(`pieces ${separator}`, "Int", [text], { low: 1, high: 2 ** 31, law: countLaw });
  const law = (piece: Term, whole: Term): Term =>
    and(le(length(piece), length(whole)), not(has("contains", piece, by)));
  return m.newList(
    tabulate(count, (index) => string(applyNamed(`piece ${separator}`, "String", [text, index], { law }))),
  );
}

/** An iterator, which can be looped over only once. */
const matchAll: Method = (m, _, call) => {
  const spec = { returns: listShape("matches", MATCH), throws: true, varies: true };
  return m.call(
    builtin("Array.prototype.values"),
    callHarmless(m, "String.prototype.matchAll", spec, call),
    listOf([]),
  );
};

const itself: Method = (_, text) => string(text);

const METHODS: Record<string, Method> = {
  toString: itself,
  valueOf: itself,
  startsWith: search("prefix"),
  endsWith: search("suffix"),
  includes: search("contains"),
  trim: trimmed("trim", "contains"),
  trimStart: trimmed("trimStart", "suffix"),
  trimEnd: trimmed("trimEnd", "prefix"),
  padStart: padded(true),
  padEnd: padded(false),
  replace: replacing("replace"),
  replaceAll: replacing("replaceAll"),
  split,
  matchAll,
  match: (m, text, { arg }) => matchOf(m, arg(0), text, true),
  indexOf: (m, text, call) =>
    given(call, 1)
      ? callHarmless(m, "String.prototype.indexOf", { returns: WHOLE }, call)
      : integer(indexOf(text, toText(m, call.arg(0)))),
  slice: (m, text, { arg }) =>
    between(text, relative(m, arg(0), length(text), ZERO), relative(m, arg(1), length(text), length(text))),
  substring: (m, text, { arg }) => {
    const [a, b] = [
      clamp(wholeOr(m, arg(0), ZERO), length(text)),
      clamp(wholeOr(m, arg(1), length(text)), length(text)),
    ];
    return between(text, min(a, b), max(a, b));
  },
  charAt: (m, text, { arg }) => {
    const index = wholeOr(m, arg(0), ZERO);
    return string(ite(within(index, length(text)), substring(text, index, ONE), EMPTY));
  },
  at: (m, text, { arg }) => {
    const offset = wholeOr(m, arg(0), ZERO);
    const index = ite(lt(offset, ZERO), add(length(text), offset), offset);
    return merge(within(index, length(text)), string(substring(text, index, ONE)), UNDEFINED);
  },
  concat: (m, text, call) =>
    knownItems(call.args)
      ? string(concat([text, ...knownItems(call.args)!.map((arg) => toText(m, arg))]))
      : callHarmless(m, "String.prototype.concat", { returns: STRING }, call),
  repeat: (m, text, { arg }) => {
    const count = wholeOr(m, arg(0), ZERO);
    m.failIf(lt(count, ZERO));
    m.branch(lt(constant(2 ** 28), multiply(count, max(ONE, length(text)))), () => m.mayFail());
    const size = multiply(count, length(text));
    const law = (result: Term, units: Term): Term =>
      implies(within(units, constant(2 ** 30)), eq(length(result), units));
    return string(applyNamed("repeat", "String", [size, text], { law }));
  },
};

const onString = ([name, method]: [string, Method]): [string, Native] => [
  name,
  (m, call) => {
    m.failIf(isNullish(call.self));
    return fold(m, `String.prototype.${name}`, call) ?? method(m, toText(m, call.self), call);
  },
];

const makePattern: Native = (m, call) => {
  const [source, flags] = [knownText(call.arg(0)), given(call, 1) ? knownText(call.arg(1)) : ""];
  if (source === undefined || flags === undefined)
    return callHarmless(m, "new RegExp", { returns: instance("RegExp"), throws: true, varies: true }, call);
  try {
    const pattern = new RegExp(source, flags);
    return only({ kind: "regexp", source: pattern.source, flags: pattern.flags });
  } catch {
    return m.fail();
  }
};

export const STRING_NATIVES: Natives = {
  ...under("String.prototype", Object.fromEntries(Object.entries(METHODS).map(onString))),
  String: (m, call) =>
    m.branch(
      eq(call.args.length, ZERO),
      () => string(EMPTY),
      () =>
        m.branch(
          isKind(call.arg(0), "symbol"),
          () => unknown(STRING, m.handle(), REGIONS.frozen),
          () => string(toText(m, call.arg(0))),
        ),
    ),
  RegExp: makePattern,
  "new RegExp": makePattern,
  "RegExp.prototype.exec": (m, { self, arg }) => matchOf(m, self, toText(m, arg(0)), false),
  "RegExp.prototype.test": (m, { self, arg }) => {
    const text = toText(m, arg(0));
    return cases(m, self, (alt) => (alt.kind === "regexp" ? boolean(test(m, alt, text)) : m.fail()));
  },
};
