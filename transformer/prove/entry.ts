import type { Entry, Program } from "../ir/program.js";
import type { Solver } from "../smt/solver.js";
import type { Proof } from "./proof.js";

export function prove(entry: Entry, _program: Program, _solver: Solver): Proof {
  const message = "This build has no prover.";
  const none = { obligations: [], warnings: [], contracts: [], policies: [], effects: [], preflight: [] };
  const problems = [{ verdict: "unknown" as const, message, span: entry.span }];
  return { ...none, verdict: "unknown", problems, assumptions: [], globals: [] };
}
