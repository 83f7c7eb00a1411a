// `Number` and `Math`, over ../values/numbers.ts.
import { eq } from "../../smt/logic.js";
import { FALSE, type Term, ZERO } from "../../smt/term.js";
import { expand } from "../data/unknown.js";
import { isTruthy, numberOfPrimitive, toNumber, toNumeric, toText } from "../language/convert.js";
import type { Machine } from "../machine.js";
import * as numbers from "../values/numbers.js";
import { STRING } from "../values/shapes.js";
import type { Num, Shape, Value } from "../values/types.js";
import { boolean, known, literal, merge, number, sole, string, when } from "../values/value.js";
import { callHarmless } from "./harmless.js";
import { choose, type Invocation, type Native, type Natives, under } from "./native.js";

const FRACTION: Shape = [{ kind: "number", nan: false, integer: false }];

const isNumberThat =
  (test: (a: Num) => Term): Native =>
  (_, { arg }) =>
    boolean(when(expand(arg(0)), (alt) => alt.kind === "number" && test(alt)));

const mathOf =
  (f: (coin: numbers.Coin, ...operands: Num[]) => Num, arity: number): Native =>
  (m, { arg }) =>
    number(f(m.coin, ...Array.from({ length: arity }, (_, i) => toNumber(m, arg(i)))));

const random = (m: Machine): Value =>
  number({ nan: FALSE, real: m.fresh("random", "Real", { low: 0, high: 1 - 2 ** -53 }) });

export const NUMBER_NATIVES: Natives = {
  Number: (m, { arg, args }) =>
    merge(eq(args.length, ZERO), literal(0), number(numberOfPrimitive(m, toNumeric(m, arg(0))))),
  Boolean: (m, { arg }) => boolean(isTruthy(m, arg(0))),
  isNaN: (m, { arg }) => boolean(toNumber(m, arg(0)).nan),
  isFinite: (m, { arg }) => boolean(numbers.isFinite(toNumber(m, arg(0)))),
  ...under("Number", {
    isNaN: isNumberThat((a) => a.nan),
    isFinite: isNumberThat(numbers.isFinite),
    isInteger: isNumberThat(numbers.isInteger),
    isSafeInteger: isNumberThat(numbers.isSafeInteger),
  }),
  "Boolean.prototype.toString": (m, { self }) => string(toText(m, self)),
  "Boolean.prototype.valueOf": (_, { self }) => self,
  ...under<Native>("Number.prototype", {
    valueOf: (_: Machine, { self }: Invocation) => self,
    toString: (m: Machine, call: Invocation) =>
      sole(call.arg(0))?.kind === "undefined"
        ? string(toText(m, call.self))
        : callHarmless(m, "Number.prototype.toString", { returns: STRING, throws: true }, call),
    toFixed: (m, call) => {
      const digits = known(call.arg(0));
      const inRange = digits !== undefined && Number(digits.value ?? 0) >= 0 && Number(digits.value ?? 0) <= 100;
      return callHarmless(m, "Number.prototype.toFixed", { returns: STRING, throws: !inRange }, call);
    },
  }),
  ...under("Math", Object.fromEntries(Object.entries(numbers.MATH).map(([name, f]) => [name, mathOf(f, 1)]))),
  "Math.pow": mathOf(numbers.power, 2),
  "Math.random": (m) => choose(m, FRACTION, () => random(m), [0.5, 0, 0.999]),
  "<smaller>": mathOf(numbers.min, 2),
  "<larger>": mathOf(numbers.max, 2),
};
