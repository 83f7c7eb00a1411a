// Asks Z3 one question. Only an `unsat` is ever relied on; a model is a hint, which is replayed before it is believed.
import { LIMITS } from "../limit.js";
import { axiomsFor, type Encoding } from "./axioms.js";
import { Printer } from "./print.js";
import { parseSexprs, type Sexpr } from "./sexpr.js";
import { type Solver, SolverStuck } from "./solver.js";
import { type Constant, FALSE, type Term } from "./term.js";

/** Without the theory of strings, a string that is none of the query's constants is only known by a number. */
export type Model = Map<Term, Constant | { unnamed: number }>;

export type Answer = { is: "unsat" } | { is: "sat"; model: Model } | { is: "unknown"; why: string };

export interface Question extends Encoding {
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

function decode(term: Term, value: Sexpr, printer: Printer): Constant | { unnamed: number } {
  if (term.sort === "Bool") return value === "true";
  if (typeof value === "object" && "text" in value) return value.text;
  const number = nearestDouble(fraction(value));
  return term.sort === "String" ? (printer.texts[number] ?? { unnamed: number }) : number;
}

export function check(solver: Solver, formulas: readonly Term[], question: Question): Answer {
  if (formulas.includes(FALSE)) return { is: "unsat" };
  const { read = [], effort = 1 } = question;
  const printer = new Printer(question.strings);
  for (const formula of [...formulas, ...axiomsFor([...formulas, ...read], question)]) printer.assert(formula);
  const names = read.map((term) => printer.name(term));
  const limit = `(set-option :rlimit ${Math.round(LIMITS.solverEffort * effort)})`;
  try {
    const verdict = solver.run(`(push)\n${printer.flush()}\n${limit}\n(check-sat)\n(set-option :rlimit 0)`).trim();
    const wanted = verdict === "sat" && read.length > 0;
    const [pairs = []] = parseSexprs(solver.run(`${wanted ? `(get-value (${names.join(" ")}))` : ""}(pop)`));
    if (verdict === "unsat") return { is: "unsat" };
    if (verdict !== "sat") return { is: "unknown", why: "the solver reached its effort limit" };
    const values = (pairs as Sexpr[][]).map(([, value], i) => [read[i]!, decode(read[i]!, value!, printer)] as const);
    return { is: "sat", model: new Map(values) };
  } catch (error) {
    if (error instanceof SolverStuck) return { is: "unknown", why: "the solver was stuck and had to be stopped" };
    throw error;
  }
}
