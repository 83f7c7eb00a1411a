// JavaScript's conversions and its comparisons for equality.
//
// Sound because each is exact on primitives, or an unknown function of them, and arbitrary on objects.
import { abs, le } from "../../smt/arithmetic.js";
import { and, any, constantLeaves, eq, implies, ite, mapLeaves, not } from "../../smt/logic.js";
import { EMPTY, length, matches, textOf } from "../../smt/strings.js";
import { applyNamed, constant, FALSE, ONE, type Term, TRUE, ZERO } from "../../smt/term.js";
import { cases, narrowed, resolve } from "../data/memory.js";
import { toNative } from "../data/native.js";
import { datesAsNumbers } from "../data/times.js";
import { expand, identityOf, unknown } from "../data/unknown.js";
import { isConstant, isFromOutside, mayBeAnything, noteConversion } from "../door/uses.js";
import { isOpenIdentity, type Machine, REGIONS } from "../machine.js";
import * as numbers from "../values/numbers.js";
import { PRIMITIVE, STRING } from "../values/shapes.js";
import type { Alt, Num, RecordObject, Value } from "../values/types.js";
import { chooseNumber, idOf, knownNumber, literal, numeral, only, when } from "../values/value.js";
import { runHooks } from "./hooks.js";

const PRIMITIVE_KINDS: readonly Alt["kind"][] = [
  "undefined",
  "null",
  "boolean",
  "number",
  "string",
  "bigint",
  "symbol",
];

export const isPrimitive = (alt: Alt): boolean => PRIMITIVE_KINDS.includes(alt.kind);
/** A primitive that converts to a number and to a string without fail. */
export const isPlain = (alt: Alt): boolean => isPrimitive(alt) && alt.kind !== "bigint" && alt.kind !== "symbol";
export const isNullish = (value: Value): Term =>
  when(expand(value), ({ kind }) => kind === "undefined" || kind === "null");
export const isKind = (value: Value, kind: Alt["kind"]): Term => when(expand(value), (alt) => alt.kind === kind);

export function isTruthy(m: Machine, value: Value, isNonZero = m.coin): Term {
  return when(value, (alt) => {
    // Bigints are not told apart, but two tests of one piece of data agree.
    if (alt.kind === "any") return isTruthy(m, expand(only(alt)), () => applyNamed("non-zero", "Bool", [alt.handle]));
    if (alt.kind === "boolean") return alt.term;
    if (alt.kind === "string") return not(eq(alt.term, EMPTY));
    if (alt.kind === "number") return numbers.isTruthy(alt);
    return alt.kind === "bigint" ? isNonZero() : alt.kind !== "undefined" && alt.kind !== "null";
  });
}

export function toPrimitive(m: Machine, value: Value): Value {
  if (value.every(({ alt }) => isPrimitive(alt))) return value;
  return cases(m, value, (alt) => {
    if (isPrimitive(alt)) return only(alt);
    const list = toNative(m, only(alt))?.value;
    if (Array.isArray(list) && list.every((item) => typeof item !== "object")) return literal(list.join());
    noteConversion(m, alt);
    const hooked = runHooks(m, [only(alt)]);
    m.mayFail();
    const isBuiltin = alt.kind === "data" ? alt.shape.kind === "instance" : ["builtin", "inherited"].includes(alt.kind);
    const textual = !hooked && !isBuiltin;
    return unknown(textual ? STRING : PRIMITIVE, m.handle(), REGIONS.frozen);
  });
}

export function textToNumber(text: Term): Num {
  if (constantLeaves(text)) {
    const read = (field: keyof Num): Term => mapLeaves(text, (leaf) => numeral(Number(textOf(leaf)))[field]);
    return { nan: read("nan"), real: read("real") };
  }
  return {
    nan: applyNamed("Number is NaN", "Bool", [text]),
    real: applyNamed("Number", "Real", [text], { role: "double" }),
  };
}

export function numberToText(a: Num): Term {
  const exact = knownNumber(a);
  if (exact !== undefined) return constant(String(exact));
  if (constantLeaves(a.real))
    return ite(
      a.nan,
      constant("NaN"),
      mapLeaves(a.real, (leaf) => constant(String(leaf.value))),
    );
  const law = (text: Term, real: Term): Term =>
    and(
      numbers.equal(textToNumber(text), { nan: FALSE, real }),
      le(ONE, length(text)),
      le(length(text), constant(25)),
      matches(text, "/^-?(?:\\d+(?:\\.\\d+)?(?:e[+-]\\d+)?|Infinity)$"),
      ...[1, 2, 3, 4, 6, 9, 15].map((digits) => {
        const small = and(
          numbers.isInteger({ nan: FALSE, real }),
          le(ZERO, real),
          le(abs(real), constant(10 ** digits - 1)),
        );
        return implies(small, and(le(length(text), constant(digits)), matches(text, "/^\\d+$")));
      }),
    );
  return ite(a.nan, constant("NaN"), applyNamed("String", "String", [a.real], { law, ofNumbers: true }));
}

