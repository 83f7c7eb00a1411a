// Exact arithmetic on the reals, and `round`, which takes a real to the nearest double.
//
// Sound because a constant is folded only when the result is exact, and bounds are only ever rounded outwards.
import { and, constantLeaves, eq, ite, mapLeaves, not } from "./logic.js";
import { constant, FALSE, isConstant, make, numberOf, type Term, TRUE, ZERO } from "./term.js";

/** Every integer up to this size is a double. */
export const EXACT = 2 ** 53;

type Range = Pick<Term, "low" | "high">;

/** A bound at or below the exact result that was rounded to `x`. */
function below(x: number, fromIntegers: boolean): number {
  if (fromIntegers && Number.isSafeInteger(x)) return x;
  return Number.isFinite(x) ? x - Math.abs(x) * 2 ** -51 - Number.MIN_VALUE : -Infinity;
}

function product(a: Range, b: Range): Range {
  const corners = [a.low, a.high].flatMap((x) => [b.low, b.high].map((y) => [x, y] as const));
  const bound = (sign: number): number =>
    Math.min(
      ...corners.map(([x, y]) => {
        const corner = x === 0 || y === 0 ? 0 : sign * x * y;
        if (corner === Infinity) return 0;
        return below(corner, x === 0 || y === 0 || (Number.isInteger(x) && Number.isInteger(y)));
      }),
    );
  return { low: bound(1), high: 0 - bound(-1) };
}

function rangeOfSum(args: readonly Term[], coefficients: readonly number[]): Range {
  const plus = (x: number, y: number): number => below(x + y, Number.isInteger(x) && Number.isInteger(y));
  let low = coefficients.at(-1)!;
  let high = low;
  for (const [i, arg] of args.entries()) {
    const factor = coefficients[i]!;
    const part = factor === 1 ? arg : product(arg, { low: factor, high: factor });
    low = plus(low, part.low);
    high = 0 - plus(-high, -part.high);
  }
  return { low, high };
}

function rawSum(args: readonly Term[], coefficients: readonly number[]): Term {
  const sort = args.every((arg) => arg.sort === "Int") ? "Int" : "Real";
  return make("sum", sort, args, { coefficients, ...rangeOfSum(args, coefficients) });
}

/** Longer sums stay nested, so that extending one takes constant time. */
const FLATTEN_UP_TO = 12;

/** The sum of each term times its coefficient, plus the last coefficient. */
export function sum(terms: readonly Term[], coefficients: readonly number[]): Term {
  const parts = new Map<Term, number>();
  let offset = coefficients.at(-1)!;
  let exact = true;
  const checked = (x: number): number => ((exact &&= Number.isSafeInteger(x)), x);
  const include = (term: Term, factor: number): void => {
    if (isConstant(term) && Number.isSafeInteger(term.value)) offset = checked(offset + checked(factor * term.low));
    else parts.set(term, checked((parts.get(term) ?? 0) + factor));
  };
  for (const [i, term] of terms.entries()) {
    const factor = coefficients[i]!;
    if (term.op !== "sum" || term.args.length > FLATTEN_UP_TO) include(term, factor);
    else {
      term.args.forEach((arg, j) => include(arg, checked(factor * term.coefficients![j]!)));
      offset = checked(offset + checked(factor * term.coefficients!.at(-1)!));
    }
  }
  if (!exact) return rawSum(terms, coefficients);
  const args = [...parts.keys()].filter((term) => parts.get(term) !== 0).sort((a, b) => a.id - b.id);
  if (args.length === 0) return constant(offset + 0);
  if (args.length === 1 && offset === 0) {
    const [only] = args as [Term];
    if (parts.get(only) === 1) return only;
    if (parts.get(only) === -1 && isConstant(only)) return constant(-only.low);
  }
  return rawSum(args, [...args.map((term) => parts.get(term)!), offset + 0]);
}

export const add = (a: Term, b: Term): Term => sum([a, b], [1, 1, 0]);
export const subtract = (a: Term, b: Term): Term => sum([a, b], [1, -1, 0]);
export const negate = (a: Term): Term => sum([a], [-1, 0]);
export const offset = (a: Term, by: number): Term => (Number.isInteger(by) ? sum([a], [1, by]) : add(a, constant(by)));

