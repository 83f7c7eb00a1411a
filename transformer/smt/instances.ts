// The two ways to get a true formula with no quantifier: a symbol's fact at an application, and a `forall` at a value.
import { inRangeOf } from "./arithmetic.js";
import { all, and, implies } from "./logic.js";
import { substitute, substitution } from "./substitute.js";
import type { Fact, Term } from "./term.js";

/** Each instance is made once, so that two queries share it and one query can tell that it has it. */
const made = new WeakMap<Fact | Term, Map<Term, Term>>();

function madeOf(source: Fact | Term): Map<Term, Term> {
  if (!made.has(source)) made.set(source, new Map());
  return made.get(source)!;
}

/** The instances that have been made of a fact, by application, or of a `forall`, by value. */
export const instancesOf: (source: Fact | Term) => ReadonlyMap<Term, Term> = madeOf;

function once(source: Fact | Term, at: Term, make: () => Term): Term {
  const instances = madeOf(source);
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
