// What an entry's guarantees leave free of each effect: which arguments, and whether the number of calls. An approver
// goes by this, so all is free unless the kernel has found it impossible that a far-fetched call is allowed.
//
// A far-fetched number is huge or NaN. A far-fetched text starts and ends with a letter that no guarantee mentions, so
// that a list of what is forbidden cannot pass for a bound; or with a nonsense word, so that being well formed cannot.
// Only claims that hold at every call count, whatever came before it and however the run ends.
import type { DataType } from "../../runtime/data-type.js";
import { anyIndex, readerOf } from "../claims/arbitrary.js";
import type { Claim } from "../claims/claim.js";
import type { Goals } from "../claims/goals.js";
import { reached } from "../claims/occurrences.js";
import type { Reader } from "../claims/reader.js";
import type { Total } from "../evaluate/effects/claims.js";
import type { Effect } from "../evaluate/trace.js";
import type { Alt } from "../evaluate/values/types.js";
import type { Free } from "../kernel/proof.js";
import { LimitExceeded } from "../limit.js";
import type { Search } from "../search/search.js";
import { le, lt } from "../smt/arithmetic.js";
import { all, and, any, eq, implies, not, or } from "../smt/logic.js";
import { has } from "../smt/strings.js";
import { type Substitution, substitution } from "../smt/substitute.js";
import { constant, FALSE, isConstant, subterms, type Term, TRUE, ZERO } from "../smt/term.js";
import { ANY, type Case, MAX_STEPS, type Part, partsOf, type Steps } from "./parts.js";

const HUGE = 1e15;
const LONG = 1e9;
/** To demand one of these of a text is not to bound it. */
const ROOTS = ["", "/", "http://", "https://"];
/** These have no case, and JSON does not escape them. */
const [FIRST_LETTER, LAST_LETTER] = [0x4e00, 0x9fff];
const NONSENSE = "qzjx";

type Ceiling = NonNullable<Claim["ceiling"]>;

/** The effect as if it took `count` arguments. A claim sees all that are given, even those that the body never gets. */
function withArity(effect: Effect, count: number): Effect {
  const { params } = effect;
  const typeAt = (_: unknown, i: number): DataType => params.elements[i] ?? params.rest ?? { kind: "unknown" };
  return { ...effect, params: { ...params, elements: Array.from({ length: count }, typeAt) } };
}

/** One arbitrary call of an effect, and what each claim on single calls says of it. */
class Sample {
  readonly reader: Reader;
  readonly indices = Array.from({ length: MAX_STEPS }, anyIndex);
  readonly allowed: Term;
  /** The effect's own `requires`. A text that must be well formed is not bounded by that. */
  readonly required: Term;
  /** A claim on each element of a list is taken at the one element that stands for them. */
  readonly atIndices: Substitution;

  constructor({ reader: { m } }: Goals, effect: Effect, claims: readonly Claim[]) {
    const reader = (this.reader = readerOf(m, [effect]));
    const counters = new Map(
      claims
        .flatMap((claim) => claim.range(reader))
        .flatMap(({ loops }) =>
          loops.slice(0, MAX_STEPS).map(({ counter }, i) => [counter, this.indices[i]!] as const),
        ),
    );
    this.atIndices = substitution([...counters.keys()], [...counters.values()]);
    const violations = claims.flatMap((claim) => (claim.isPerCall ? claim.breaches(reader).violations : []));
    this.allowed = this.atIndices(not(any(violations.map(({ formula }) => formula))));
    this.required = effect.requires ? reader.apply(effect.requires, reader.occurrences[0]!).holds : TRUE;
  }

  /** That `test` holds of what the call adds to a sum. A NaN fails it. */
  adds(total: Total, test: (amount: Term) => Term): Term {
    const addends = this.reader.addends(total, []);
    return this.atIndices(
      all(addends.map(({ of, amount }) => implies(reached(of), and(not(amount.nan), test(amount.real))))),
    );
  }

