// Proves one entry, in whichever thread, and notes whether the result may be kept.
import type { Entry, Program } from "../../ir/program.js";
import { prove } from "../prove.js";
import type { Proof } from "../../kernel/proof.js";
import type { Solver } from "../../smt/solver.js";

export interface Outcome {
  proof: Proof;
  /** A stuck or crashed solver says nothing lasting about the entry. */
  isLasting: boolean;
}

export function outcomeOf(entry: Entry, program: Program, solver: Solver, onQuery: () => void): Outcome {
  let unanswered = 0;
  const proof = prove(entry, program, {
    reset: () => solver.reset(),
    run(script) {
      onQuery();
      unanswered++;
      const output = solver.run(script);
      unanswered--;
      return output;
    },
  });
  return { proof, isLasting: unanswered === 0 };
}
