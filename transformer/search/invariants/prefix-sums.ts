// Candidates for code that adds amounts up in one loop, checks the sum, and pays them in another: that the claim's
// total matches the earlier loop's, round for round.
import type { LoopTotal } from "../../claims/tally.js";
import type { Loop } from "../../evaluate/trace.js";
import { atMost, same } from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { double } from "../../kernel/recurrences.js";
import { le } from "../../smt/arithmetic.js";
import { and, implies } from "../../smt/logic.js";
import { substitute } from "../../smt/substitute.js";
import { subterms, type Term, TRUE } from "../../smt/term.js";
import type { Search } from "../search.js";
import { operandOf } from "./loops.js";

/** Gives the candidates about the total, and proposes those that they need. */
export function matchEarlierSums(search: Search, loops: readonly Loop[], total: LoopTotal, limit: Num): Term[] {
  const { scope, counter, path } = total.loop;
  const tested = new Set([...subterms([path.term, limit.real])].map(({ symbol }) => symbol));
  const earlier = loops.filter(
    (other) => other.scope.every((outer, i) => scope[i] === outer) && !scope.includes(other.counter),
  );
  return earlier.flatMap((loop) =>
    loop.quantities
      .filter((q) => q.role === "number" && q.owner?.args.at(-1) === loop.counter && tested.has(q.owner.symbol))
      .flatMap((number) => {
        // The amounts may only be checked after they have been added up.
        for (const given of new Set([TRUE, path.term]))
          search.candidates.propose({ rule: "rising", loop, number, given }, { group: {}, isOwn: true });
        const prefix = double(substitute(search.kernel.rules.prefixSum(number), loop.counter, counter));
        const isWithin = and(loop.path.term, le(counter, loop.last));
        return [same, atMost].map((compare) => implies(isWithin, compare(operandOf(search, total), prefix)));
      }),
  );
}
