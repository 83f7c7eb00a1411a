// `afterLatest`: broken by a call unless one about the same thing is known to have returned, and also if one that does
// not match may have returned, unless another is known to have done so after it.
import { anEffect } from "../../evaluate/effects/builders.js";
import type { Effect } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { le, lt } from "../../smt/arithmetic.js";
import { and, any, not, or } from "../../smt/logic.js";
import { type Term, TRUE } from "../../smt/term.js";
import { type Kind, safety } from "../claim.js";
import { matching } from "../matching.js";
import {
  another,
  atFault,
  evaluatedBefore,
  type Instance,
  mayStartBefore,
  type Occurrence,
  settledBefore,
  type Violation,
} from "../occurrences.js";
import type { Reader } from "../reader.js";
import { callWords, wordsFor } from "../wording.js";
import { noneBefore } from "./after.js";

/** Enough for `a` to return before `b`. Only a replay has the times that tell overlapping calls apart. */
function returnsBefore({ m }: Reader, a: Instance, b: Instance): Term {
  if (!m.mode.script) return settledBefore(a, b);
  const [first, second] = [a.of.call.settled, b.of.call.settled];
  return or(lt(first, second), and(le(first, second), evaluatedBefore(a, b, false)));
}

function stale(reader: Reader, now: Occurrence, earlier: Effect, same: Value, match: Value): Violation[] {
  const isSame = (each: Instance, done: Term): Term => matching(reader, same, now, each, done, "started").holds;
  const rivals = reader
    .callsOf(earlier)
    .map(another)
    .map((rival) => {
      const { succeeds, settled } = rival.of.call;
      const inTime = reader.m.mode.script ? le(settled, now.call.time) : TRUE;
      const done = and(rival.rename(succeeds), mayStartBefore(rival, now), inTime);
      const about = matching(reader, same, now, rival, done, "started");
      const matches = matching(reader, match, now, rival, and(done, about.holds), "returned").holds;
      const isLatest = noneBefore(
        reader,
        now,
        earlier,
        (each, known) => and(returnsBefore(reader, rival, each), isSame(each, known)),
        true,
      );
      return and(rival.reached, done, or(not(about.returns), and(about.holds, not(matches))), isLatest);
    });
  const broken = (formula: Term, note: string): Violation => ({
    formula: and(atFault(now), formula),
    call: now.call,
    note: () => note,
  });
  return [
    broken(noneBefore(reader, now, earlier, isSame), `no ${earlier.name} about the same thing has returned`),
    broken(any(rivals), `the latest ${earlier.name} about the same thing does not match`),
  ];
}

export const afterLatest: Kind<"calls"> = ({ of }, first, same, match) => {
  const earlier = anEffect(first);
  return {
    ...safety(of, same, match),
    sample: (effects) => [earlier, ...effects],
    matters: ({ ranges }) => ranges,
    breaches(reader) {
      const { occurrences, broken } = reader.select(of);
      return { violations: [...broken, ...occurrences.flatMap((each) => stale(reader, each, earlier, same, match))] };
    },
    says(m) {
      const { unit, calls } = wordsFor(m, of);
      const [about, matches] = [
        callWords(m, of, earlier, same, "started"),
        callWords(m, of, earlier, match, "returned"),
      ];
      return `Every ${unit} ${calls} comes after the return of ${about}, and the latest of those is ${matches}`;
    },
  };
};
