// Reads the values of terms off the solver's model. A number becomes the nearest double, and a string stays a number.
import type { Printer } from "./print.js";
import { parseSexprs, type Sexpr } from "./sexpr.js";
import type { Solver } from "./solver.js";
import type { Constant, Term } from "./term.js";
import type { Values } from "./valuation.js";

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
  if (bottom === 1n) return Number(top);
  const digits = 40 + String(bottom).length;
  return Number(`${(top * 10n ** BigInt(digits)) / bottom}e-${digits}`);
}

export function readValues(solver: Solver, printer: Printer, terms: readonly Term[]): Values {
  if (terms.length === 0) return new Map();
  const [pairs] = parseSexprs(solver.run(`(get-value (${terms.map((term) => printer.name(term)).join(" ")}))`));
  const decode = (term: Term, value: Sexpr): Constant =>
    term.sort === "Bool" ? value === "true" : nearestDouble(fraction(value));
  return new Map((pairs as Sexpr[][]).map(([, value], i) => [terms[i]!, decode(terms[i]!, value!)]));
}
