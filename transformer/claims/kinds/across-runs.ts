// `acrossRuns`: the ledger enforces it, and a call that it refuses is one more that throws. All that is left to prove
// is that each call can wait for the ledger.
import { given, need } from "../../evaluate/effects/builders.js";
import type { ClaimCall } from "../../evaluate/effects/claims.js";
import { UNDEFINED } from "../../evaluate/values/value.js";
import { or } from "../../smt/logic.js";
import { FALSE } from "../../smt/term.js";
import type { Claim, Kind } from "../claim.js";
import { nounFor } from "../wording.js";
import { distinct } from "./distinct.js";
import { atMost } from "./totals.js";

function limitOf({ subject, method, args: [first = UNDEFINED] }: ClaimCall): Claim {
  const isPlain = "of" in subject && subject.of.every(({ stages }) => stages.every(({ op }) => op !== "running"));
  const limit =
    subject.is === "total" && method === "atMost"
      ? atMost(subject, first)
      : subject.is === "calls" && method === "distinct"
        ? distinct(subject, first)
        : undefined;
  return need(isPlain ? limit : undefined, "an `atMost` or a `distinct`, with no `running`,");
}

export const acrossRuns: Kind<"claim"> = ({ claims }, account, seconds) => {
  const limits = claims.map(limitOf);
  const effects = limits.flatMap((limit) => limit.effects);
  return {
    effects,
    predicates: limits.flatMap(({ predicates }) => predicates),
    bounds: limits.flatMap(({ bounds = [] }) => bounds),
    range: (reader) => limits.flatMap((limit) => limit.range(reader)),
    isEnforced: true,
    isAbsence: limits.every(({ isAbsence }) => isAbsence),
    matters: (sample) => or(FALSE, ...limits.map((limit) => limit.matters({ ...sample, breaks: sample.ranges }))),
    breaches: (reader) => ({
      violations: reader
        .callsOf(...effects)
        .filter(({ call }) => call.effect.async !== "yes" || call.effect.adopted?.gives !== undefined)
        .map(({ call }) => {
          const why = `${call.effect.name} does not give a plain promise, so it cannot wait for the ledger`;
          return {
            formula: call.path.term,
            call,
            note: () => why,
            advice: `${why}. Put the limit on an asynchronous effect.`,
          };
        }),
    }),
    says(m) {
      const when = given(seconds) ? `in any ${nounFor(m, seconds, "window of the contract's")} seconds` : "ever";
      const over = `over all runs that share the account ${nounFor(m, account, "of the contract")}, ${when}`;
      return limits.map((limit) => `${limit.says(m)}, ${over}`).join(". ");
    },
  };
};
