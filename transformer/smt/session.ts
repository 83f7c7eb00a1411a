// The solver for one entry: it answers each question once, and within a budget for them all.
//
// Sound because an answer is only reused for the same formulas, and for a guide with the same key.
import { LimitExceeded, LIMITS } from "../limit.js";
import { type Answer, check, checkInProcess, type Question } from "./check.js";
import type { Finding } from "./clauses/in-process.js";
import type { Solver } from "./solver.js";
import type { Term } from "./term.js";

export class Session {
  /** In the units of the solver's limit. */
  work = 0;
  private readonly answers = new Map<string, Answer>();

  /** Without `finding`, every question goes to Z3. */
  constructor(
    private readonly solver: Solver,
    private readonly finding?: Finding,
  ) {}

  /** A caller that relies on what its guide adds must bring `answers` of its own: anyone can copy a key. */
  check(formulas: readonly Term[], question: Question, answers = this.answers): Answer {
    const { read = [], guide, ...options } = question;
    const ids = [formulas, read].map((terms) => terms.map(({ id }) => id));
    const key = JSON.stringify([ids, options, guide && [guide.key, guide.interprets]]);
    if (!answers.has(key)) {
      if (this.work > LIMITS.solverWork)
        throw new LimitExceeded(`its queries take more than ${LIMITS.solverWork} units of the solver's effort`);
      const quick = this.finding && checkInProcess(this.finding, formulas, question);
      const { answer, work } = quick ? { answer: quick, work: 0 } : check(this.solver, formulas, question);
      this.work += work;
      answers.set(key, answer);
    }
    return answers.get(key)!;
  }
}
