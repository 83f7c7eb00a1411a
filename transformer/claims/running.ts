// `running`: the total so far, as one more value of each call.
//
// Sound because it is the tally's own total only where that follows the call's key, in the order in which calls
// really start. Elsewhere it is an unknown, of which no more is said than holds in every order.
import type { Trace } from "../evaluate/trace.js";
import { atMost, same } from "../evaluate/values/numbers.js";
import type { Num } from "../evaluate/values/types.js";
import { chooseNumber, number, numeral } from "../evaluate/values/value.js";
import { EXACT } from "../smt/arithmetic.js";
import { all, and, any, eq, implies, not, or } from "../smt/logic.js";
import { substitution } from "../smt/substitute.js";
import { define, FALSE, fresh, type Term, TRUE } from "../smt/term.js";
import type { Occurrence } from "./occurrences.js";
import { type Addend, talliesOf, type Tally } from "./tally.js";

export const RUNNING_TOTAL = "running total";

const anyTotal = ({ of: { point } }: Addend): Num => ({
  nan: fresh("nan", "Bool", point.scope),
  real: fresh(RUNNING_TOTAL, "Real", point.scope, { role: "double" }),
});

/** That some other call adds to the same total as `own`. */
function hasRival(own: Addend, addends: readonly Addend[]): Term {
  const rivals = addends.map((other) => {
    const counters = other.of.loops.map(({ counter }) => counter);
    const rounds = counters.map((roundOf) =>
      fresh("round", "Int", own.of.point.scope, { low: 0, high: roundOf.high, roundOf }),
    );
    const rename = substitution(counters, rounds);
    const isItself = other === own ? all(counters.map((counter, i) => eq(counter, rounds[i]!))) : FALSE;
    return and(rename(other.path.term), not(isItself), own.group ? eq(own.group, rename(other.group!)) : TRUE);
  });
  return any(rivals);
}

/** Whatever the order, it is the call's own amount unless there is another call, and at most what all come to. */
function inAnyOrder(own: Addend, { addends, final }: Tally, isFollowed: Term): Num {
  const total = anyTotal(own);
  const isBounded = implies(and(isFollowed, atMost(final, numeral(EXACT))), atMost(total, final));
  const fact = implies(own.path.term, and(or(same(total, own.amount), hasRival(own, addends)), isBounded));
  for (const part of [total.nan, total.real]) define(part, fact);
  return total;
}

/** Without a trace, the calls are only some of a run's, and their totals are arbitrary. */
export function runningTotals(
  trace: Trace | undefined,
  addends: readonly Addend[],
): { occurrences: Occurrence[]; tallies: Tally[] } {
  const tallies = trace ? talliesOf(trace, { kind: "running", limit: numeral(Infinity), isSum: true }, addends) : [];
  const tallyOf = new Map(tallies.flatMap((tally) => tally.addends.map((addend) => [addend, tally] as const)));
  const occurrences = addends.map((addend) => {
    const { of, group } = addend;
    const tally = tallyOf.get(addend);
    const isFollowed = tally?.group ? eq(group!, tally.group.key) : TRUE;
    const total = !tally
      ? anyTotal(addend)
      : tally.isWhole
        ? inAnyOrder(addend, tally, isFollowed)
        : chooseNumber(isFollowed, tally.after.get(addend)!, anyTotal(addend));
    return { ...of, values: [number(total), ...of.values], focus: and(of.focus ?? TRUE, isFollowed) };
  });
  return { occurrences, tallies };
}
