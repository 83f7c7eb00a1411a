// Functions of a loop's round that invariants can speak of.
//
// Sound because each is a new symbol, and what is stated of it is its definition or follows from that.
import type { Carried, Loop } from "../evaluate/trace.js";
import { add, atMost, same } from "../evaluate/values/numbers.js";
import type { Num } from "../evaluate/values/types.js";
import { le, lt, max, offset } from "../smt/arithmetic.js";
import { and, eq, implies, ite, not } from "../smt/logic.js";
import { substitute, substitution } from "../smt/substitute.js";
import { define, FALSE, fresh, type Term, ZERO } from "../smt/term.js";
import { mapNumber } from "./operands.js";

export const double = (real: Term): Num => ({ nan: FALSE, real });

/** What the loop's rounds before this one would add up to, leaving out what is negative. So it never falls. */
export function runningSum({ scope, counter }: Loop, amount: Term): Term {
  // Only one of the two has the last step as a fact, or that would lead on for ever.
  const [plain, unfolded] = ["sum", "running sum"].map((name) =>
    fresh(name, "Real", [...scope, counter], { low: 0, role: "double" }),
  ) as [Term, Term];
  const next = add(() => FALSE, double(plain), double(max(ZERO, amount)));
  const previous = substitute(next.real, counter, offset(counter, -1));
  define(plain, implies(eq(counter, ZERO), eq(plain, ZERO)));
  define(unfolded, and(eq(unfolded, plain), eq(plain, ite(lt(ZERO, counter), previous, ZERO))));
  return unfolded;
}

/** A name for what a loop carried into this round. Nothing is known of it without `whileRising`. */
export const prefixSum = ({ scope, counter }: Loop): Term =>
  fresh("prefix sum", "Real", [...scope, counter], { role: "double" });

/** If no round makes a number smaller or NaN, then it is a number throughout, and at most what it ends as. */
export function whileRising({ counter, last, path, back }: Loop, number: Carried, prefix: Term): Term {
  const previous = substitution([counter], [offset(counter, -1)]);
  const final = mapNumber(number.head, substitution([counter], [last]));
  const sum = double(prefix);
  const facts = and(
    implies(le(counter, last), and(same(sum, number.head), atMost(sum, final))),
    implies(eq(counter, ZERO), same(sum, number.entry)),
    implies(lt(counter, last), and(back.term, atMost(number.back, final))),
    implies(
      and(lt(ZERO, counter), le(counter, last)),
      and(previous(back.term), same(sum, mapNumber(number.back, previous))),
    ),
  );
  return implies(and(path.term, not(number.entry.nan)), facts);
}
