// The rules: for each kind of lemma, what must be impossible, and what then follows.
//
// Each rule gives its own argument. A lemma that does not fit its rule can never be shown.
import type { Carried, Loop, MaybeNum } from "../evaluate/trace.js";
import { atMost } from "../evaluate/values/numbers.js";
import type { Num } from "../evaluate/values/types.js";
import { memoised } from "../memoised.js";
import { le, lt } from "../smt/arithmetic.js";
import { all, and, any, implies, not } from "../smt/logic.js";
import { substitute, substitution } from "../smt/substitute.js";
import { type Fact, FALSE, subterms, type Sym, type Term, TRUE, variable, ZERO } from "../smt/term.js";
import type { AboutPauses, Invariant, Lemma, Relation, Rising, Shares, SumBound } from "./certificate.js";
import type { Crossing, Demands } from "./demands.js";
import { Operands } from "./operands.js";
import { double, prefixSum, runningSum, whileRising } from "./recurrences.js";
import type { Others, Side } from "./shares.js";

const OPERANDS = ["total", "shared", "second"].map((name) => ({
  nan: variable(`${name} is NaN`, "Bool"),
  real: variable(name, "Real"),
})) as [Num, Num, Num];
/** The operands of a lemma about pauses. */
export const [TOTAL, ...SHARED] = OPERANDS;

const partsOf = (numbers: readonly Num[]): Term[] => numbers.flatMap(({ nan, real }) => [nan, real]);

/** `term` with these for the total and the shared numbers. */
export const withOperands = (numbers: readonly Num[], term: Term): Term =>
  substitution(partsOf(OPERANDS.slice(0, numbers.length)), partsOf(numbers))(term);

const ABSENT: MaybeNum = { is: FALSE, number: double(ZERO) };

/** The total and the shared numbers on one side of a pause, where each of those `is` a number. */
function numbersAt({ names }: AboutPauses, crossing: Crossing, side: Side): { is: Term; numbers: Num[] } {
  const shared = names.map((name) => crossing.pause.shared.find((each) => each.name === name)?.[side] ?? ABSENT);
  return { is: all(shared.map(({ is }) => is)), numbers: [crossing[side], ...shared.map(({ number }) => number)] };
}

export interface Conclusion {
  readonly symbol: Sym;
  readonly fact: Fact;
  /** For an invariant: the loop, and the round of it and of each loop around it that the fact is about. */
  readonly of?: { readonly loop: Loop; readonly rounds: readonly Term[] };
}

export interface Inference {
  /** The lemma holds if this is impossible. */
  readonly breaks: Term;
  readonly conclusions: readonly Conclusion[];
  /** Whether the conclusions may be assumed while it is checked, as far as `Premises` allows. */
  readonly isInductive: boolean;
  /** For an invariant: the loop whose round is checked, and that the invariant held at the start of that round. */
  readonly step?: { readonly loop: Loop; readonly hypothesis: Term };
}

const UNFIT: Inference = { breaks: TRUE, conclusions: [], isInductive: false };

/** `body` must hold for every value of its variables. `owner` only says when it is of use. */
function about(owner: Term, body: Term, more?: Partial<Fact>): Conclusion[] {
  const { symbol, args: params } = owner;
  const isUnknown = symbol !== undefined && params.every((param, i) => param === symbol.scope[i]);
  return isUnknown && body !== TRUE ? [{ symbol, fact: { params, body, ...more } }] : [];
}

export class Rules {
  readonly operands: Operands;
  readonly inference = memoised((lemma: Lemma) => this.infer(lemma));
  /** The functions that lemmas are about (recurrences.ts), in the loop's present round. */
  readonly prefixSum = memoised((number: Carried) => prefixSum(this.operands.loopOf(number)!));
  readonly runningSum = memoised((loop: Loop) =>
    memoised((amount: Term) => runningSum(loop, this.demands.amounts.has(amount) ? amount : ZERO)),
  );
  readonly others = memoised((lemma: Shares): Others | undefined => {
    const measure = (crossing: Crossing, side: Side): Term =>
      withOperands(numbersAt(lemma, crossing, side).numbers, lemma.measure);
    const fits = lemma.measure.sort !== "Bool" && this.fits(lemma, lemma.measure);
    return fits ? this.operands.othersOf(lemma.crossings, measure) : undefined;
  });

  constructor(private readonly demands: Demands) {
    this.operands = new Operands(demands.loops);
  }

  private infer(lemma: Lemma): Inference {
    if (lemma.rule === "pauses") return this.relation(lemma);
    if (lemma.rule === "shares") return this.shares(lemma);
    if (!this.demands.loops.has(lemma.loop) || lemma.loop.recursive) return UNFIT;
    if (lemma.rule === "rounds") return this.overRounds(lemma);
    return lemma.rule === "rising" ? this.rising(lemma) : this.sumBound(lemma);
  }

  /** Induction over rounds: a round starts as the one before it ended, and only if that one went on. */
  private overRounds({ loop, formula, owners }: Invariant): Inference {
    const [first, now, next] = (["entry", "head", "back"] as const).map((at) => this.operands.at(at, loop, formula));
    if (!first || !now || !next) return UNFIT;
    const { scope, counter, last } = loop;
    const hypothesis = implies(and(loop.head.term, first), now);
    const hasNext = subterms([formula]).has(last) ? lt(counter, last) : TRUE;
    const conclusions = owners.flatMap((owner) => {
      // An unknown that is no function of the round can only be told of the last one.
      const round = owner.args.includes(counter) ? counter : last;
      const facts = about(owner, substitute(hypothesis, counter, round), round === last ? { closes: counter } : {});
      return facts.map((each) => ({ ...each, of: { loop, rounds: [...scope, round] } }));
    });
    const breaks = and(loop.back.term, hasNext, first, not(next));
    return { breaks, conclusions, isInductive: true, step: { loop, hypothesis } };
  }

