// What the solver is told about the operators that it does not interpret: rounding, keys and strings.
// Each formula is a theorem about the operator, so adding any of them is sound.
import { abs, add, EXACT, floor, ceil, isInteger, le, lt, multiply, subtract } from "./arithmetic.js";
import { floorTheorems, multiplesTheorems, productTheorems } from "./linear.js";
import { all, and, eq, implies, ite, not, or } from "./logic.js";
import { isHardArithmetic } from "./print.js";
import { EMPTY, has, length, matches, textOf } from "./strings.js";
import { applyNamed, constant, isConstant, make, numberOf, ONE, subterms, type Term, TRUE, ZERO } from "./term.js";
import type { Valuation } from "./valuation.js";

const INFINITY = constant(Infinity);
const NEGATIVE_INFINITY = constant(-Infinity);
/** Beyond this many, axioms that relate each pair of terms are left out. */
const MAX_PAIRED = 12;
const MAX_PRODUCTS = 4;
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

/** A proper fraction of a number is more than half a unit in the last place below it, so it never rounds up to it. */
function shrinking(rounded: Term): Term[] {
  const [exact, ...operands] = rounded.args as [Term, ...Term[]];
  const fraction = operands.find(({ low, high }) => low >= 0 && high < 1);
  const whole = operands.find((operand) => operand !== fraction);
  if (!fraction || !whole || exact !== multiply(fraction, whole)) return [];
  return [implies(and(le(ONE, whole), le(whole, constant(EXACT))), and(le(ZERO, rounded), lt(rounded, whole)))];
}

function rounding(rounded: Term, doubles: readonly Term[], precise: boolean): Term[] {
  const [exact, ...operands] = rounded.args as [Term, ...Term[]];
  const small = and(le(constant(-EXACT), exact), le(exact, constant(EXACT)));
  const whole = exact.op === "sum" ? all(exact.args.map(isInteger)) : isInteger(exact);
  const axioms = [
    implies(whole, and(isInteger(rounded), implies(small, eq(rounded, exact)))),
    ...[...operands, ...doubles].map((double) => monotonic(exact, rounded, double, double)),
    ...shrinking(rounded),
  ];
  if (!precise) return axioms;
  const error = add(multiply(abs(exact), constant(2 ** -53)), constant(Number.MIN_VALUE));
  return [
    ...axioms,
    ...wholeness(exact),
    implies(small, and(le(floor(exact), rounded), le(rounded, ceil(exact)))),
    implies(le(abs(exact), constant(Number.MAX_VALUE)), le(abs(subtract(rounded, exact)), error)),
  ];
}

/** What makes a sum or a choice whole, down through the sums and choices in it. */
function wholeness(number: Term): Term[] {
  const isCompound = ({ op, sort }: Term): boolean => sort === "Real" && (op === "sum" || op === "ite");
  return [...subterms([number], isCompound)].filter(isCompound).map((each) => {
    const [test, a, b] = each.args as [Term, Term, Term];
    return each.op === "sum"
      ? implies(all(each.args.map(isInteger)), isInteger(each))
      : eq(isInteger(each), ite(test, isInteger(a), isInteger(b)));
  });
}

