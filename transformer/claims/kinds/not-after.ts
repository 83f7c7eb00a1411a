// `notAfter`: broken by a call if a matching one may have started before it, or if the match throws.
import { anEffect, given } from "../../evaluate/effects/builders.js";
import type { Effect } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { and, any, not, or } from "../../smt/logic.js";
import { type Kind, safety } from "../claim.js";
import { matching } from "../matching.js";
import { another, atFault, mayStartBefore, type Occurrence, type Violation } from "../occurrences.js";
import type { Reader } from "../reader.js";
import { callWords, wordsFor } from "../wording.js";

function preceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const found = reader
    .callsOf(earlier)
    .map(another)
    .map((each) => {
      const before = mayStartBefore(each, now);
      const { holds, returns } = matching(reader, match, now, each, before, "started");
      return and(each.reached, before, or(holds, not(returns)));
    });
  return {
    formula: and(atFault(now), any(found)),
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
      return `No ${unit} ${calls} comes after the start of ${callWords(m, of, earlier, match, "started")}`;
    },
  };
};