  private fits({ crossings, names }: AboutPauses, term: Term): boolean {
    const operands = partsOf(OPERANDS.slice(0, names.length + 1));
    const isPure = (part: Term): boolean =>
      part.op === "var" ? operands.includes(part) : !part.symbol || this.demands.limits.has(part);
    const isOwn = names.length <= SHARED.length && this.demands.sharedTotals.includes(crossings);
    return isOwn && [...subterms([term])].every(isPure);
  }

  /** Induction over pauses: a task resumes with the values that some task stopped with, since nothing runs in between. */
  private relation(lemma: Relation): Inference {
    const { formula } = lemma;
    if (!this.fits(lemma, formula)) return UNFIT;
    // The total after a pause is never NaN, so one that was could not be left as it was.
    const admitsNaN = formula.free.includes(TOTAL.nan) && substitute(formula, TOTAL.nan, TRUE) !== FALSE;
    const relation = admitsNaN ? and(not(TOTAL.nan), formula) : formula;
    return this.overPauses(lemma, (crossing, side) => {
      const { is, numbers } = numbersAt(lemma, crossing, side);
      return implies(is, withOperands(numbers, relation));
    });
  }

  /**
   * Only a task's own code changes its share, and the shares of all tasks add up to the measure. So if none is negative
   * where its task stops, the others' add up to no less than 0 where one resumes.
   */
  private shares(lemma: Shares): Inference {
    const others = this.others(lemma);
    if (!others) return UNFIT;
    return this.overPauses(lemma, (crossing, side) => {
      const { is, numbers } = numbersAt(lemma, crossing, side);
      const theirs = others.at.get(crossing)![side];
      const isShare = and(le(ZERO, theirs), le(theirs, withOperands(numbers, lemma.measure)));
      return and(is, ...numbers.map(({ nan }) => not(nan)), isShare);
    });
  }

  /**
   * It is assumed after a pause only if it held before it. Leaving every number as it was then meets the assumption, so
   * no pause can vouch for a stop by ruling out the rest of the run. Nothing is asked or said of a run in which no task
   * resumes with the numbers, which may not even exist in it. In any other run, every pause must have them.
   */
  private overPauses(lemma: AboutPauses, holds: (crossing: Crossing, side: Side) => Term): Inference {
    const { crossings, names } = lemma;
    const hasNumbers = (crossing: Crossing): boolean => numbersAt(lemma, crossing, "before").is !== FALSE;
    const resumed = new Set(crossings.filter((each) => hasNumbers(each) && each.pause.resumes !== "none"));
    const isShared = any([...resumed].map(({ loops, pause }) => (loops[0] ?? pause).path.term));
    const stops = crossings.map((each) => {
      const breaks = hasNumbers(each) ? and(each.pause.stopped.term, not(holds(each, "before"))) : each.pause.path.term;
      return resumed.has(each) ? breaks : and(isShared, breaks);
    });
    const conclusions = crossings.flatMap((each, i) => {
      if (!resumed.has(each)) return [];
      const fact = implies(and(each.pause.path.term, not(stops[i]!)), holds(each, "after"));
      const owners = each.pause.shared.flatMap(({ name, owner }) => (owner && names.includes(name) ? [owner] : []));
      return [each.after.real, ...new Set(owners)].flatMap((owner) => about(owner, fact));
    });
    // The stops have counters of their own, so that beside them a query can still speak of how those loops end.
    const counters = [...new Set(crossings.flatMap(({ pause }) => pause.scope))];
    const others = counters.map(({ low, high }) => variable("other", "Int", low, high));
    return { breaks: any(stops.map(substitution(counters, others))), conclusions, isInductive: true };
  }

  private rising({ loop, number, given }: Rising): Inference {
    if (this.operands.loopOf(number) !== loop || !given.free.every((free) => loop.scope.includes(free))) return UNFIT;
    const prefix = this.prefixSum(number);
    const facts = implies(given, whileRising(loop, number, prefix));
    if (!isFunctionOf(prefix, facts)) return UNFIT;
    // If no earlier round has made it smaller, it is at least what it began as.
    const breaks = and(given, loop.back.term, atMost(number.entry, number.head), not(atMost(number.head, number.back)));
    return { breaks, conclusions: about(prefix, facts), isInductive: false };
  }

  private sumBound({ loop, amount, from, to, owner }: SumBound): Inference {
    if (from.sort !== "Int" || to.sort !== "Int") return UNFIT;
    const sum = this.runningSum(loop)(amount);
    const [shorter, longer] = [from, to].map((rounds) => substitute(sum, loop.counter, rounds)) as [Term, Term];
    const inOrder = and(le(ZERO, from), le(from, to));
    const conclusions = about(owner, implies(inOrder, le(shorter, longer)), { depth: 1 });
    return { breaks: FALSE, conclusions, isInductive: false };
  }
}

/** One symbol cannot name a different number for each key of a table. */
const isFunctionOf = ({ args }: Term, { free }: Term): boolean => free.every((each) => args.includes(each));
