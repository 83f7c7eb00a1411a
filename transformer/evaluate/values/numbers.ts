// IEEE 754 doubles over the reals.
//
// Sound because known operands are folded by JavaScript itself, every inexact result passes through `round`, and
// whatever depends on the sign of a zero is left open.
import * as real from "../../smt/arithmetic.js";
import { and, constantLeaves, eq, implies, ite, mapLeaves, not, or } from "../../smt/logic.js";
import { applyNamed, constant, FALSE, isConstant, type Term, TRUE, ZERO } from "../../smt/term.js";
import type { Num } from "./types.js";
import { knownNumber, numeral } from "./value.js";

const INFINITY = constant(Infinity);
const NEGATIVE_INFINITY = constant(-Infinity);

/** Makes an unknown truth value. */
export type Coin = () => Term;

const atTop = (a: Num): Term => real.le(INFINITY, a.real);
const atBottom = (a: Num): Term => real.le(a.real, NEGATIVE_INFINITY);
const infinite = (a: Num): Term => or(atTop(a), atBottom(a));
const negative = (a: Num): Term => real.lt(a.real, ZERO);
const zero = (a: Num): Term => real.isZero(a.real);
const infinity = (isNegative: Term): Term => ite(isNegative, NEGATIVE_INFINITY, INFINITY);

export const isFinite = (a: Num): Term => and(not(a.nan), not(infinite(a)));
export const isInteger = (a: Num): Term => and(isFinite(a), real.isInteger(a.real));
export const isSafeInteger = (a: Num): Term =>
  and(
    not(a.nan),
    real.isInteger(a.real),
    real.lt(constant(-real.EXACT), a.real),
    real.lt(a.real, constant(real.EXACT)),
  );
export const isTruthy = (a: Num): Term => and(not(a.nan), not(zero(a)));

export const equal = (a: Num, b: Num): Term => and(not(a.nan), not(b.nan), eq(a.real, b.real));
export const atMost = (a: Num, b: Num): Term => and(not(a.nan), not(b.nan), real.le(a.real, b.real));
export const less = (a: Num, b: Num): Term => and(not(a.nan), not(b.nan), real.lt(a.real, b.real));
/** As a Set compares. */
export const same = (a: Num, b: Num): Term => ite(a.nan, b.nan, and(not(b.nan), eq(a.real, b.real)));

/** Where all operands but one are known, and that one is among a few fractions, each case is folded. */
function foldChoice(exact: (...operands: number[]) => number, operands: readonly Num[]): Num | undefined {
  const [open, ...others] = operands.filter((a) => knownNumber(a) === undefined);
  const fractional = operands.some((a) => a.real.sort === "Real");
  if (others.length > 0 || !fractional || open!.nan !== FALSE || !constantLeaves(open!.real)) return undefined;
  const at = (leaf: Term): Num => numeral(exact(...operands.map((a) => knownNumber(a) ?? (leaf.value as number))));
  // The sign of a zero among the choices is not to be relied on.
  const hasZero = constantLeaves(open!.real)!.some((leaf) => leaf.value === 0);
  if (hasZero && same(at(ZERO), at(constant(-0))) !== TRUE) return undefined;
  return { nan: mapLeaves(open!.real, (leaf) => at(leaf).nan), real: mapLeaves(open!.real, (leaf) => at(leaf).real) };
}

/** Pairs JavaScript's own operation with its model. */
function operation(
  exact: (...operands: number[]) => number,
  model: (coin: Coin, ...operands: Num[]) => Num,
): (coin: Coin, ...operands: Num[]) => Num {
  return (coin, ...operands) => {
    const values = operands.map(knownNumber);
    if (values.every((value) => value !== undefined)) return numeral(exact(...values));
    const folded = foldChoice(exact, operands);
    if (folded) return folded;
    const result = model(coin, ...operands);
    // A constant zero would be folded as if its sign were known.
    const isZero = isConstant(result.real) && result.real.value === 0;
    return isZero ? { nan: result.nan, real: ite(coin(), ZERO, constant(-0)) } : result;
  };
}

const negated = (a: Num): Num => ({ nan: a.nan, real: real.negate(a.real) });

function sum(a: Num, b: Num): Num {
  const nan = or(a.nan, b.nan, and(atTop(a), atBottom(b)), and(atBottom(a), atTop(b)));
  const finite = real.round(real.add(a.real, b.real), [a.real, b.real]);
  return { nan, real: ite(infinite(a), a.real, ite(infinite(b), b.real, finite)) };
}

export const negate = operation(
  (a) => -a,
  (_, a) => negated(a),
);
export const add = operation(
  (a, b) => a + b,
  (_, a, b) => sum(a, b),
);
export const subtract = operation(
  (a, b) => a - b,
  (_, a, b) => sum(a, negated(b)),
);

export const multiply = operation(
  (a, b) => a * b,
  (_, a, b) => ({
    nan: or(a.nan, b.nan, and(infinite(a), zero(b)), and(zero(a), infinite(b))),
    real: ite(
      or(infinite(a), infinite(b)),
      infinity(not(eq(negative(a), negative(b)))),
      real.round(real.multiply(a.real, b.real), [a.real, b.real]),
    ),
  }),
);

