// Clauses over truth values and linear bounds, and the connectives that make them.
//
// Sound because every clause made here only defines a new truth value from older ones, and so rules out no values of
// those. A bound on a whole quantity is rounded, which is an equivalence.
import { addTo, floorOf, keyOf, negative, NOUGHT, over, plus, type Rational, times, UNIT, whole } from "./rational.js";

/** Twice the number of a truth value, and one more for its opposite. */
export type Literal = number;
export type Clause = readonly Literal[];

export const [YES, NO] = [0, 1];
export const opposite = (literal: Literal): Literal => literal ^ 1;

/** An unknown number; or, with `parts`, a combination of those. */
export interface Quantity {
  readonly id: number;
  readonly isWhole: boolean;
  readonly parts?: ReadonlyMap<Quantity, Rational>;
}

/** Its parts are unknowns. */
export interface Linear {
  readonly parts: ReadonlyMap<Quantity, Rational>;
  readonly offset: Rational;
}

export interface Bound {
  readonly of: Quantity;
  readonly isUpper: boolean;
  readonly isStrict: boolean;
  readonly limit: Rational;
}

export const fixed = (offset: Rational): Linear => ({ parts: new Map(), offset });

export function combine(...addends: (readonly [factor: Rational, Linear])[]): Linear {
  const parts = new Map<Quantity, Rational>();
  let offset = NOUGHT;
  for (const [factor, linear] of addends) {
    offset = plus(offset, times(factor, linear.offset));
    for (const [unknown, coefficient] of linear.parts) addTo(parts, unknown, times(factor, coefficient));
  }
  return { parts, offset };
}

const MINUS_ONE = negative(UNIT);

export class Clauses {
  readonly all: Clause[] = [[YES]];
  /** By literal: what it says, if it is a bound. */
  readonly bounds: (Bound | undefined)[] = [undefined, undefined];
  readonly quantities: Quantity[] = [];
  private readonly combinations = new Map<string, Quantity>();
  private readonly known = new Map<string, Literal>();

  truth(bound?: Bound, otherwise?: Bound): Literal {
    return this.bounds.push(bound, otherwise) - 2;
  }

  unknown(isWhole: boolean): Linear {
    return { parts: new Map([[this.quantity(isWhole), UNIT]]), offset: NOUGHT };
  }

  and(literals: readonly Literal[]): Literal {
    return this.once(literals.toSorted().join(), () => {
      const all = this.truth();
      for (const literal of literals) this.all.push([opposite(all), literal]);
      this.all.push([all, ...literals.map(opposite)]);
      return all;
    });
  }

  choice(test: Literal, then: Literal, otherwise: Literal): Literal {
    const chosen = this.truth();
    this.all.push(
      [opposite(test), opposite(then), chosen],
      [opposite(test), then, opposite(chosen)],
      [test, opposite(otherwise), chosen],
      [test, otherwise, opposite(chosen)],
    );
    return chosen;
  }

  equal(a: Linear, b: Linear): Literal {
    return this.and([this.atMost(a, b), this.atMost(b, a)]);
  }

  /** Multiples of one combination share a quantity, whose first coefficient is 1. */
  atMost(a: Linear, b: Linear): Literal {
    const { parts, offset } = combine([UNIT, a], [MINUS_ONE, b]);
    if (parts.size === 0) return offset.top <= 0n ? YES : NO;
    const sorted = [...parts].sort(([x], [y]) => x.id - y.id);
    const [first, lead] = sorted[0]!;
    const of = sorted.length === 1 ? first : this.combination(sorted.map(([each, by]) => [each, over(by, lead)]));
    const limit = over(negative(offset), lead);
    return lead.top > 0n ? this.below(of, limit, false) : opposite(this.below(of, limit, true));
  }

  below(of: Quantity, limit: Rational, isStrict: boolean): Literal {
    // Search calls this too, and a formula may later be given the same literal.
    if (this.quantities[of.id] !== of || limit.bottom <= 0n) throw new Error("That is no bound of this problem.");
    const greatest = of.isWhole && whole(isStrict ? -floorOf(negative(limit)) - 1n : floorOf(limit));
    const upper = { of, isUpper: true, isStrict: !greatest && isStrict, limit: greatest || limit };
    return this.once(`${of.id} ${upper.isStrict} ${keyOf(upper.limit)}`, () => {
      const least = greatest ? plus(greatest, UNIT) : limit;
      return this.truth(upper, { of, isUpper: false, isStrict: !greatest && !isStrict, limit: least });
    });
  }

  private combination(parts: [Quantity, Rational][]): Quantity {
    const key = parts.map(([{ id }, by]) => `${id}*${keyOf(by)}`).join();
    if (!this.combinations.has(key)) {
      const isWhole = parts.every(([unknown, by]) => unknown.isWhole && by.bottom === 1n);
      this.combinations.set(key, this.quantity(isWhole, new Map(parts)));
    }
    return this.combinations.get(key)!;
  }

  private quantity(isWhole: boolean, parts?: Quantity["parts"]): Quantity {
    const quantity = { id: this.quantities.length, isWhole, parts };
    this.quantities.push(quantity);
    return quantity;
  }

  private once(key: string, make: () => Literal): Literal {
    let literal = this.known.get(key);
    if (literal === undefined) this.known.set(key, (literal = make()));
    return literal;
  }
}
