// Chooses facts by looking at the solver's model: only about the terms that the model rests on, and only once for
// terms that it makes equal. That follows a value through many loops, where taking every fact would drown the solver.
import type { Guide } from "../../smt/check.js";
import { instancesOf } from "../../smt/instances.js";
import { type Fact, type Term, TRUE, ZERO } from "../../smt/term.js";
import type { Valuation } from "../../smt/valuation.js";
import type { Source } from "./closure.js";
import { matchOf, patternsOf, regresses } from "./triggers.js";

interface Plan extends Source {
  /** Those of these formulas that hold in the model are what the facts should be about. */
  readonly roots: readonly Term[];
  /** How many steps from them a fact may be. */
  readonly reach: number;
  /** Whether the solver may be given hard arithmetic. */
  readonly interprets: boolean;
  /** The roots follow one item through the run, so rounds that have nothing to do with it come last. */
  readonly followsItem?: boolean;
}

/** For one model: the most formulas that are given, and how much further than the nearest they may be. */
const BATCH = 40;
const SPREAD = 3;
/** A fact that may lead to ever more like it counts as this many steps. */
const REGRESS = 6;
/** So does taking a quantifier at 0 when nothing suggests it, which is how two `every`s are found to clash. */
const UNPROMPTED = 8;
/** And taking one at a round that has nothing to do with the item. */
const ASIDE = 12;

function append<K, V>(map: Map<K, V[]>, at: K, item: V): void {
  if (!map.get(at)?.push(item)) map.set(at, [item]);
}

/** Walks outwards from the roots through the formulas that the solver has, and collects those that it lacks. */
class Walk {
  readonly lacking = new Set<Term>();
  /** The formulas that are still to be looked at, by their distance. */
  private readonly ahead = new Map<number, (() => Term)[]>();
  private readonly applications = new Map<unknown, Term[]>();
  /** The rounds of each loop that have been met, by the id of its counter. */
  private readonly rounds = new Map<unknown, Term[]>();
  /** For each `forall` that holds, the values that it has been taken at. */
  private readonly quantifiers = new Map<Term, Set<unknown>>();
  /** The facts about how a loop ends, and the quantifiers in them. */
  private readonly closing = new Set<Term>();
  private readonly signatures = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly model: Valuation,
    private readonly asserted: ReadonlySet<Term>,
  ) {
    let { reach } = plan;
    for (const root of plan.roots) if (model.holds(root)) this.visit(root, 0);
    for (let distance = 1; distance <= reach && this.lacking.size < BATCH; distance++) {
      for (const [quantifier, taken] of this.quantifiers) this.planInstances(quantifier, taken, distance);
      for (const make of this.ahead.get(distance) ?? []) {
        const formula = this.lacking.size < BATCH ? make() : TRUE;
        if (this.isKnown(formula)) this.visit(formula, distance);
        else this.lacking.add(formula);
      }
      if (this.lacking.size > 0) reach = Math.min(reach, distance + SPREAD);
    }
  }

  private isKnown(formula: Term | undefined): boolean {
    return formula === TRUE || this.asserted.has(formula!);
  }

  private visit(formula: Term, distance: number): void {
    for (const term of this.model.mark(formula)) {
      if (term.op === "forall" && this.model.holds(term)) this.quantifiers.set(term, new Set());
      if (term.op === "forall" && this.closing.has(formula)) this.closing.add(term);
      if (term.op !== "apply") continue;
      const signature = this.model.signature(term);
      if (this.signatures.has(signature)) continue;
      this.signatures.add(signature);
      append(this.applications, term.symbol, term);
      term.symbol!.scope.forEach((counter, i) => append(this.rounds, counter.id, term.args[i]!));
      for (const fact of this.plan.premises.factsOf(term.symbol!))
        if (this.plan.admits(fact)) this.planFact(fact, term, distance);
    }
  }

  private planFact(fact: Fact, application: Term, distance: number): void {
    const given = this.model.equalTo(application).find((other) => this.isKnown(instancesOf(fact).get(other)));
    const steps = regresses(application, fact) ? REGRESS : fact.depth === 2 ? 2 : 1;
    append(this.ahead, distance + steps, () => {
      const formula = this.plan.premises.factAt(fact, given ?? application);
      if (fact.closes) this.closing.add(formula);
      return formula;
    });
  }

  private planInstances(quantifier: Term, taken: Set<unknown>, distance: number): void {
    const { model } = this;
    const suggested = this.valuesFor(quantifier);
    for (const value of quantifier.args[0]!.sort === "Int" ? [...suggested, ZERO] : suggested) {
      // The fact that named an earlier round has already said that it went on.
      const isTold = this.closing.has(quantifier) && value.symbol?.roundOf?.id === quantifier.value;
      const isPrompted = value !== ZERO || suggested.includes(ZERO);
      const name = isPrompted ? model.of(value) : ZERO;
      if (isTold || taken.has(name)) continue;
      taken.add(name);
      const [, given] =
        [...instancesOf(quantifier)].find(([at, made]) => this.isKnown(made) && model.of(at) === model.of(value)) ?? [];
      append(
        this.ahead,
        distance + (isPrompted ? 0 : UNPROMPTED) + (this.plan.followsItem && value.free.length === 0 ? ASIDE : 0),
        () => given ?? this.plan.premises.instanceAt(quantifier, value),
      );
    }
  }

  private valuesFor(quantifier: Term): Term[] {
    const [bound, , ...seeds] = quantifier.args as [Term, Term, ...Term[]];
    const matches = patternsOf(quantifier).flatMap((pattern) => {
      const { symbol, args } = pattern.application;
      const wanted = args.map((arg) => (arg.free.includes(bound) ? undefined : this.model.of(arg)));
      const fits = (found: Term): boolean =>
        wanted.every((value, i) => value === undefined || value === this.model.of(found.args[i]!));
      return (this.applications.get(symbol) ?? []).filter(fits).map((found) => matchOf(pattern, found));
    });
    return [...matches, ...(this.rounds.get(quantifier.value) ?? []), ...seeds];
  }
}

export const guideFor = (plan: Plan): Guide => ({
  key: [plan.roots.map(({ id }) => id), plan.reach, plan.followsItem],
  interprets: plan.interprets,
  lacking: (model, asserted) => [...new Walk(plan, model, asserted).lacking],
});