export const divide = operation(
  (a, b) => a / b,
  (coin, a, b) => {
    const finite = ite(infinite(b), ZERO, real.round(real.divide(a.real, b.real), [a.real]));
    const nonzero = ite(infinite(a), infinity(not(eq(negative(a), negative(b)))), finite);
    return {
      nan: or(a.nan, b.nan, and(zero(a), zero(b)), and(infinite(a), infinite(b))),
      real: zero(b) === FALSE ? nonzero : ite(zero(b), infinity(coin()), nonzero),
    };
  },
);

export const remainder = operation(
  (a, b) => a % b,
  (_, a, b) => {
    const nan = or(a.nan, b.nan, infinite(a), zero(b));
    if (Number.isSafeInteger(knownNumber(b)) && zero(b) === FALSE) {
      const size = constant(Math.abs(b.real.low));
      return { nan, real: real.subtract(a.real, real.multiply(size, real.truncate(real.divide(a.real, size)))) };
    }
    const law = (r: Term, x: Term, y: Term): Term =>
      implies(
        not(real.isZero(y)),
        and(
          real.lt(real.abs(r), real.abs(y)),
          ite(real.le(ZERO, x), and(real.le(ZERO, r), real.le(r, x)), and(real.le(x, r), real.le(r, ZERO))),
          implies(and(real.isInteger(x), real.isInteger(y)), real.isInteger(r)),
          implies(real.lt(real.abs(x), real.abs(y)), eq(r, x)),
        ),
      );
    return { nan, real: applyNamed("%", "Real", [a.real, b.real], { law, ofNumbers: true, role: "double" }) };
  },
);

/** The same unknown double for the same operands, unless one is a zero, whose sign could matter. */
function opaque(name: string, coin: Coin, operands: readonly Num[]): Num {
  const args = operands.flatMap((a) => [a.nan, a.real, zero(a) === FALSE ? FALSE : and(zero(a), coin())]);
  const options = { ofNumbers: true, role: "double" } as const;
  return { nan: applyNamed(`${name} is NaN`, "Bool", args, options), real: applyNamed(name, "Real", args, options) };
}

export const power = operation(
  (a, b) => a ** b,
  (coin, a, b) => opaque("**", coin, [a, b]),
);

function bitwise(name: string, exact: (a: number, b: number) => number): ReturnType<typeof operation> {
  const [low, high] = name === ">>>" ? [0, 2 ** 32 - 1] : [-(2 ** 31), 2 ** 31 - 1];
  return operation(exact, (_, a, b) => {
    const unknown = applyNamed(name, "Int", [a.nan, a.real, b.nan, b.real], { low, high, ofNumbers: true });
    if (name === "&" || knownNumber(b) !== 0) return { nan: FALSE, real: unknown };
    const fits = and(real.le(constant(low), a.real), real.le(a.real, constant(high)));
    return { nan: FALSE, real: ite(a.nan, ZERO, ite(fits, real.truncate(a.real), unknown)) };
  });
}

export const BITWISE = {
  "&": bitwise("&", (a, b) => a & b),
  "|": bitwise("|", (a, b) => a | b),
  "^": bitwise("^", (a, b) => a ^ b),
  "<<": bitwise("<<", (a, b) => a << b),
  ">>": bitwise(">>", (a, b) => a >> b),
  ">>>": bitwise(">>>", (a, b) => a >>> b),
};

const pointwise = (exact: (a: number) => number, model: (a: Term) => Term): ReturnType<typeof operation> =>
  operation(exact, (_, a) => ({ nan: a.nan, real: model(a.real) }));

export const MATH = {
  abs: pointwise(Math.abs, real.abs),
  floor: pointwise(Math.floor, real.floor),
  ceil: pointwise(Math.ceil, real.ceil),
  trunc: pointwise(Math.trunc, real.truncate),
  round: pointwise(Math.round, (a) => (a.sort === "Int" ? a : real.floor(real.add(a, constant(0.5))))),
  sign: pointwise(Math.sign, (a) => ite(real.lt(ZERO, a), constant(1), ite(real.lt(a, ZERO), constant(-1), a))),
};

export const min = operation(Math.min, (_, a, b) => ({ nan: or(a.nan, b.nan), real: real.min(a.real, b.real) }));
export const max = operation(Math.max, (_, a, b) => ({ nan: or(a.nan, b.nan), real: real.max(a.real, b.real) }));

const unsigned = (term: Term): Term => (isConstant(term) && term.value === 0 ? ZERO : term);

/** ToIntegerOrInfinity. */
export const toInteger = (a: Num): Term => (a.nan === TRUE ? ZERO : ite(a.nan, ZERO, unsigned(real.truncate(a.real))));

/** For a number that has been found to be a valid length or index. Neither is ever -0. */
export const toCount = (a: Num): Term => unsigned(real.floor(a.real));
