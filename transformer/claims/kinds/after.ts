// `after`: broken by a call, unless a matching earlier one is known to have returned before it starts.
import { anEffect, given } from "../../evaluate/effects/builders.js";
import { type Effect, returned } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { and } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { type Kind, safety } from "../claim.js";
import { matching } from "../matching.js";
import {
  atFault,
  type Instance,
  itself,
  noneOf,
  type Occurrence,
  settledBefore,
  type Violation,
} from "../occurrences.js";
import type { Reader } from "../reader.js";
import { callWords, wordsFor } from "../wording.js";

/** That no call of `earlier` has returned before `now` starts, and passes `test`. That is given what is known of it. */
export function noneBefore(
  reader: Reader,
  now: Occurrence,
  earlier: Effect,
  test: (each: Instance, done: Term) => Term,
  orJustBefore = false,
): Term {
  // A call is not earlier than its own values.
  const own = itself({ ...now, order: Math.floor(now.order) });
  const witnesses = reader
    .callsOf(earlier)
    .filter((each) => each.order < own.of.order || each.loops.some((loop) => now.loops.includes(loop)));
  return noneOf(
    witnesses,
    [own],
    (each) => {
      const done = and(each.rename(returned(each.of.call)), settledBefore(each, own));
      return and(done, test(each, done));
    },
    orJustBefore,
  );
}

function unpreceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const matches = (each: Instance, done: Term): Term => matching(reader, match, now, each, done, "returned").holds;
  const note = (): string => `no matching ${earlier.name} has returned`;
  return { formula: and(atFault(now), noneBefore(reader, now, earlier, matches)), call: now.call, note };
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
      return `Every ${unit} ${calls} comes after the return of ${callWords(m, of, earlier, match, "returned")}`;
    },
  };
};
