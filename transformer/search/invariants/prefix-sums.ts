// For code that adds amounts up in one loop, checks the sum, and pays them in another: lets the claim's total be
// matched, round for round, with the earlier loop's.
//
// Sound because `partial(n)` is by definition what the earlier loop carried into its round `n`. That it never exceeds
// the final sum is a guess like any other, and is checked.
import type { Machine } from "../../evaluate/machine.js";
import type { Loop, Quantity } from "../../evaluate/trace.js";
import { atMost, same } from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { le, lt, offset } from "../../smt/arithmetic.js";
import { and, eq, implies, not } from "../../smt/logic.js";
import { type Substitution, substitution } from "../../smt/substitute.js";
import { define, FALSE, fresh, subterms, type Term, ZERO } from "../../smt/term.js";
import type { Asker, Guess } from "../search.js";
import type { Moment, Statement } from "./loops.js";

const mapNum = ({ nan, real }: Num, f: Substitution): Num => ({ nan: f(nan), real: f(real) });

function partialSums(loop: Loop, q: Quantity): (rounds: Term) => Num {
  const { counter, last } = loop;
  const inRound = (round: Term): Substitution => substitution([counter], [round]);
  const real = fresh("partial sum", "Real", [...loop.scope, counter], { role: "double" });
  const partial = { nan: FALSE, real };
  const previous = inRound(offset(counter, -1));
  const final = mapNum(q.head, inRound(last));

  // If no round makes it smaller or NaN, then it is a number throughout, and at most what it ends as.
  const rising: Guess = {
    broken: and(loop.back.term, not(q.head.nan), not(atMost(q.head, q.back))),
    group: q,
    open: [...loop.scope, counter],
  };
  const facts = and(
    implies(le(counter, last), and(same(partial, q.head), atMost(partial, final))),
    implies(eq(counter, ZERO), same(partial, q.entry)),
    implies(lt(counter, last), and(loop.back.term, atMost(q.back, final))),
    implies(
      and(lt(ZERO, counter), le(counter, last)),
      and(previous(loop.back.term), same(partial, mapNum(q.back, previous))),
    ),
  );
  define(real, implies(and(loop.path.term, not(q.entry.nan)), facts), { guess: rising });
  return (rounds) => mapNum(partial, inRound(rounds));
}

/** Only the deep search, which is given an `asker`, tries this. */
export function matchEarlierSums(
  m: Machine,
  loop: Loop,
  total: Record<Moment, Num>,
  asker: Asker | undefined,
): Statement[] {
  if (!asker) return [];
  const tested = new Set([...subterms([loop.path.term])].map(({ symbol }) => symbol));
  const earlier = m.loops.filter(
    (other) => other.scope.every((counter, i) => loop.scope[i] === counter) && !loop.scope.includes(other.counter),
  );
  return earlier.flatMap((other) =>
    other.quantities
      .filter((q) => q.role === "number" && q.owner?.args.at(-1) === other.counter && tested.has(q.owner.symbol))
      .flatMap((q) => {
        const partial = partialSums(other, q);
        const within = (rounds: Term, test: Term): Term => implies(and(other.path.term, le(rounds, other.last)), test);
        return [
          (at, rounds) => within(rounds, same(total[at], partial(rounds))),
          (at, rounds) => within(rounds, atMost(total[at], partial(rounds))),
        ] satisfies Statement[];
      }),
  );
}
