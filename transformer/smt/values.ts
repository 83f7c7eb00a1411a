// Reads the values of terms off the solver's model. A number becomes the nearest double, and a string stays a number.
import {
  exactly,
  isLess,
  keyOf,
  nearestDouble,
  negative,
  NOUGHT,
  over,
  plus,
  type Rational,
  times,
  UNIT,
  whole,
} from "./clauses/rational.js";
import type { Printer } from "./print.js";
import { parseSexprs, type Sexpr } from "./sexpr.js";
import type { Solver } from "./solver.js";
import { type Constant, subterms, type Term } from "./term.js";
import type { Values } from "./valuation.js";

function fraction(value: Sexpr | undefined): Rational {
  if (typeof value === "string") {
    const [units, decimals = ""] = value.replace("?", "").split(".");
    return over(whole(BigInt(units! + decimals)), whole(10n ** BigInt(decimals.length)));
  }
  // An irrational root is read as 0: replay will tell whether that mattered.
  if (!Array.isArray(value) || (value[0] !== "-" && value[0] !== "/")) return NOUGHT;
  return value[0] === "-" ? negative(fraction(value[1])) : over(fraction(value[1]), fraction(value[2]));
}

type Exact = Rational | boolean;

/** What the solver would say of a term, given what it says of the arguments. Asking takes far longer. */
const CALCULATIONS: Partial<Record<Term["op"], (args: Exact[], term: Term) => Exact>> = {
  const: (_, { value }) => (typeof value === "number" ? exactly(value) : (value as boolean)),
  not: ([a]) => !a,
  and: (args) => args.every(Boolean),
  ite: ([test, then, otherwise]) => (test ? then! : otherwise!),
  eq: ([a, b]) => (typeof a === "boolean" ? a === b : keyOf(a!) === keyOf(b as Rational)),
  le: ([a, b]) => !isLess(b as Rational, a as Rational),
  sum: (args, { coefficients }) =>
    coefficients!.map((factor, i) => times(exactly(factor), (args[i] as Rational | undefined) ?? UNIT)).reduce(plus),
};

function ask(solver: Solver, printer: Printer, terms: readonly Term[]): Map<Term, Exact> {
  if (terms.length === 0) return new Map();
  const [pairs] = parseSexprs(solver.run(`(get-value (${terms.map((term) => printer.name(term)).join(" ")}))`));
  const decode = (term: Term, value: Sexpr): Exact => (term.sort === "Bool" ? value === "true" : fraction(value));
  return new Map((pairs as Sexpr[][]).map(([, value], i) => [terms[i]!, decode(terms[i]!, value!)]));
}

export function readValues(solver: Solver, printer: Printer, terms: readonly Term[]): Values {
  const wanted = new Set(terms);
  const calculated = new Set<Term>();
  const isAtHand = (term: Term): boolean => wanted.has(term) || calculated.has(term);
  // Only the printer knows the number of a string.
  for (const term of subterms(terms, ({ op, value }) => op in CALCULATIONS && typeof value !== "string"))
    if (term.args.every(isAtHand)) calculated.add(term);
  const asked = [...wanted].filter((term) => !calculated.has(term));
  const values = ask(solver, printer, asked);
  const valueOf = (term: Term): Exact => values.get(term)!;
  for (const term of calculated) values.set(term, CALCULATIONS[term.op]!(term.args.map(valueOf), term));
  const rounded = (value: Exact): Constant => (typeof value === "boolean" ? value : nearestDouble(value));
  return new Map(terms.map((term) => [term, rounded(valueOf(term))]));
}
