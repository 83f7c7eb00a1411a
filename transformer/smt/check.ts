// Asks Z3 one question. Only an `unsat` is ever relied on; a model is a hint, which is replayed before it is believed.
import { LIMITS } from "../limit.js";
import { axiomsFor } from "./axioms.js";
import { Printer } from "./print.js";
import { parseSexprs, type Sexpr } from "./sexpr.js";
import { type Solver, SolverStuck } from "./solver.js";
import { stringTerms, StringTheory } from "./string-theory.js";
import { type Constant, type Depth, FALSE, subterms, type Term } from "./term.js";

/** A string of which nothing is asked but equality and length is only known by a number. */
export type Model = Map<Term, Constant | { unnamed: number }>;

export type Answer = { is: "unsat" } | { is: "sat"; model: Model } | { is: "unknown"; why: string };

export interface Question {
  /** Holds the model to the theory of strings. Without it, strings are only equal or not, and have a length. */
  strings: boolean;
  /** Interprets products, quotients and whole numbers. Without it they are unknown functions. */
  arithmetic: boolean;
  depth: Depth;
  /** The terms whose values the model should hold. */
  read?: readonly Term[];
  /** As a share of the limit. */
  effort?: number;
}

function fraction(value: Sexpr | undefined): [bigint, bigint] {
  if (typeof value === "string") {
    const [whole, decimals = ""] = value.replace("?", "").split(".");
    return [BigInt(whole! + decimals), 10n ** BigInt(decimals.length)];
  }
  // An irrational root is read as 0: replay will tell whether that mattered.
  if (!Array.isArray(value) || (value[0] !== "-" && value[0] !== "/")) return [0n, 1n];
  const [a, b] = fraction(value[1]);
  const [c, d] = value[0] === "-" ? [-1n, 1n] : fraction(value[2]);
  return [a * d, b * c];
}

function nearestDouble([top, bottom]: [bigint, bigint]): number {
  const digits = 40 + String(bottom).length;
  return Number(`${(top * 10n ** BigInt(digits)) / bottom}e-${digits}`);
}

/** How many times the theory of strings may send the solver back. */
const MAX_REFINEMENTS = 60;
const EXHAUSTED: Answer = { is: "unknown", why: "the solver reached its effort limit" };

function valuesOf(solver: Solver, printer: Printer, terms: readonly Term[]): Map<Term, Constant> {
  if (terms.length === 0) return new Map();
  const [pairs] = parseSexprs(solver.run(`(get-value (${terms.map((term) => printer.name(term)).join(" ")}))`));
  const decode = (term: Term, value: Sexpr): Constant =>
    term.sort === "Bool" ? value === "true" : nearestDouble(fraction(value));
  return new Map((pairs as Sexpr[][]).map(([, value], i) => [terms[i]!, decode(terms[i]!, value!)]));
}

function solve(
  solver: Solver,
  formulas: readonly Term[],
  { strings, arithmetic, depth, read = [], effort = 1 }: Question,
): Answer {
  const printer = new Printer(arithmetic);
  const asserted = [...formulas, ...axiomsFor([...formulas, ...read], depth)];
  const textual = strings ? stringTerms(subterms([...asserted, ...read], ({ op }) => op !== "forall")) : [];
  const theory = strings ? new StringTheory(textual) : undefined;
  for (const formula of asserted) printer.assert(formula);
  for (const term of read) printer.name(term);
  // A limit that is still in force at a `push` would also cap everything up to the `pop`.
  const ask = `(set-option :rlimit ${Math.round(LIMITS.solverEffort * effort)})(check-sat)(set-option :rlimit 0)`;

  for (let round = 0; round < MAX_REFINEMENTS; round++) {
    const verdict = solver.run(`${printer.flush()}${ask}`).trim();
    if (verdict !== "sat") return verdict === "unsat" ? { is: "unsat" } : EXHAUSTED;
    const lemmas = theory?.lemmas(valuesOf(solver, printer, textual)) ?? [];
    for (const lemma of lemmas) printer.assert(lemma);
    if (lemmas.length > 0) continue;
    const words = read.length > 0 ? theory?.words() : undefined;
    const spelled = (code: Constant): string | { unnamed: number } =>
      printer.texts[code as number] ?? words?.get(code) ?? { unnamed: code as number };
    const values = [...valuesOf(solver, printer, read)];
    return {
      is: "sat",
      model: new Map(values.map(([term, value]) => [term, term.sort === "String" ? spelled(value) : value])),
    };
  }
  return EXHAUSTED;
}

/** The solver's running count of its own work. */
const effortSpent = (output: string): number => Number(/:rlimit (\d+)/.exec(output)?.[1] ?? 0);

/** `work` is what the answer cost, in the units of the solver's limit. */
export function check(solver: Solver, formulas: readonly Term[], question: Question): { answer: Answer; work: number } {
  if (formulas.includes(FALSE)) return { answer: { is: "unsat" }, work: 0 };
  try {
    const before = effortSpent(solver.run("(get-info :rlimit)(push)"));
    const answer = solve(solver, formulas, question);
    return { answer, work: effortSpent(solver.run("(pop)(get-info :rlimit)")) - before };
  } catch (error) {
    if (!(error instanceof SolverStuck)) throw error;
    return { answer: { is: "unknown", why: "the solver was stuck and had to be stopped" }, work: LIMITS.solverWork };
  }
}
