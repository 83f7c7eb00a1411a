// An obligation in words, which must not seem to say more than it does.
import { perRun } from "../../runtime/per-run.js";
import type { Claim } from "../claims/claim.js";
import type { Goal } from "../claims/goals.js";
import { listed } from "../claims/clauses.js";
import type { Machine } from "../evaluate/machine.js";
import type { Obligation } from "../kernel/proof.js";

const WITHIN_A_RUN = ". What another run saved in a layer is not followed";

export function wordsOf(
  m: Machine,
  { claims, stated }: Goal,
): Pick<Obligation, "says" | "derived" | "enforced" | "unmonitored"> {
  const sentences = (of: readonly Claim[]): string[] =>
    of.map((claim) => claim.says(m) + (claim.isPerRun ? ", per run" : ""));
  const withArguments = (words: string): string => {
    const unsaid =
      stated?.varying?.filter(
        ({ text }) => text.length <= 2 || !` ${words} `.replace(/[,.] /g, " ").includes(` ${text} `),
      ) ?? [];
    const meanings = unsaid.map(({ name, text }) => (name === text ? `this run's ${name}` : `${name} = ${text}`));
    return meanings.length > 0 ? `${words} (with ${listed(meanings, "and")})` : words;
  };
  const [limits, enforced] = [claims.filter(({ isPerRun }) => isPerRun), claims.filter(({ isEnforced }) => isEnforced)];
  const derived = withArguments(sentences(claims).join(". "));
  // The layer's one sentence cannot show which of its limits are per run, if some are not.
  const marked = (says: string): string =>
    limits.length === 0 ? says : enforced.length === 0 ? perRun(says) : [says, ...sentences(limits)].join(". ");
  const isFlow = claims.some(({ flow }) => flow);
  const bounded = (words: string): string => words + (isFlow ? WITHIN_A_RUN : "");
  return {
    says: bounded(stated?.says === undefined ? derived : withArguments(marked(stated.says))),
    derived: bounded(derived),
    ...(isFlow && { unmonitored: true }),
    ...(enforced.length > 0 && { enforced: enforced.length === claims.length ? "all" : "part" }),
  };
}
