// The obligations of one run: its guarantees, the preconditions of the effects that it calls, and their policies.
//
// Sound because every stated guarantee gets a goal or a problem, and so does every effect that the trace calls.
import type { Policy } from "../evaluate/effects/claims.js";
import type { Run } from "../evaluate/run.js";
import type { Effect } from "../evaluate/trace.js";
import { UNDEFINED } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";
import type { Entry } from "../ir/program.js";
import type { Obligation, Problem } from "../kernel/proof.js";
import type { Claim } from "./claim.js";
import { claimsIn, Malformed, policiesOf, readGuarantee, readUnwritten, type Stated } from "./contracts.js";
import { every } from "./kinds/every.js";
import { Reader } from "./reader.js";

export interface Goal {
  /** The same in every run of the entry, so that one run can confirm what another suggests. */
  readonly id: string;
  readonly kind: Obligation["kind"];
  readonly text: string;
  readonly span: Span;
  readonly claims: readonly Claim[];
  readonly stated?: Stated;
  /** The effect whose precondition or policy it is. */
  readonly effect?: Effect;
}

export interface Goals {
  readonly reader: Reader;
  readonly goals: readonly Goal[];
  /** By the name of the effect, for each that the run may call. */
  readonly effects: ReadonlyMap<string, { effect: Effect; policies: readonly Policy[] }>;
  readonly problems: readonly Problem[];
}

export function goalsOf({ m, trace }: Run, entry: Entry): Goals {
  const reader = new Reader(m, trace);
  const goals: Goal[] = [];
  const problems: Problem[] = [];
  const attempt = (read: () => void): void => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      problems.push(error.problem);
    }
  };
  const state = (id: string, kind: Goal["kind"], stated: Stated, effect?: Effect): void =>
    void goals.push({ id, kind, text: stated.text, span: stated.span, claims: stated.claims, stated, effect });

  entry.guarantees.forEach((guarantee, i) =>
    attempt(() =>
      readGuarantee(m, guarantee).forEach((stated, j) => state(`guarantee ${i} ${j}`, "guarantee", stated)),
    ),
  );

  const effects = new Map<string, { effect: Effect; policies: Policy[] }>();
  for (const { step } of reader.calls) {
    const { effect } = step;
    const { name, requires, span } = effect;
    if (effects.has(name) && (effect.unmonitored || !effects.get(name)!.effect.unmonitored)) continue;
    effects.set(name, { effect, policies: [] });
    if (requires) {
      const claims = [every({ is: "calls", of: [{ effect, stages: [] }] }, requires, UNDEFINED)];
      goals.push({ id: `requires ${name}`, kind: "requires", text: `requires of ${name}`, span, claims, effect });
    }
    attempt(() => {
      const policies = policiesOf(m, effect);
      effects.set(name, { effect, policies });
      const required = policies.flatMap((policy) =>
        policy.required.map((contract) => readUnwritten(m, contract, policy.span)),
      );
      required.forEach((stated, i) => state(`policy ${name} ${i}`, "policy", stated, effect));
    });
  }
  // The evaluator took each of these to give a claim, whether or not a contract then used it.
  if (problems.length === 0) attempt(() => claimsIn(m.claimCalls, entry.span));
  return { reader, goals, effects, problems };
}
