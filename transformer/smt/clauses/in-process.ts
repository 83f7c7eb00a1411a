// One query, decided in this thread. Most are small and linear, and Z3 takes longer to read one than this to answer.
//
// Sound because search's finder only proposes: `unsat` needs a refutation that witness.ts accepts.
import type { Backend, Verdict } from "../backend.js";
import { Printer } from "../print.js";
import type { Constant, Term } from "../term.js";
import type { Values } from "../valuation.js";
import { type Meaning, type OpenProblem, Problem } from "./problem.js";
import { refutes, type Step } from "./witness.js";

/** Search's part. It may be asked again when the problem has grown. */
export interface Finder {
  /** `unknown` once Z3 would be quicker. */
  find(): "sat" | "unknown" | readonly Step[];
  /** After `sat`. */
  valueOf(meaning: Meaning): Constant;
}

export type Finding = (problem: OpenProblem) => Finder;

export class InProcess implements Backend {
  private readonly problem = new Problem();
  private readonly formulas: Term[] = [];
  private isTooHard = false;
  readonly texts = this.problem.texts;
  private readonly finder: Finder;

  constructor(finding: Finding) {
    this.finder = finding(this.problem);
  }

  get terms(): Term[] {
    return [...this.problem.meanings.keys()];
  }

  assert(formula: Term): void {
    this.formulas.push(formula);
    this.problem.assert(formula);
  }

  include(term: Term): void {
    this.problem.include(term);
  }

  /** Only Z3 can, so the next check gives up. */
  interpret(): boolean {
    return (this.isTooHard = true);
  }

  check(): Verdict {
    if (this.isTooHard) return "unknown";
    const found = this.finder.find();
    if (typeof found === "string") return found === "sat" ? found : "unknown";
    return refutes(found, this.problem.clauses) ? "unsat" : "unknown";
  }

  read(terms: readonly Term[]): Values {
    return new Map(terms.map((term) => [term, this.finder.valueOf(this.problem.meanings.get(term)!)]));
  }

  transcript(): () => readonly string[] {
    const { formulas } = this;
    return () => {
      const printer = new Printer(false);
      for (const formula of formulas) printer.assert(formula);
      return printer.lines;
    };
  }
}
