// Linear theorems about products, quotients and floors. They are often enough, where the real thing stalls the solver.
import { add, EXACT, isInteger, le, lt, multiply, negate, offset } from "./arithmetic.js";
import { and, eq, implies, not } from "./logic.js";
import { constant, ONE, subterms, type Term, TRUE, ZERO } from "./term.js";

/** Each multiple may cost the solver a try. */
const MAX_MULTIPLE = 16;

/** `value` is `a` times `b`, wherever `when` holds. */
interface Product {
  readonly a: Term;
  readonly b: Term;
  readonly value: Term;
  readonly when: Term;
}

function productsIn(term: Term): Product[] {
  const [x, y] = term.args as [Term, Term];
  const one =
    term.op === "mul" ? { a: x, b: y, value: term, when: TRUE } : { a: term, b: y, value: x, when: not(eq(y, ZERO)) };
  return [one, { ...one, a: one.b, b: one.a }];
}

function alone({ a, b, value, when }: Product): Term {
  const signs = and(implies(and(le(ZERO, a), le(ZERO, b)), le(ZERO, value)), implies(eq(b, ZERO), eq(value, ZERO)));
  return implies(when, and(signs, implies(eq(b, ONE), eq(value, a))));
}

function ordered(small: Product, large: Product): Term {
  const premise = and(small.when, large.when, le(ZERO, small.a), le(small.a, large.a), le(ZERO, small.b));
  const below = implies(le(small.b, large.b), le(small.value, large.value));
  const aStepBelow = implies(le(offset(small.b, 1), large.b), le(add(small.value, small.a), large.value));
  return implies(premise, and(below, aStepBelow));
}

/** `terms` are products and divisions. */
export function productTheorems(terms: readonly Term[]): Term[] {
  return terms.flatMap((term) => {
    const others = terms.filter((other) => other !== term).flatMap(productsIn);
    return productsIn(term).flatMap((own) => [alone(own), ...others.map((other) => ordered(own, other))]);
  });
}

/** A product beside the multiples of one factor, for whole numbers that the other may be. */
export function multiplesTheorems(product: Term, valueOf: (factor: Term) => number): Term[] {
  return (product.op === "mul" ? productsIn(product) : []).flatMap(({ a, b }) => {
    const count = valueOf(a);
    if (a.sort !== "Int" || !(count > 1 && count <= MAX_MULTIPLE)) return [];
    return implies(and(le(a, constant(count)), le(ZERO, b)), le(product, multiply(constant(count), b)));
  });
}

/** A quotient of safe integers is too far below the next integer to be rounded up to it. */
function belowQuotient(whole: Term, rounded: Term): Term {
  const exact = rounded.args[0]!;
  if (exact.op !== "div") return TRUE;
  const [top, bottom] = exact.args as [Term, Term];
  const safe = and(isInteger(top), isInteger(bottom), le(ZERO, top), lt(top, constant(EXACT)), le(ONE, bottom));
  return implies(and(safe, le(whole, rounded)), le(whole, exact));
}

/** `landmarks` are constants that it may be compared with. */
export function floorTheorems(floor: Term, landmarks: readonly Term[]): Term[] {
  const exact = floor.args[0]!;
  const roundings = [...subterms([exact], (term) => term.op === "ite" || term.op === "round")].filter(
    ({ op }) => op === "round",
  );
  const near = [ONE, ...landmarks, ...roundings.flatMap(({ args }) => args.slice(1))];
  const wholes = near.filter(({ sort }) => sort === "Int").flatMap((whole) => [whole, negate(whole)]);
  return [
    le(floor, exact),
    ...wholes.map((whole) => eq(le(whole, exact), le(whole, floor))),
    ...roundings.map((rounded) => belowQuotient(floor, rounded)),
  ];
}
