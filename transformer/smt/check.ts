// Asks one question, in process if it is small and otherwise of Z3. Only an `unsat` is ever relied on; a model is a
// hint, which is replayed before it is believed.
//
// Sound because whatever is added to the question on the way is a theorem, or comes from the guide, which the
// kernel holds to its premises.
import { LimitExceeded, LIMITS } from "../limit.js";
import { Axioms } from "./axioms.js";
import { type Backend, effortSpent, InZ3 } from "./backend.js";
import { type Finding, InProcess } from "./clauses/in-process.js";
import { isHardArithmetic } from "./print.js";
import { type Solver, SolverStuck } from "./solver.js";
import { stringTerms, StringTheory } from "./string-theory.js";
import { type Constant, FALSE, subterms, type Term, TRUE } from "./term.js";
import { groundTerms, Valuation, type Values } from "./valuation.js";

/** A string of which nothing is asked but equality and length is only known by a number. */
export type Model = Map<Term, Constant | { unnamed: number }>;

/** `script` gives the query as SMT-LIB that any solver can run. */
export type Answer = Readonly<{ is: "unsat"; script(): string } | { is: "sat"; model: Model } | Unknown>;
/** `model` is the last one found before the solver was told more. */
type Unknown = { is: "unknown"; why: string; model?: Values };

export interface Guide {
  /** Two guides with one key choose alike. */
  readonly key: unknown;
  /** Whether the solver may be given hard arithmetic. */
  readonly interprets: boolean;
  /** Facts that the model may break. It marks the terms that the model rests on. */
  lacking(model: Valuation, asserted: ReadonlySet<Term>): readonly Term[];
}

export interface Question {
  /** Holds the model to the theory of strings. Without it, strings are only equal or not, and have a length. */
  strings?: boolean;
  /** Interprets products, quotients and whole numbers from the start. Without it they are unknown functions. */
  arithmetic?: boolean;
  /** Gives every bound on rounding from the start. */
  precise?: boolean;
  /** Adds facts, arithmetic and bounds on rounding, for as long as there is a model that they may rule out. */
  guide?: Guide;
  /** The terms whose values the model should hold. */
  read?: readonly Term[];
  /** As a share of the limit. */
  effort?: number;
}

/** How many times the solver may be sent back with more. */
const MAX_REFINEMENTS = 60;
/** A larger query goes straight to Z3. */
const MAX_TERMS_IN_PROCESS = 1500;

const ARITHMETIC: Partial<Record<Term["op"], (a: number, b: number) => Constant>> = {
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  quotient: (a, b) => Math.floor(a / b),
  floor: Math.floor,
  isInt: Number.isInteger,
};

function miscalculates(model: Valuation, term: Term): boolean {
  const operands = term.args.map((arg) => model.of(arg)) as [number, number];
  // A double this large cannot show whether the model's number is whole.
  return ARITHMETIC[term.op]!(...operands) !== model.of(term) || operands.some((each) => Math.abs(each) > 2 ** 52);
}

const unsatisfiable = (lines: () => readonly string[]): Answer => ({
  is: "unsat",
  script: () => ["(set-logic ALL)", ...lines(), "(check-sat)"].join("\n"),
});