export function multiply(a: Term, b: Term): Term {
  if (Number.isSafeInteger(numberOf(a))) return sum([b], [a.low, 0]);
  if (Number.isSafeInteger(numberOf(b))) return sum([a], [b.low, 0]);
  // So that what holds of a product in one round says something of the next.
  const next = [a, b].find(({ op, args }) => op === "sum" && args.length === 1 && args[0]!.op === "var");
  const other = next === a ? b : a;
  if (next) return sum([multiply(other, next.args[0]!), other], [...next.coefficients!, 0]);
  const sort = a.sort === "Int" && b.sort === "Int" ? "Int" : "Real";
  return make("mul", sort, a.id < b.id ? [a, b] : [b, a], product(a, b));
}

/** Anything at all when `b` is 0. */
export function divide(a: Term, b: Term): Term {
  if (!(b.low > 0)) return make("div", "Real", [a, b]);
  const inverse = { low: Math.max(0, below(1 / b.high, false)), high: 0 - below(-1 / b.low, false) };
  return make("div", "Real", [a, b], product(a, inverse));
}

export function le(a: Term, b: Term): Term {
  if (isConstant(a) && isConstant(b)) return constant(a.low <= b.low);
  if (a === b || (a.high <= b.low && (Number.isFinite(a.high) || Number.isFinite(b.low)))) return TRUE;
  if (a.low > b.high) return FALSE;
  if (isConstant(b) && constantLeaves(a)) return mapLeaves(a, (leaf) => le(leaf, b));
  if (isConstant(a) && constantLeaves(b)) return mapLeaves(b, (leaf) => le(a, leaf));
  if (a.op === "sum" || b.op === "sum") {
    const gap = subtract(b, a);
    if (gap.low >= 0 || gap.high < 0) return constant(gap.low >= 0);
  }
  return make("le", "Bool", [a, b]);
}

export const lt = (a: Term, b: Term): Term => not(le(b, a));
export const min = (a: Term, b: Term): Term => ite(le(a, b), a, b);
export const max = (a: Term, b: Term): Term => ite(le(a, b), b, a);
export const abs = (a: Term): Term => ite(le(ZERO, a), a, negate(a));

/** `0 <= index < length`. */
export const within = (index: Term, length: Term): Term => and(le(ZERO, index), lt(index, length));

export function floor(a: Term): Term {
  if (a.sort === "Int") return a;
  if (isConstant(a)) return constant(Math.floor(a.low));
  const bounds = { low: Math.floor(a.low), high: Math.floor(a.high) };
  // Z3 is far better at integer division than at the floor of a real one.
  if (isWholeDivision(a)) return make("quotient", "Int", [floor(a.args[0]!), a.args[1]!], bounds);
  return make("floor", "Int", [a], bounds);
}

const isWholeDivision = ({ op, args }: Term): boolean =>
  op === "div" && Number.isSafeInteger(numberOf(args[1]!)) && args[1]!.low > 0;

export function ceil(a: Term): Term {
  if (a.sort === "Int") return a;
  return negate(floor(isWholeDivision(a) ? divide(negate(a.args[0]!), a.args[1]!) : negate(a)));
}

export const truncate = (a: Term): Term => ite(le(ZERO, a), floor(a), ceil(a));

export function isInteger(a: Term): Term {
  if (a.sort === "Int") return TRUE;
  if (isConstant(a)) return FALSE;
  if (a.op === "ite" && a.args.some((arg) => arg.op !== "ite" && arg.sort === "Int")) {
    return ite(a.args[0]!, isInteger(a.args[1]!), isInteger(a.args[2]!));
  }
  return make("isInt", "Bool", [a]);
}

/** The double nearest to `exact`, or 2^1024 in size on overflow. `operands` are doubles that it was computed from. */
export function round(exact: Term, operands: readonly Term[] = []): Term {
  if (isConstant(exact) || (exact.sort === "Int" && exact.low >= -EXACT && exact.high <= EXACT)) return exact;
  // The bounds are doubles, and rounding is monotonic, so they still hold.
  return make("round", exact.sort, [exact, ...operands], { low: exact.low, high: exact.high });
}

/** Whether `term` lies in the range that `variable` was declared with. */
export function inRangeOf(variable: Term, term: Term): Term {
  const above = Number.isFinite(variable.low) ? le(constant(variable.low), term) : TRUE;
  return and(above, Number.isFinite(variable.high) ? le(term, constant(variable.high)) : TRUE);
}

export const isZero = (a: Term): Term => eq(a, ZERO);
