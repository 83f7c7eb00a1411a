// The two ways to get a true formula with no quantifier: a symbol's fact at an application, and a `forall` at a value.
import { inRangeOf, subtract } from "./arithmetic.js";
import { all, and, implies } from "./logic.js";
import { substitute, substitution } from "./substitute.js";
import { type Fact, subterms, type Term } from "./term.js";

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

/** Each instance is made once, so that two queries share it and one query can tell that it has it. */
const made = new WeakMap<Fact | Term, Map<Term, Term>>();

/** The instances that have been made of a fact, by application, or of a `forall`, by value. */
export function instancesOf(source: Fact | Term): Map<Term, Term> {
  if (!made.has(source)) made.set(source, new Map());
  return made.get(source)!;
}

function once(source: Fact | Term, at: Term, make: () => Term): Term {
  const instances = instancesOf(source);
  if (!instances.has(at)) instances.set(at, make());
  return instances.get(at)!;
}

export function instanceAt(quantifier: Term, value: Term): Term {
  const [bound, body] = quantifier.args as [Term, Term];
  return once(quantifier, value, () =>
    implies(and(quantifier, inRangeOf(bound, value)), substitute(body, bound, value)),
  );
}

export function factAt(fact: Fact, application: Term): Term {
  const { params, body } = fact;
  const { args } = application;
  return once(fact, application, () =>
    implies(all(params.map((param, i) => inRangeOf(param, args[i]!))), substitution(params, args)(body)),
  );
}

/** Whether following a fact about an application would lead to ever deeper ones. */
export function regresses({ symbol, args }: Term, fact: Fact): boolean {
  const feeds = (inner: Term): boolean =>
    inner.symbol === symbol || (fact.looksBack !== undefined && inner.symbol?.roundOf === fact.looksBack);
  return [...subterms(args, (term) => term.args.length > 0)].some(feeds);
}
