// `after`: broken by a call, unless a matching earlier one is known to have returned before it starts.
import { anEffect, given } from "../../evaluate/effects/builders.js";
import { type Effect, returned } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { and } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { type Kind, safety } from "../claim.js";
import { matching } from "../matching.js";
import {
  type Instance,
  itself,
  noneOf,
  type Occurrence,
  reached,
  type Reader,
  settledBefore,
  type Violation,
} from "../occurrences.js";
import { wordsFor } from "../wording.js";

function unpreceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const witnesses = reader
    .callsOf(earlier)
    .filter((each) => each.order < Math.floor(now.order) || each.loops.some((loop) => now.loops.includes(loop)));
  const precedes = (each: Instance): Term => {
    // A call is not earlier than its own values.
    const done = and(
      each.rename(returned(each.of.call)),
      settledBefore(each, itself({ ...now, order: Math.floor(now.order) })),
    );
    return and(done, matching(reader, match, now, each, done, true).holds);
  };
  const note = (): string => `no matching ${earlier.name} has returned`;
  return { formula: and(reached(now), noneOf(witnesses, [itself(now)], precedes)), call: now.call, note };
}

export const after: Kind<"calls"> = ({ of }, first, second) => {
  const [earlier, match] = [anEffect(first), given(second)];
  return {
    ...safety(of, match),
    sample: (effects) => [earlier, ...effects],
    matters: ({ ranges }) => ranges,
    breaches(reader) {
      const { occurrences, broken } = reader.select(of);
      return { violations: [...broken, ...occurrences.map((each) => unpreceded(reader, each, earlier, match))] };
    },
    says(m) {
      const { unit, calls } = wordsFor(m, of);
      return `Every ${unit} ${calls} comes after ${match ? "a matching" : "a"} call of ${earlier.name} has returned`;
    },
  };
};
