// Checks a refutation that search has found in process. Without one that passes, only Z3 can say `unsat`.
//
// Sound because each step is true of any values that satisfy the problem's clauses, and the last is true of none.
import { type Clause, type Clauses, type Literal, opposite, type Quantity } from "./clauses.js";
import { addTo, negative, NOUGHT, plus, type Rational, times, UNIT } from "./rational.js";

/** A new clause, and why its literals cannot all be false. */
export type Step =
  /** Each of the earlier clauses in turn would have just one literal left, and the last none. */
  | { readonly clause: Clause; readonly from: readonly Clause[] }
  /** So many times the opposite of each, which is a bound, add up to 0 < 0 or worse: Farkas's lemma. */
  | { readonly clause: Clause; readonly multipliers: readonly Rational[] };

function isResolvent(clause: Clause, from: readonly Clause[]): boolean {
  const failing = new Set<Literal>(clause);
  for (const premise of from) {
    const open = premise.filter((literal) => !failing.has(literal));
    if (open.length === 0) return true;
    if (open.some((literal) => literal !== open[0])) return false;
    failing.add(opposite(open[0]!));
  }
  return false;
}

function isFarkas(clause: Clause, multipliers: readonly Rational[], { bounds }: Clauses): boolean {
  const left = new Map<Quantity, Rational>();
  let [right, isStrict] = [NOUGHT, false];
  for (const [i, literal] of clause.entries()) {
    const [bound, multiplier] = [bounds[opposite(literal)], multipliers[i]];
    if (!bound || !multiplier || multiplier.top <= 0n || multiplier.bottom <= 0n) return false;
    const factor = bound.isUpper ? multiplier : negative(multiplier);
    for (const [unknown, by] of bound.of.parts ?? [[bound.of, UNIT] as const]) addTo(left, unknown, times(factor, by));
    right = plus(right, times(factor, bound.limit));
    isStrict ||= bound.isStrict;
  }
  return left.size === 0 && (right.top < 0n || (right.top === 0n && isStrict));
}

export function refutes(steps: readonly Step[], clauses: Clauses): boolean {
  const shown = new Set(clauses.all);
  for (const step of steps) {
    const follows =
      "from" in step
        ? step.from.every((premise) => shown.has(premise)) && isResolvent(step.clause, step.from)
        : isFarkas(step.clause, step.multipliers, clauses);
    if (!follows) return false;
    shown.add(step.clause);
  }
  return steps.at(-1)?.clause.length === 0;
}
