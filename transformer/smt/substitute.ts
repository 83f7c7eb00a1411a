// Replaces variables, simplifying on the way up.
import { divide, floor, isInteger, le, multiply, round, sum } from "./arithmetic.js";
import { all, eq, ite, key, not } from "./logic.js";
import { concat, has, indexOf, length, matches, substring } from "./strings.js";
import { apply, make, type Term, variable, walk } from "./term.js";

export type Substitution = (term: Term) => Term;

/** `term`'s operator on other arguments. */
export function rebuild(term: Term, args: readonly Term[]): Term {
  const [a, b, c] = args as [Term, Term, Term];
  switch (term.op) {
    case "const":
    case "var":
    case "forall":
      return term;
    case "apply":
      return apply(term.symbol!, args);
    case "not":
      return not(a);
    case "and":
      return all(args);
    case "ite":
      return ite(a, b, c);
    case "eq":
      return eq(a, b);
    case "key":
      return key(term.value as string, args);
    case "le":
      return le(a, b);
    case "sum":
      return sum(args, term.coefficients!);
    case "mul":
      return multiply(a, b);
    case "div":
      return divide(a, b);
    case "quotient":
      return floor(divide(a, b));
    case "floor":
      return floor(a);
    case "round":
      return round(a, args.slice(1));
    case "isInt":
      return isInteger(a);
    case "concat":
      return concat(args);
    case "length":
      return length(a);
    case "substr":
      return substring(a, b, c);
    case "prefix":
    case "suffix":
    case "contains":
      return has(term.op, a, b);
    case "indexOf":
      return indexOf(a, b);
    case "matches":
      return matches(a, term.value as string);
  }
}

/** Replaces each of `variables` by the term at the same index, all at once. Remembers its results. */
export function substitution(variables: readonly Term[], terms: readonly Term[]): Substitution {
  const changed = variables.filter((each, i) => each !== terms[i]);
  const done = new Map(variables.map((each, i) => [each, terms[i]!]));
  const pending = (term: Term): boolean => term.free.some((free) => changed.includes(free)) && !done.has(term);
  const result = (term: Term): Term => done.get(term) ?? term;

  // The bound variable is renamed, so that no replacement is captured by it.
  const underBinder = ({ args: [bound, ...rest], value }: Term): Term => {
    const renamed = variable("each", bound!.sort, bound!.low, bound!.high);
    const outer = changed.filter((each) => each !== bound);
    const args = rest.map(substitution([bound!, ...outer], [renamed, ...outer.map(result)]));
    if (!args[0]!.free.includes(renamed)) return args[0]!;
    const free = [...new Set(args.flatMap((arg) => arg.free))].filter((each) => each !== renamed);
    return make("forall", "Bool", [renamed, ...args], { value, free });
  };
  const enter = (term: Term): boolean => {
    if (term.op === "forall" && pending(term)) done.set(term, underBinder(term));
    return pending(term);
  };
  return (root) => {
    walk(root, enter, (term) => done.set(term, rebuild(term, term.args.map(result))));
    return result(root);
  };
}

export const substitute = (term: Term, from: Term, to: Term): Term => substitution([from], [to])(term);
