// Where a `forall` or a fact is worth an instance.
import { subtract } from "../../smt/arithmetic.js";
import { type Fact, subterms, type Term } from "../../smt/term.js";

/** An application in a `forall` whose argument at `index` is the bound variable plus `shift`. */
export interface Pattern {
  application: Term;
  index: number;
  shift?: Term;
}

const patterns = new WeakMap<Term, Pattern[]>();

export function patternsOf(quantifier: Term): Pattern[] {
  if (!patterns.has(quantifier)) patterns.set(quantifier, findPatterns(quantifier));
  return patterns.get(quantifier)!;
}

function findPatterns({ args: [bound, body], value: counter }: Term): Pattern[] {
  const mentioning = subterms([body!], (term) => term.op !== "forall" && term.free.includes(bound!));
  return [...mentioning].flatMap((application) => {
    if (!application.symbol || application.symbol.scope.some(({ id }) => id === counter)) return [];
    const index = application.args.findLastIndex((arg) => arg.free.includes(bound!));
    if (application.args[index] === bound) return [{ application, index }];
    if (application.args[index]!.sort !== "Int" || bound!.sort !== "Int") return [];
    const shift = subtract(application.args[index]!, bound!);
    return shift.free.includes(bound!) ? [] : [{ application, index, shift }];
  });
}

/** The value of the bound variable at which the pattern is this application. */
export const matchOf = ({ index, shift }: Pattern, { args }: Term): Term =>
  shift ? subtract(args[index]!, shift) : args[index]!;

/** Whether following a fact about an application would lead to ever deeper ones. */
export function regresses({ symbol, args }: Term, fact: Fact): boolean {
  const feeds = (inner: Term): boolean =>
    inner.symbol === symbol || (fact.looksBack !== undefined && inner.symbol?.roundOf === fact.looksBack);
  return [...subterms(args, (term) => term.args.length > 0)].some(feeds);
}
