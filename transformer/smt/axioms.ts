// What the solver is told about the operators that it does not interpret: rounding, keys and strings.
// Each formula is a theorem about the operator, so adding any of them is sound.
import { abs, add, EXACT, floor, ceil, isInteger, le, lt, multiply, subtract } from "./arithmetic.js";
import { all, and, eq, implies, not, or } from "./logic.js";
import { EMPTY, has, length, matches, textOf } from "./strings.js";
import { applyNamed, constant, type Depth, isConstant, make, subterms, type Term, TRUE, ZERO } from "./term.js";

const INFINITY = constant(Infinity);
const NEGATIVE_INFINITY = constant(-Infinity);
/** Beyond this many, axioms that relate each pair of terms are left out. */
const MAX_PAIRED = 12;
const MAX_CONSTANTS = 60;

const monotonic = (exact: Term, rounded: Term, otherExact: Term, otherRounded: Term): Term =>
  and(
    implies(le(exact, otherExact), le(rounded, otherRounded)),
    implies(le(otherExact, exact), le(otherRounded, rounded)),
  );

/** `le` trusts a term's bounds, so the solver has to be told of them without it. */
const rawLe = (a: Term, b: Term): Term => make("le", "Bool", [a, b]);

function bounds(term: Term, precise: boolean): Term[] {
  const double = precise && (term.op === "round" || term.symbol?.role === "double");
  const low = Number.isFinite(term.low) ? constant(term.low) : double && NEGATIVE_INFINITY;
  const high = Number.isFinite(term.high) ? constant(term.high) : double && INFINITY;
  return [low ? rawLe(low, term) : TRUE, high ? rawLe(term, high) : TRUE];
}

function rounding(rounded: Term, doubles: readonly Term[], precise: boolean): Term[] {
  const [exact, ...operands] = rounded.args as [Term, ...Term[]];
  const small = and(le(constant(-EXACT), exact), le(exact, constant(EXACT)));
  const whole = exact.op === "sum" ? all(exact.args.map(isInteger)) : isInteger(exact);
  const axioms = [
    implies(whole, and(isInteger(rounded), implies(small, eq(rounded, exact)))),
    ...[...operands, ...doubles].map((double) => monotonic(exact, rounded, double, double)),
  ];
  if (!precise) return axioms;
  const error = add(multiply(abs(exact), constant(2 ** -53)), constant(Number.MIN_VALUE));
  return [
    ...axioms,
    implies(small, and(le(floor(exact), rounded), le(rounded, ceil(exact)))),
    implies(le(abs(exact), constant(Number.MAX_VALUE)), le(abs(subtract(rounded, exact)), error)),
  ];
}

/** A key's tag and arguments can be read back from it, which is to say that keys differ when those do. */
function injective(term: Term, tags: string[]): Term[] {
  const tag = term.value as string;
  if (!tags.includes(tag)) tags.push(tag);
  const parts = term.args.map((arg, i) => {
    const sort = arg.sort === "Int" ? "Real" : arg.sort;
    return eq(applyNamed(`part ${i}`, sort, [term]), arg);
  });
  return [eq(applyNamed("tag", "Int", [term]), constant(tags.indexOf(tag))), ...parts];
}

function ofStrings(term: Term, texts: readonly Term[]): Term[] {
  const [text, part] = term.args as [Term, Term];
  const measured = (of: Term): Term => make("length", "Int", [of], { low: 0, high: 2 ** 32 });
  const atConstants = (test: (text: Term) => Term): Term[] =>
    texts.map((known) => implies(eq(text, known), eq(term, test(known))));
  switch (term.op) {
    case "length":
      return [or(lt(ZERO, term), eq(text, EMPTY)), ...atConstants(length)];
    case "prefix":
    case "suffix":
    case "contains": {
      const { op } = term;
      const fits = implies(term, le(length(part), length(text)));
      return isConstant(part) ? atConstants((known) => has(op, known, part)) : [fits, implies(eq(text, part), term)];
    }
    case "indexOf":
      return [
        eq(le(ZERO, term), has("contains", text, part)),
        eq(eq(term, ZERO), has("prefix", text, part)),
        implies(le(ZERO, term), le(add(term, length(part)), length(text))),
      ];
    case "matches":
      return atConstants((known) => matches(known, term.value as string));
    case "substr":
    case "concat": {
      const whole = term.op === "substr" ? implies(eq(length(term), length(text)), eq(term, text)) : TRUE;
      return [whole, implies(lt(ZERO, length(term)), not(eq(term, EMPTY))), eq(measured(term), length(term))];
    }
    default:
      return [];
  }
}

/** Two strings that are put together alike, but for one part, are equal only if that part is. */
function cancelling(a: Term, b: Term): Term {
  const differing = a.args.flatMap((part, i) => (part === b.args[i] ? [] : [i]));
  if (a.args.length !== b.args.length || differing.length !== 1) return TRUE;
  return implies(eq(a, b), eq(a.args[differing[0]!]!, b.args[differing[0]!]!));
}

function pairs(terms: readonly Term[], axiom: (a: Term, b: Term) => Term): Term[] {
  return terms.length > MAX_PAIRED ? [] : terms.flatMap((a, i) => terms.slice(0, i).map((b) => axiom(a, b)));
}

/** The axioms for everything that `formulas` mention.  */
export function axiomsFor(formulas: readonly Term[], depth: Depth): Term[] {
  const precise = depth === 2;
  const outsideQuantifiers = (term: Term): boolean => term.op !== "forall";
  const terms = [...subterms(formulas, outsideQuantifiers)];
  const rounded = terms.filter((term) => term.op === "round");
  const inexact = new Set<Term>();
  for (const term of terms) {
    if (
      term.op === "round" ||
      term.symbol?.role === "double" ||
      term.args.some((arg) => arg.sort !== "Bool" && inexact.has(arg))
    )
      inexact.add(term);
  }
  const compared = terms.flatMap((term) =>
    (term.op === "le" || term.op === "eq") && inexact.has(term) ? term.args : [],
  );
  const limits = compared.filter((term) => isConstant(term) && term.sort !== "String" && Number.isFinite(term.value));
  const doubles = [...new Set([ZERO, constant(EXACT), ...limits])].slice(0, precise ? MAX_CONSTANTS : MAX_PAIRED);
  const texts = [...new Set([EMPTY, ...terms.filter((term) => textOf(term) !== undefined)])].slice(0, MAX_CONSTANTS);
  const tags: string[] = [];

  const axioms = terms.flatMap((term) => {
    if (term.op === "round") return rounding(term, doubles, precise);
    if (term.op === "key") return injective(term, tags);
    if (term.op === "isInt" && term.args[0]!.op === "sum") return implies(all(term.args[0]!.args.map(isInteger)), term);
    return ofStrings(term, texts);
  });
  const joined = terms.filter((term) => term.op === "concat");
  axioms.push(
    ...pairs(depth > 0 ? rounded : [], (a, b) => monotonic(a.args[0]!, a, b.args[0]!, b)),
    ...pairs(joined, cancelling),
  );
  for (const term of subterms([...formulas, ...axioms], outsideQuantifiers)) {
    if (["apply", "var", "round", "length", "indexOf", "floor", "quotient", "mul", "div"].includes(term.op))
      axioms.push(...bounds(term, precise));
  }
  return axioms.filter((axiom) => axiom !== TRUE);
}
