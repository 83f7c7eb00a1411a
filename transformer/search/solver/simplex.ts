// Whether linear bounds can hold together: the simplex method as Dutertre and de Moura fitted it to SMT solvers.
import type { Bound, Literal, Quantity } from "../../smt/clauses/clauses.js";
import {
  addTo,
  isLess,
  minus,
  negative,
  NOUGHT,
  over,
  plus,
  type Rational,
  times,
  UNIT,
  whole,
} from "../../smt/clauses/rational.js";

/** Bounds that cannot hold together, each with its multiplier. */
export type Clash = [Literal, Rational][];

/**
 * Values are counted in these parts of 1, and a strict bound is tightened by one part. If that alone makes a clash,
 * its witness is rejected and Z3 is asked.
 */
const PARTS = whole(2n ** 24n);
/** After so many pivots in a row, the choice is Bland's, which cannot cycle. */
const FREE_PIVOTS = 30;

interface Limit {
  readonly value: Rational;
  readonly literal: Literal;
}

interface Variable {
  readonly id: number;
  value: Rational;
  lower: Limit | undefined;
  upper: Limit | undefined;
  /** If it is basic: what it equals, in variables that are not. */
  row: Map<Variable, Rational> | undefined;
  /** The basic variables whose rows have it. */
  readonly users: Set<Variable>;
}

const isTooLow = ({ value, lower }: Variable): boolean => lower !== undefined && isLess(value, lower.value);
const isTooHigh = ({ value, upper }: Variable): boolean => upper !== undefined && isLess(upper.value, value);

function limitOf({ limit, isStrict, isUpper }: Bound): Rational {
  const value = times(limit, PARTS);
  return isStrict ? (isUpper ? minus : plus)(value, UNIT) : value;
}

export class Simplex {
  /** Counts the coefficients that it has worked on. */
  work = 0;
  private readonly variables: Variable[] = [];
  /** The basic variables that may be out of their bounds. */
  private readonly suspects = new Set<Variable>();
  private readonly replaced: { variable: Variable; side: "lower" | "upper"; limit: Limit | undefined }[] = [];

  /** For `undo`. */
  get mark(): number {
    return this.replaced.length;
  }

  undo(mark: number): void {
    while (this.replaced.length > mark) {
      const { variable, side, limit } = this.replaced.pop()!;
      variable[side] = limit;
    }
  }

  valueOf(quantity: Quantity): Rational {
    return over(this.variableFor(quantity).value, PARTS);
  }

  /** Whether the present values meet it. */
  meets(bound: Bound): boolean {
    const { value } = this.variableFor(bound.of);
    return !(bound.isUpper ? isLess(limitOf(bound), value) : isLess(value, limitOf(bound)));
  }

  assert(literal: Literal, bound: Bound): Clash | undefined {
    const [variable, value] = [this.variableFor(bound.of), limitOf(bound)];
    const side = bound.isUpper ? "upper" : "lower";
    const [limit, other] = [variable[side], bound.isUpper ? variable.lower : variable.upper];
    const isWithin = (outer: Rational): boolean => (bound.isUpper ? isLess(value, outer) : isLess(outer, value));
    if (limit && !isWithin(limit.value)) return undefined;
    if (other && isWithin(other.value)) return [literal, other.literal].map((each) => [each, UNIT]);
    this.replaced.push({ variable, side, limit });
    variable[side] = { value, literal };
    if (variable.row) this.suspects.add(variable);
    else if (isWithin(variable.value)) this.move(variable, value);
    return undefined;
  }

  /** Moves the values until they meet every bound, if they can, or until its work passes `maxWork`. */
  settle(maxWork: number): Clash | undefined {
    for (let pivots = 0; this.work <= maxWork; pivots++) {
      const basic = this.firstOutOfBounds();
      if (!basic) return undefined;
      const mustRise = isTooLow(basic);
      const broken = (mustRise ? basic.lower : basic.upper)!;
      const clash: Clash = [[broken.literal, UNIT]];
      const cost = ({ id, users }: Variable): number => (pivots < FREE_PIVOTS ? users.size : id);
      let entering: Variable | undefined;
      for (const [variable, by] of basic.row!) {
        const rises = by.top > 0n === mustRise;
        const stop = rises ? variable.upper : variable.lower;
        if (stop && !(rises ? isLess(variable.value, stop.value) : isLess(stop.value, variable.value)))
          clash.push([stop.literal, by.top > 0n ? by : negative(by)]);
        else if (!entering || cost(variable) < cost(entering)) entering = variable;
      }
      if (!entering) return clash;
      this.move(entering, plus(entering.value, over(minus(broken.value, basic.value), basic.row!.get(entering)!)));
      this.pivot(basic, entering);
    }
    return undefined;
  }

  private firstOutOfBounds(): Variable | undefined {
    let first: Variable | undefined;
    for (const variable of this.suspects) {
      if (!isTooLow(variable) && !isTooHigh(variable)) this.suspects.delete(variable);
      else if (!first || variable.id < first.id) first = variable;
    }
    return first;
  }

  private variableFor({ id, parts }: Quantity): Variable {
    const known = this.variables[id];
    if (known) return known;
    // Unknowns start apart, so that few applications have equal arguments by chance.
    const value = parts ? NOUGHT : times(whole(BigInt(3 * id + 2)), PARTS);
    const row = parts && new Map<Variable, Rational>();
    const variable: Variable = { id, value, lower: undefined, upper: undefined, row, users: new Set() };
    for (const [unknown, by] of parts ?? []) {
      const part = this.variableFor(unknown);
      variable.value = plus(variable.value, times(by, part.value));
      this.addToRow(variable, by, part.row ?? new Map([[part, UNIT]]));
    }
    return (this.variables[id] = variable);
  }

  private addToRow(basic: Variable, factor: Rational, addend: ReadonlyMap<Variable, Rational>): void {
    this.work += addend.size;
    for (const [variable, by] of addend) {
      if (addTo(basic.row!, variable, times(factor, by))) variable.users.add(basic);
      else variable.users.delete(basic);
    }
  }

  private move(variable: Variable, to: Rational): void {
    const change = minus(to, variable.value);
    variable.value = to;
    this.work += variable.users.size;
    for (const basic of variable.users) {
      basic.value = plus(basic.value, times(basic.row!.get(variable)!, change));
      this.suspects.add(basic);
    }
  }

  private pivot(leaving: Variable, entering: Variable): void {
    const row = leaving.row!;
    const inverse = over(UNIT, row.get(entering)!);
    for (const variable of row.keys()) variable.users.delete(leaving);
    row.delete(entering);
    row.set(leaving, negative(UNIT));
    leaving.row = undefined;
    entering.row = new Map();
    this.addToRow(entering, negative(inverse), row);
    for (const basic of entering.users) {
      const by = basic.row!.get(entering)!;
      basic.row!.delete(entering);
      this.addToRow(basic, by, entering.row);
    }
    entering.users.clear();
    this.suspects.add(entering);
  }
}