  /** That one of the counts takes in the call, or each element of a list that lies within `lists` others. */
  isCounted(counts: readonly Ceiling[], lists = -1): Term {
    const occurrences = counts.flatMap(({ total }) => this.reader.select(total.of).occurrences);
    return this.atIndices(any(occurrences.filter(({ loops }) => loops.length > lists).map(reached)));
  }

  /** Nothing is known of a call on which a claim does what cannot be followed. */
  orUnfollowed(known: Term): Term {
    return or(known, ...this.reader.gaps.map(({ path }) => this.atIndices(path.term)));
  }
}

const leavesOf = (term: Term): Term[] => (term.op === "ite" ? term.args.slice(1).flatMap(leavesOf) : [term]);

/** Each value of a type that has only a few, with the condition on which `alt` is that. */
function choicesOf(alt: Alt | undefined): [value: Term, is: Term][] | undefined {
  if (alt?.kind === "boolean" && !isConstant(alt.term))
    return [TRUE, FALSE].map((value) => [value, value === TRUE ? alt.term : not(alt.term)]);
  const term = alt?.kind === "number" ? alt.real : alt && "term" in alt ? alt.term : undefined;
  return term && leavesOf(term).every(isConstant) ? leavesOf(term).map((leaf) => [leaf, eq(term, leaf)]) : undefined;
}

const unknownsIn = (terms: readonly Term[]): Term[] =>
  [...subterms(terms)].filter(({ op, symbol }) => op === "apply" && symbol?.role !== "handle");

/** A part of an argument stands for all below it, if they are all free. */
function shortest(free: readonly Steps[], bounded: readonly Steps[]): Free["arguments"] {
  const stems = free.map((steps) => {
    const isShared = (other: Steps, length: number): boolean => steps.slice(0, length).every((s, i) => s === other[i]);
    const end = steps.findIndex((_step, i) => !bounded.some((other) => isShared(other, i + 1)));
    // The properties of an argument are worth naming one by one.
    const isProperty = steps[1] !== ANY && !free.some((other) => isShared(other, 1) && other[1] === ANY);
    return steps.slice(0, end < 0 ? undefined : Math.max(end + 1, isProperty ? 2 : 1));
  });
  return [...new Map(stems.map((steps) => [JSON.stringify(steps), [...steps]])).values()];
}

class Judge {
  /** For each number of arguments that the effect declares, or is called with. */
  private readonly samples = new Map<Effect, Sample[]>();
  private readonly counts: Ceiling[];
  private readonly sums: Ceiling[];
  private readonly letter: string;

  constructor(
    goals: Goals,
    private readonly search: Search,
    effects: readonly Effect[],
  ) {
    const stated = goals.goals.flatMap((goal) => goal.stated ?? []);
    const claims = stated.flatMap((each) => each.claims).filter(({ isPerCall, ceiling }) => isPerCall ?? ceiling);
    for (const effect of effects) {
      const given = goals.reader.callsOf(effect).map(({ values }) => values.length);
      const samples = [...new Set([effect.params.elements.length, ...given])].map(
        (count) => new Sample(goals, withArity(effect, count), claims),
      );
      this.samples.set(effect, samples);
    }
    const ceilings = claims.flatMap(({ ceiling }) => ceiling ?? []);
    this.counts = ceilings.filter(({ total, most }) => !total.select && !total.key && most < LONG);
    this.sums = ceilings.filter(({ total }) => total.select && this.onlyGrows(total));
    const mentioned = new Set(JSON.stringify(stated.map(({ use }) => use.args)));
    let code = FIRST_LETTER;
    while (mentioned.has(String.fromCodePoint(code))) code++;
    if (code > LAST_LETTER) throw new LimitExceeded("the guarantees mention every far-fetched letter");
    this.letter = String.fromCodePoint(code);
  }

  private isImpossible(goal: Term): boolean {
    return goal === FALSE || this.search.quickly([goal], 1).is === "unsat";
  }

  /** Otherwise one call could make room in a sum for any other. */
  private onlyGrows(total: Total): boolean {
    return [...this.samples].every(([effect, samples]) =>
      samples.every((sample) => {
        if (effect.adopted) return sample.reader.select(total.of).occurrences.length === 0;
        const shrinks = not(sample.adds(total, (amount) => le(ZERO, amount)));
        return this.isImpossible(sample.orUnfollowed(and(sample.allowed, sample.required, shrinks)));
      }),
    );
  }

