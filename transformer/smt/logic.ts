// Connectives, choice and equality. Every simplification here is an equivalence.
import { constant, FALSE, isConstant, make, type Term, TRUE } from "./term.js";

/** Longer conjunctions stay nested, so that extending one takes constant time. */
const FLATTEN_UP_TO = 6;
/** The most leaves of a choice among constants that a comparison is pushed into. */
const MAX_LEAVES = 40;

export function not(term: Term): Term {
  if (isConstant(term)) return term === TRUE ? FALSE : TRUE;
  return term.op === "not" ? term.args[0]! : make("not", "Bool", [term]);
}

/** `or` is stored as the negation of an `and`, so that a condition and its opposite are always recognised. */
export function all(terms: Iterable<Term>): Term {
  const parts = new Set<Term>();
  for (const term of terms) {
    if (term === FALSE) return FALSE;
    if (term.op === "and" && term.args.length < FLATTEN_UP_TO) for (const arg of term.args) parts.add(arg);
    else if (term !== TRUE) parts.add(term);
  }
  for (const part of parts) {
    if (part.op !== "not") continue;
    const denied = part.args[0]!;
    if (parts.has(denied)) return FALSE;
    if (denied.op !== "and" || denied.args.length > FLATTEN_UP_TO) continue;
    const open = denied.args.filter((arg) => !parts.has(arg));
    if (open.some((arg) => parts.has(not(arg)))) parts.delete(part);
    else if (open.length < denied.args.length) {
      parts.delete(part);
      return all([...parts, not(all(open))]);
    }
  }
  const sorted = [...parts].sort((a, b) => a.id - b.id);
  return sorted.length > 1 ? make("and", "Bool", sorted) : (sorted[0] ?? TRUE);
}

export const any = (terms: readonly Term[]): Term => not(all(terms.map(not)));

export function and(...terms: Term[]): Term {
  if (terms.length === 2 && (terms[0] === TRUE || terms[1] === TRUE)) return terms[terms[0] === TRUE ? 1 : 0]!;
  return all(terms);
}

export const or = (...terms: Term[]): Term => any(terms);
export const implies = (premise: Term, conclusion: Term): Term => not(and(premise, not(conclusion)));

export function ite(test: Term, then: Term, otherwise: Term): Term {
  if (test === TRUE || then === otherwise) return then;
  if (test === FALSE) return otherwise;
  if (test.op === "not") return ite(test.args[0]!, otherwise, then);
  if (then.op === "ite" && then.args[0] === test) return ite(test, then.args[1]!, otherwise);
  if (otherwise.op === "ite" && otherwise.args[0] === test) return ite(test, then, otherwise.args[2]!);
  if (then.sort === "Bool") {
    if (isConstant(then)) return then === TRUE ? or(test, otherwise) : and(not(test), otherwise);
    if (isConstant(otherwise)) return otherwise === TRUE ? implies(test, then) : and(test, then);
  }
  const sort = then.sort === otherwise.sort ? then.sort : "Real";
  const [low, high] = [Math.min(then.low, otherwise.low), Math.max(then.high, otherwise.high)];
  return make("ite", sort, [test, then, otherwise], { low, high });
}

/** The constants that a term chooses among, if that is all it does and they are few. */
export function constantLeaves(term: Term): Term[] | undefined {
  const leaves = new Set<Term>();
  const pending = [term];
  for (let budget = 2 * MAX_LEAVES; pending.length > 0; budget--) {
    const next = pending.pop()!;
    if (budget === 0) return undefined;
    if (isConstant(next)) leaves.add(next);
    else if (next.op === "ite") pending.push(next.args[2]!, next.args[1]!);
    else return undefined;
  }
  return [...leaves];
}

/** Applies `f` to each leaf of a term that has `constantLeaves`. */
export function mapLeaves(term: Term, f: (leaf: Term) => Term): Term {
  return term.op === "ite" ? ite(term.args[0]!, mapLeaves(term.args[1]!, f), mapLeaves(term.args[2]!, f)) : f(term);
}

export function eq(a: Term, b: Term): Term {
  if (a === b) return TRUE;
  if (isConstant(a) && isConstant(b)) return constant(a.value === b.value);
  if (a.sort === "Bool") return ite(a, b, not(b));
  if (a.op === "key" && b.op === "key") {
    return a.value === b.value ? all(a.args.map((arg, i) => eq(arg, b.args[i]!))) : FALSE;
  }
  if (a.high < b.low || b.high < a.low) return FALSE;
  if (isConstant(b) && constantLeaves(a)) return mapLeaves(a, (leaf) => eq(leaf, b));
  if (isConstant(a) && constantLeaves(b)) return mapLeaves(b, (leaf) => eq(a, leaf));
  return make("eq", "Bool", a.id < b.id ? [a, b] : [b, a]);
}

const unsigned = (term: Term): Term => (isConstant(term) && term.value === 0 ? constant(0) : term);

/**
 * An integer that differs for each tag and each value of `args`. A tag always takes the same sorts. Equal keys of
 * constants are one term, also where those are the two zeros.
 */
export const key = (tag: string, args: readonly Term[] = []): Term =>
  make("key", "Int", args.map(unsigned), { value: tag });

/**
 * `body` holds for every value of `bound` in its range. A query tries it at `seeds`, wherever an application in the
 * body matches one in the query, and wherever the query mentions a round of the loop whose counter is `counter`.
 */
export function forall(bound: Term, body: Term, counter?: Term, seeds: readonly Term[] = []): Term {
  if (!body.free.includes(bound)) return body;
  const free = [...new Set([body, ...seeds].flatMap((term) => term.free))].filter((other) => other !== bound);
  return make("forall", "Bool", [bound, body, ...seeds], { value: counter?.id, free });
}
