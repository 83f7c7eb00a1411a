// `notAfter`: broken by a call if a matching one may have started before it, or if the match throws.
import { anEffect, given } from "../../evaluate/effects/builders.js";
import type { Effect } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { lt } from "../../smt/arithmetic.js";
import { and, any, not, or } from "../../smt/logic.js";
import { FALSE } from "../../smt/term.js";
import { type Kind, safety } from "../claim.js";
import { matching } from "../matching.js";
import {
  another,
  evaluatedBefore,
  itself,
  mayBeLate,
  type Occurrence,
  reached,
  type Reader,
  type Violation,
} from "../occurrences.js";
import { wordsFor } from "../wording.js";

function preceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const own = itself({ ...now, order: Math.floor(now.order) });
  const found = reader
    .callsOf(earlier)
    .map(another)
    .map((each) => {
      const overtakes = mayBeLate(now)
        ? and(evaluatedBefore(own, each, true), not(lt(now.call.time, each.rename(each.of.call.time))))
        : FALSE;
      const before = or(evaluatedBefore(each, own, true), overtakes);
      const { holds, returns } = matching(reader, match, now, each, before, false);
      return and(each.reached, before, or(holds, not(returns)));
    });
  return {
    formula: and(reached(now), any(found)),
    call: now.call,
    note: () => `a matching ${earlier.name} has started`,
  };
}

export const notAfter: Kind<"calls"> = ({ of }, first, second) => {
  const [earlier, match] = [anEffect(first), given(second)];
  return {
    ...safety(of, match),
    sample: (effects) => [earlier, ...effects],
    breaches(reader) {
      const { occurrences, broken } = reader.select(of);
      return { violations: [...broken, ...occurrences.map((each) => preceded(reader, each, earlier, match))] };
    },
    says(m) {
      const { unit, calls } = wordsFor(m, of);
      return `No ${unit} ${calls} comes after ${match ? "a matching" : "a"} call of ${earlier.name} has started`;
    },
  };
};