  private farFetched(sample: Sample, { alt, lengthAt }: Case): Term {
    if (lengthAt !== undefined)
      return and(le(constant(LONG), sample.indices[lengthAt]!), not(sample.isCounted(this.counts, lengthAt)));
    // With a limit from above, it is enough that the effect itself takes no negative amount.
    if (alt?.kind === "number")
      return or(
        and(not(alt.nan), le(constant(HUGE), alt.real)),
        and(sample.required, or(alt.nan, lt(alt.real, constant(-HUGE)))),
      );
    if (alt?.kind !== "string") return TRUE;
    const isMarked = (mark: string): Term =>
      and(
        any(ROOTS.map((root) => has("prefix", alt.term, constant(root + mark)))),
        has("suffix", alt.term, constant(mark)),
      );
    return or(isMarked(this.letter), isMarked(NONSENSE));
  }

  of(effect: Effect): Free {
    const { elements, rest } = effect.params;
    const verdicts = this.samples.get(effect)!.map((sample) => this.judge(sample, elements.length));
    const [free, bounded] = [verdicts.flatMap((each) => each.free), verdicts.flatMap((each) => each.bounded)];
    const keys = new Set(free.map((steps) => JSON.stringify(steps)));
    const paths = shortest(
      free,
      bounded.filter((steps) => !keys.has(JSON.stringify(steps))),
    );
    return {
      arguments: rest ? [...paths, [String(elements.length)]] : paths,
      calls: verdicts.some(({ calls }) => calls),
    };
  }

  /** Of the parts of the first `count` arguments. */
  private judge(sample: Sample, count: number): { free: Steps[]; bounded: Steps[]; calls: boolean } {
    const limits = this.sums.map(({ total, most }) => sample.adds(total, (amount) => le(amount, constant(most))));
    const parts = partsOf(sample.reader.calls[0]!.step.args.slice(0, count), sample.indices);
    const allowed = and(sample.allowed, ...limits);
    const tested = new Set(unknownsIn([allowed, ...this.search.known([allowed], 1)]));
    const isRefused = (call: Term): boolean => this.isImpossible(sample.orUnfollowed(and(allowed, call)));

    const isBounded = ({ cases }: Part): boolean => {
      const [open, choices]: [Term[], Map<Term, Term>] = [[], new Map()];
      for (const each of cases) {
        const few = choicesOf(each.alt);
        if (!few) open.push(and(each.when, this.farFetched(sample, each)));
        for (const [value, is] of few ?? []) choices.set(value, or(choices.get(value) ?? FALSE, and(each.when, is)));
      }
      if (open.length === 0 && choices.size === 1 && cases.every(({ isOptional }) => !isOptional)) return true;
      // The solver is spared the parts that no claim looks at.
      const isTested = unknownsIn([...open, ...choices.values()]).some((term) => tested.has(term));
      if (!isTested && cases.every(({ lengthAt }) => lengthAt === undefined)) return false;
      return isRefused(any(open)) && (choices.size === 0 || [...choices.values()].some(isRefused));
    };

    const bounded = parts.filter(isBounded);
    const stepsOf = (some: Part[]): Steps[] => some.map(({ steps }) => steps);
    const free = stepsOf(parts.filter((part) => !bounded.includes(part)));
    return { free, bounded: stepsOf(bounded), calls: !isRefused(not(sample.isCounted(this.counts))) };
  }
}

/** By the name of each effect. One that is left out is free in every way. */
export function leftFree(goals: Goals, search: Search, effects: readonly Effect[]): Map<string, Free> {
  const found = new Map<string, Free>();
  try {
    const judge = new Judge(goals, search, effects);
    // A client's method has other types at each call, and gets undeclared properties too.
    for (const effect of effects) if (!effect.adopted) found.set(effect.name, judge.of(effect));
  } catch (error) {
    // Running out here must not cost the proof.
    if (!(error instanceof LimitExceeded)) throw error;
  }
  return found;
}
