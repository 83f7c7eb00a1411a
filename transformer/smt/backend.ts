// What a query is put to, and Z3 as one.
import { LIMITS } from "../limit.js";
import { Printer } from "./print.js";
import type { Solver } from "./solver.js";
import type { Term } from "./term.js";
import type { Values } from "./valuation.js";
import { readValues } from "./values.js";

export type Verdict = "sat" | "unsat" | "unknown";

export interface Backend {
  /** All that it has been given, arguments first. */
  readonly terms: Term[];
  /** In a model a string is a number, and each constant is its index here. */
  readonly texts: readonly string[];
  assert(formula: Term): void;
  /** For a term that will be read. */
  include(term: Term): void;
  /** Gives one term of hard arithmetic its real meaning. Says whether it had none so far. */
  interpret(term: Term): boolean;
  check(): Verdict;
  /** After `sat`. */
  read(terms: readonly Term[]): Values;
  /** Gives all that was asserted, as SMT-LIB, without keeping the backend alive. */
  transcript(): () => readonly string[];
}

/** What it costs the solver just to take a query in. */
const EFFORT_PER_TERM = 120;

/** The solver's running count of its own work. */
export const effortSpent = (output: string): number => Number(/:rlimit (\d+)/.exec(output)?.[1] ?? 0);

export class InZ3 extends Printer implements Backend {
  private limit: number | undefined;

  /** `spent` is the solver's count of its work so far, and `effort` the query's share of the limit. */
  constructor(
    private readonly solver: Solver,
    private spent: number,
    private readonly effort: number,
    arithmetic: boolean,
  ) {
    super(arithmetic);
  }

  include(term: Term): void {
    this.name(term);
  }

  check(): Verdict {
    this.limit ??= this.spent + Math.round(LIMITS.solverEffort * this.effort) + EFFORT_PER_TERM * this.terms.length;
    if (this.spent >= this.limit) return "unknown";
    // A limit that is still in force at a `push` would also cap everything up to the `pop`.
    const ask = `(set-option :rlimit ${this.limit - this.spent})(check-sat)(set-option :rlimit 0)(get-info :rlimit)`;
    const output = this.solver.run(this.flush() + ask);
    this.spent = effortSpent(output);
    const [verdict] = output.trim().split(/\s/);
    return verdict === "sat" || verdict === "unsat" ? verdict : "unknown";
  }

  read(terms: readonly Term[]): Values {
    return readValues(this.solver, this, terms);
  }

  transcript(): () => readonly string[] {
    const { lines } = this;
    return () => lines;
  }
}
