// Tries a few fixed interpretations before the solver is asked for one. It can only ever say "satisfiable".
import { type Constant, subterms, type Term } from "../smt/term.js";

/** What every unknown number is in turn, as far as its bounds allow. */
const NUMBERS = [1, 2 ** 20];
const USUALLY_FALSE = /^(?:nan|is (?:hole|undefined|null))$/;

/** Nothing for an operator that is not evaluated here. */
function valueOf(term: Term, args: readonly Constant[], number: number): Constant | undefined {
  const [a, b, c] = args;
  switch (term.op) {
    case "const":
      return term.value;
    case "var":
    case "apply":
      if (term.sort === "Bool") return !USUALLY_FALSE.test(term.symbol?.name ?? "");
      return term.sort === "String" ? "" : Math.min(term.high, Math.max(term.low, term.op === "var" ? 0 : number));
    case "not":
      return !a;
    case "and":
      return args.every(Boolean);
    case "ite":
      return a ? b : c;
    case "eq":
      return a === b;
    case "le":
      return a! <= b!;
    case "sum":
      return term.coefficients!.reduce((sum, factor, i) => sum + factor * ((args[i] as number | undefined) ?? 1), 0);
    default:
      return undefined;
  }
}

/** Whether one interpretation, in which each function is constant, makes them all true. */
export function holdInASample(formulas: readonly Term[]): boolean {
  const terms = subterms(formulas);
  return NUMBERS.some((number) => {
    const values = new Map<Term, Constant>();
    for (const term of terms) {
      const value = valueOf(
        term,
        term.args.map((arg) => values.get(arg)!),
        number,
      );
      if (value === undefined) return false;
      values.set(term, value);
    }
    return formulas.every((formula) => values.get(formula));
  });
}
