// `followedBy`: broken by a return, if a result may have come, and no matching call is known to have started after it
// and returned.
import { anEffect, given } from "../../evaluate/effects/builders.js";
import type { Effect } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { and } from "../../smt/logic.js";
import { type Term, TRUE } from "../../smt/term.js";
import { completion, type Kind } from "../claim.js";
import { matching } from "../matching.js";
import {
  type Instance,
  itself,
  noneOf,
  type Occurrence,
  reached,
  settledBefore,
  settledBy,
  type Violation,
} from "../occurrences.js";
import { completed, onReturning, type Reader } from "../reader.js";
import { callWords, wordsFor } from "../wording.js";

function unfollowed(reader: Reader, item: Occurrence, later: Effect, match: Value | undefined): Violation {
  const own = itself(item);
  const follows = (each: Instance): Term => {
    const done = and(settledBefore(own, each), completed(reader, each));
    return and(done, matching(reader, match, item, each, done, "arguments").holds);
  };
  // A call that is not known to have settled may have all the same, but for in a replay.
  const hasCome = reader.m.mode.script ? settledBy(own, reader.trace.returns) : TRUE;
  const unmet = and(reached(item), hasCome, noneOf(reader.callsOf(later), [own], follows));
  return {
    ...onReturning(reader, unmet, () => `no matching ${later.name} has followed ${item.call.effect.name}`),
    followsItem: true,
  };
}

export const followedBy: Kind<"results"> = ({ of }, first, second) => {
  const [later, match] = [anEffect(first), given(second)];
  return {
    ...completion([of], match),
    sample: (effects) => [...effects, later],
    breaches(reader) {
      const { occurrences, broken } = reader.select(of);
      return { violations: [...broken, ...occurrences.map((each) => unfollowed(reader, each, later, match))] };
    },
    says(m) {
      const { unit, calls } = wordsFor(m, of);
      return `If the entry returns, every ${unit} ${calls} was followed by the completion of ${callWords(m, of, later, match, "arguments")}`;
    },
  };
};
