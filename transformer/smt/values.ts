// Reads the values of terms off the solver's model. A number becomes the nearest double, and a string stays a number.
import { nearestDouble, negative, NOUGHT, over, type Rational, whole } from "./clauses/rational.js";
import type { Printer } from "./print.js";
import { parseSexprs, type Sexpr } from "./sexpr.js";
import type { Solver } from "./solver.js";
import type { Constant, Term } from "./term.js";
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

export function readValues(solver: Solver, printer: Printer, terms: readonly Term[]): Values {
  if (terms.length === 0) return new Map();
  const [pairs] = parseSexprs(solver.run(`(get-value (${terms.map((term) => printer.name(term)).join(" ")}))`));
  const decode = (term: Term, value: Sexpr): Constant =>
    term.sort === "Bool" ? value === "true" : nearestDouble(fraction(value));
  return new Map((pairs as Sexpr[][]).map(([, value], i) => [terms[i]!, decode(terms[i]!, value!)]));
}