/** A whole number that is above another is so by at least one. */
function wholeStep(atMost: Term): Term {
  const [a, b] = atMost.args as [Term, Term];
  return implies(and(isInteger(a), isInteger(b)), or(atMost, le(add(b, ONE), a)));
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

const outsideQuantifiers = (term: Term): boolean => term.op !== "forall";
const BOUNDED = ["apply", "var", "round", "length", "indexOf", "floor", "quotient", "mul", "div"];
const inOrder = (a: Term, b: Term): Term => monotonic(a.args[0]!, a, b.args[0]!, b);

/** The axioms of one query, which may grow. */
export class Axioms {
  private readonly terms = new Set<Term>();
  private readonly inexact = new Set<Term>();
  /** The constants that inexact numbers are compared with. */
  private readonly doubles = new Set([ZERO, constant(EXACT)]);
  /** A key's tag keeps its number throughout the query. */
  private readonly tags: string[] = [];

  /** `precise` gives every bound on rounding from the start. */
  constructor(private readonly precise: boolean) {}

  /** For the terms that are new in these formulas. */
  about(formulas: readonly Term[]): Term[] {
    const { precise } = this;
    const added = [...subterms(formulas, (term) => outsideQuantifiers(term) && !this.terms.has(term))];
    for (const term of added) this.note(term);
    const ofKind = (test: (term: Term) => boolean): Term[] => [...this.terms].filter(test);
    const doubles = [...this.doubles].slice(0, precise ? MAX_CONSTANTS : MAX_PAIRED);
    const texts = [...new Set([EMPTY, ...ofKind((term) => textOf(term) !== undefined)])].slice(0, MAX_CONSTANTS);

    const axioms = added.flatMap((term) => {
      if (term.op === "round") return rounding(term, doubles, precise);
      if (term.op === "key") return injective(term, this.tags);
      if (term.op === "isInt") return wholeness(term.args[0]!);
      return ofStrings(term, texts);
    });
    axioms.push(
      ...pairs(precise ? ofKind(({ op }) => op === "round") : [], inOrder),
      ...pairs(
        ofKind(({ op }) => op === "concat"),
        cancelling,
      ),
    );
    const mentioned = [...added, ...subterms(axioms, (term) => outsideQuantifiers(term) && !this.terms.has(term))];
    return [...axioms, ...mentioned.filter(({ op }) => BOUNDED.includes(op)).flatMap((term) => bounds(term, precise))];
  }

  /** The precise ones, for the terms that a model rests on and gets wrong. */
  against(model: Valuation): Term[] {
    const terms = [...model.relevant].filter((term) => model.has(term));
    const rounded = terms.filter(({ op }) => op === "round");
    const wrong = rounded.filter((term) => model.of(term) !== model.of(term.args[0]!));
    const doubles = [...this.doubles].slice(0, MAX_CONSTANTS);
    return [
      ...terms.filter((term) => Math.abs(model.of(term) as number) === Infinity).flatMap((term) => bounds(term, true)),
      ...wrong.flatMap((term) => rounding(term, doubles, true)),
      ...wrong.flatMap((term) => rounded.slice(0, MAX_PAIRED).map((other) => inOrder(term, other))),
    ];
  }

  /** For the hard arithmetic that a model rests on. */
  linear(model: Valuation): Term[] {
    const terms = [...model.relevant].filter((term) => model.has(term));
    const products = terms
      .filter((term) => isHardArithmetic(term) && (term.op === "mul" || term.op === "div"))
      .slice(0, MAX_PRODUCTS);
    const landmarks = [...this.doubles].slice(0, MAX_PAIRED);
    const isNarrow = ({ op, args: [a, b] }: Term): boolean => {
      const gap = op === "le" ? (model.of(a!) as number) - (model.of(b!) as number) : 0;
      return 0 < gap && gap < 1;
    };
    const steps = terms.filter(isNarrow).map(wholeStep);
    return [
      ...steps,
      ...this.about(steps),
      ...terms.filter(({ op }) => op === "floor").flatMap((term) => floorTheorems(term, landmarks)),
      ...productTheorems(products),
      ...products.flatMap((product) => multiplesTheorems(product, (factor) => model.of(factor) as number)),
    ];
  }

  private note(term: Term): void {
    const { op, args, symbol } = term;
    this.terms.add(term);
    if (
      op !== "round" &&
      symbol?.role !== "double" &&
      !args.some((arg) => arg.sort !== "Bool" && this.inexact.has(arg))
    )
      return;
    this.inexact.add(term);
    for (const side of op === "le" || op === "eq" ? args : [])
      if (Number.isFinite(numberOf(side))) this.doubles.add(side);
  }
}
