import type { Entry } from "../ir/program.js";
import type { ContractUse, Obligation, Proof } from "../kernel/proof.js";

/** Pairs each guarantee and policy with the obligation that it gave rise to. `unconstrained` may give none. */
export function statedObligations(entry: Entry, proof: Proof): Map<ContractUse, Obligation | undefined> {
  const ofKind = (kind: Obligation["kind"]): Obligation[] => proof.obligations.filter((one) => one.kind === kind);
  const [guarantees, policies] = [ofKind("guarantee"), ofKind("policy")];
  return new Map([
    ...proof.contracts.map(
      (use, index) => [use, guarantees.find(({ span }) => span.start === entry.guarantees[index]?.span.start)] as const,
    ),
    ...proof.policies.map((use, index) => [use, policies[index]] as const),
  ]);
}