class Query {
  private readonly axioms: Axioms;
  private readonly theory = new StringTheory();
  private readonly asserted = new Set([TRUE]);
  private latest: Values | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly question: Question,
  ) {
    this.axioms = new Axioms(question.precise ?? false);
  }

  solve(formulas: readonly Term[]): Answer {
    const { read = [] } = this.question;
    this.assert([...formulas, ...this.axioms.about([...formulas, ...read])]);
    for (const term of read) this.backend.include(term);
    for (let round = 0; round < MAX_REFINEMENTS; round++) {
      const verdict = this.backend.check();
      if (verdict === "unsat") return unsatisfiable(this.backend.transcript());
      if (verdict !== "sat") break;
      if (!this.refine()) return { is: "sat", model: this.modelOf(read) };
    }
    return { is: "unknown", why: "the solver reached its effort limit", model: this.latest };
  }

  /** Says whether any of them was new. */
  private assert(formulas: readonly Term[]): boolean {
    const before = this.asserted.size;
    for (const formula of formulas) {
      if (!this.asserted.has(formula)) this.backend.assert(formula);
      this.asserted.add(formula);
    }
    return this.asserted.size > before;
  }

  private readonly read = (terms: readonly Term[]): Values => this.backend.read(terms);

  /** Tells the solver something that its model may break. Says whether there was anything. */
  private refine(): boolean {
    const { guide, strings } = this.question;
    if (!guide) {
      const textual = strings ? stringTerms(this.backend.terms) : [];
      return this.assert(this.theory.lemmas(textual, this.read(textual)));
    }
    const model = new Valuation(this.backend.terms, this.read);
    this.latest = new Map(this.question.read?.map((term) => [term, model.of(term)]));
    const facts = guide.lacking(model, this.asserted);
    const relevant = [...model.relevant].filter((term) => model.has(term));
    const textual = strings ? stringTerms(groundTerms(stringTerms(relevant))) : [];
    const lemmas = this.theory.lemmas(textual, new Map(textual.map((term) => [term, model.of(term)])));
    const wrong = relevant.filter((term) => isHardArithmetic(term) && miscalculates(model, term));
    const linear = wrong.length > 0 ? this.axioms.linear(model) : [];
    if (this.assert([...facts, ...this.axioms.about(facts), ...lemmas, ...linear])) return true;
    if (this.assert(this.axioms.against(model))) return true;
    // Arithmetic can stall the solver, so it comes last.
    const interpret = (...ops: Term["op"][]): boolean =>
      wrong.filter((term) => ops.includes(term.op) && this.backend.interpret(term)).length > 0;
    return guide.interprets && (interpret("floor", "quotient") || interpret("isInt") || interpret("mul", "div"));
  }

  private modelOf(terms: readonly Term[]): Model {
    const words = terms.some(({ sort }) => sort === "String") ? this.theory.words() : undefined;
    const spelled = (code: Constant): string | { unnamed: number } =>
      this.backend.texts[code as number] ?? words?.get(code) ?? { unnamed: code as number };
    return new Map(
      [...this.read(terms)].map(([term, value]) => [term, term.sort === "String" ? spelled(value) : value]),
    );
  }
}

/** Nothing if Z3 is needed: for hard arithmetic, for the values of a counterexample, or for its speed on a large query. */
export function checkInProcess(finding: Finding, formulas: readonly Term[], question: Question): Answer | undefined {
  const { arithmetic, read = [] } = question;
  if (arithmetic || read.some(({ sort }) => sort !== "Bool")) return undefined;
  if (formulas.includes(FALSE) || subterms([...formulas, ...read]).size > MAX_TERMS_IN_PROCESS) return undefined;
  const answer = new Query(new InProcess(finding), question).solve(formulas);
  return answer.is === "unknown" ? undefined : answer;
}

/** `work` is what the answer cost, in the units of the solver's limit. */
export function check(solver: Solver, formulas: readonly Term[], question: Question): { answer: Answer; work: number } {
  const { effort = 1, arithmetic = false } = question;
  if (formulas.includes(FALSE)) return { answer: unsatisfiable(() => ["(assert false)"]), work: 0 };
  try {
    const before = effortSpent(solver.run("(get-info :rlimit)(push)"));
    const answer = new Query(new InZ3(solver, before, effort, arithmetic), question).solve(formulas);
    return { answer, work: effortSpent(solver.run("(pop)(get-info :rlimit)")) - before };
  } catch (error) {
    // The entry's other questions may still be asked.
    if (error instanceof LimitExceeded) solver.run("(pop)");
    if (!(error instanceof SolverStuck)) throw error;
    return { answer: { is: "unknown", why: "the solver was stuck and had to be stopped" }, work: LIMITS.solverWork };
  }
}
