// For a total that overlapping tasks keep within its limit by a shared variable, as in `if (sent++ >= 30) return`.
//
// The claim's total is then as arbitrary after each `await` as the variable is. Sound because a relation between them
// is only assumed where code resumes if it is shown to hold wherever any code pauses, and nothing runs in between.
import type { MaybeNum, Pause } from "../../evaluate/trace.js";
import * as numbers from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { numeral } from "../../evaluate/values/value.js";
import { add, le } from "../../smt/arithmetic.js";
import { and, any, implies, not } from "../../smt/logic.js";
import { substitution } from "../../smt/substitute.js";
import { constant, define, FALSE, type Term, variable, ZERO } from "../../smt/term.js";
import type { Guess } from "../search.js";
import { valid } from "./loops.js";

/** The claim's total on either side of a pause. */
export interface Crossing {
  readonly pause: Pause;
  readonly before: Num;
  readonly after: Num;
}

type Relation = (total: Num, shared: Num) => Term;

export function relationsUnder(limit: number): Relation[] {
  const withinLimit = (a: Num): Term => numbers.atMost(a, numeral(limit));
  return [
    (total) => and(withinLimit(total), le(ZERO, total.real)),
    (total, shared) => numbers.same(total, shared),
    (total, shared) => numbers.atMost(total, shared),
    (total, shared) => and(valid(total, shared), le(add(total.real, shared.real), constant(Math.floor(limit)))),
    (total, shared) => and(numbers.isInteger(total), valid(shared)),
    (_, shared) => numbers.isInteger(shared),
    (_, shared) => numbers.atMost(numeral(0), shared),
    (_, shared) => withinLimit(shared),
  ];
}

export const isNumber = ({ after }: Pause["shared"][number]): boolean => after.is !== FALSE;

export function guessAcross(crossings: readonly Crossing[], limit: number): void {
  // The checks have counters of their own, so that beside them a query can still speak of how those loops end.
  const counters = [...new Set(crossings.flatMap(({ pause }) => pause.scope))];
  const inSomeRound = substitution(
    counters,
    counters.map(({ low, high }) => variable("other", "Int", low, high)),
  );
  const names = new Set(crossings.flatMap(({ pause }) => pause.shared.filter(isNumber).map(({ name }) => name)));
  for (const name of names) {
    const sides = crossings.map((crossing) => ({
      ...crossing,
      shared: crossing.pause.shared.find((each) => each.name === name),
    }));
    if (sides.some(({ shared }) => !shared)) continue;
    for (const relation of relationsUnder(limit)) {
      const holds = (total: Num, shared: MaybeNum): Term => implies(shared.is, relation(total, shared.number));
      const breaks = sides.map(({ pause, before, shared }) =>
        and(pause.stopped.term, not(holds(before, shared!.before))),
      );
      const guess: Guess = { broken: any(breaks.map(inSomeRound)), group: crossings };
      // A number that a pause leaves as it is would otherwise vouch for itself.
      for (const [i, { pause, after, shared }] of sides.entries())
        define(after.real, implies(and(pause.path.term, not(breaks[i]!)), holds(after, shared!.after)), { guess });
    }
  }
}
