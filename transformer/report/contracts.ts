import { showDatum } from "../../runtime/datum.js";
import type { ContractUse, Obligation, Proof } from "../kernel/proof.js";

const UNMONITORED = "where information goes is proved, and not monitored";

const ENFORCED = {
  all: "enforced by the ledger, not proved",
  part: "its limit across runs is enforced by the ledger, not proved",
};

/** How a guarantee differs from one that is both proved and monitored. Empty if it does not. */
export function caveatOf({ enforced, unmonitored }: Pick<Obligation, "enforced" | "unmonitored">): string {
  return [enforced && ENFORCED[enforced], unmonitored && UNMONITORED].filter(Boolean).join("; ");
}

/** Pairs each guarantee and policy with the obligation that it gave rise to. */
export function statedObligations(proof: Proof): Map<ContractUse, Obligation | undefined> {
  const ofKind = (kind: Obligation["kind"]): Obligation[] => proof.obligations.filter((one) => one.kind === kind);
  const [guarantees, policies] = [ofKind("guarantee"), ofKind("policy")];
  const policyFor = (use: ContractUse): Obligation | undefined =>
    policies.find(({ text }) => text === `${use.name}(${use.args.map(showDatum).join(", ")})`);
  return new Map([
    ...proof.contracts.map((use, index) => [use, guarantees[index]] as const),
    ...proof.policies.map((use) => [use, policyFor(use)] as const),
  ]);
}