/** Of a primitive. A bigint gives an arbitrary number. */
export function numberOfPrimitive(m: Machine, value: Value): Num {
  const of = (alt: Alt): Num => {
    if (alt.kind === "number") return alt;
    if (alt.kind === "string") return textToNumber(alt.term);
    if (alt.kind === "boolean") return { nan: FALSE, real: ite(alt.term, ONE, ZERO) };
    if (alt.kind === "bigint") return { nan: FALSE, real: m.fresh("bigint", "Int", { role: "double" }) };
    return numeral(alt.kind === "null" ? 0 : NaN);
  };
  const [last, ...others] = [...narrowed(m, value)].reverse();
  return others.reduce(
    (rest, { guard, alt }) => chooseNumber(guard, of(alt), rest),
    last ? of(last.alt) : numeral(NaN),
  );
}

export function textOfPrimitive(m: Machine, value: Value): Term {
  const of = (alt: Alt): Term => {
    if (alt.kind === "string") return alt.term;
    if (alt.kind === "number") return numberToText(alt);
    if (alt.kind === "boolean") return ite(alt.term, constant("true"), constant("false"));
    return alt.kind === "undefined" || alt.kind === "null" ? constant(alt.kind) : m.fresh("text", "String");
  };
  const [last, ...others] = [...narrowed(m, value)].reverse();
  return others.reduce((rest, { guard, alt }) => ite(guard, of(alt), rest), last ? of(last.alt) : EMPTY);
}

/** A primitive that is not a symbol. */
export function toOperand(m: Machine, value: Value): Value {
  const primitive = toPrimitive(m, value);
  m.failIf(isKind(primitive, "symbol"));
  return primitive;
}

/** The same, where a number is preferred. */
export const toNumeric = (m: Machine, value: Value): Value => toOperand(m, datesAsNumbers(m, value));

export function toNumber(m: Machine, value: Value): Num {
  const operand = toNumeric(m, value);
  m.failIf(isKind(operand, "bigint"));
  return numberOfPrimitive(m, operand);
}

export const toText = (m: Machine, value: Value): Term => textOfPrimitive(m, toOperand(m, value));

/** Whether it stands for something that may be any object at all. */
function isAnyObject(m: Machine, alt: Alt): boolean {
  if (alt.kind === "data") return alt.region < REGIONS.frozen;
  if (alt.kind === "ref") return "overridden" in m.peek(alt.address)! || isOpenIdentity(m.peek(alt.address)!.identity);
  return alt.kind === "ambient" || alt.kind === "inherited";
}

/** An unknown symbol has no kind of its own. It is among the instances from outside, of which as little is known. */
export const mayBeSymbol = (alt: Alt): boolean =>
  alt.kind === "data" && alt.region < REGIONS.frozen && alt.shape.kind === "instance" && alt.shape.name === "";

function equalAlts(m: Machine, a: Alt, b: Alt): Term {
  const isFunction = (alt: Alt): boolean =>
    alt.kind === "ref"
      ? !!(m.peek(alt.address) as RecordObject).class
      : ["closure", "builtin", "token"].includes(alt.kind);
  const mayBeThat = (alt: Alt, other: Alt): boolean =>
    other.kind === "symbol" ? mayBeSymbol(alt) || mayBeAnything(m, alt) : mayBeAnything(m, alt) && isFunction(other);
  // Only of what is on the heap is it known when it was made.
  const mayBePassed = (alt: Alt, other: Alt): boolean =>
    isFromOutside(m, alt) &&
    (other.kind === "ref" || other.kind === "data" ? isConstant(m, other) : !isPrimitive(other));
  if (mayBeThat(a, b) || mayBeThat(b, a) || mayBePassed(a, b) || mayBePassed(b, a)) return m.coin();
  if (a.kind === "number" && b.kind === "number") return numbers.equal(a, b);
  if (a.kind === b.kind && "term" in a && "term" in b) return eq(a.term, b.term);
  if (isPrimitive(a) || isPrimitive(b))
    return a.kind === "bigint" && b.kind === "bigint" ? m.coin() : constant(idOf(a) === idOf(b));
  if (a.kind === "data" && b.kind === "data") {
    const mayMeet = a.region === b.region || a.region < 0 || b.region < 0;
    if (!mayMeet) return FALSE;
    return a.region === REGIONS.shared ? m.coin() : eq(identityOf(a.handle), identityOf(b.handle));
  }
  if (a.kind === "ref" && b.kind === "ref" && a.address === b.address) return TRUE;
  if (isAnyObject(m, a) || isAnyObject(m, b)) return m.coin();
  if (a.kind === b.kind && "identity" in a && "identity" in b) return eq(a.identity, b.identity);
  // Two evaluations of one literal differ, and built-ins and tokens can go by two names.
  if (a.kind === b.kind && (a.kind === "regexp" || (a.kind === "builtin" && idOf(a) !== idOf(b)))) return m.coin();
  // A client and its transactions go by one name.
  if (a.kind === "token" && b.kind === "token" && a.id === b.id) return a.id.startsWith("client ") ? m.coin() : TRUE;
  return constant(a.kind === "builtin" && idOf(a) === idOf(b));
}

export function strictEquals(m: Machine, a: Value, b: Value): Term {
  const [left, right] = [resolve(m, a), resolve(m, b)];
  return any(left.flatMap((x) => right.map((y) => and(x.guard, y.guard, equalAlts(m, x.alt, y.alt)))));
}
