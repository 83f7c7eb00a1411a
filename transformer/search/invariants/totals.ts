// Candidate invariants about a claim's total at the start of each round of a loop.
import type { Addend, LoopTotal, Tally } from "../../claims/tally.js";
import type { Loop, Quantity } from "../../evaluate/trace.js";
import { atMost, isInteger, same } from "../../evaluate/values/numbers.js";
import { KEY, NAME } from "../../evaluate/values/tables.js";
import { knownNumber } from "../../evaluate/values/value.js";
import { memoised } from "../../memoised.js";
import { add, ceil, floor, le, lt, max, multiply, offset, subtract } from "../../smt/arithmetic.js";
import { and, any, eq, implies, key } from "../../smt/logic.js";
import { constant, FALSE, isConstant, numberOf, type Term, ZERO } from "../../smt/term.js";
import type { Search } from "../search.js";
import { oncePerKey } from "./keys.js";
import { change, growsAtMost, limitsOf, type Operand, operandOf, valid } from "./loops.js";
import { relationsUnder } from "./pauses.js";
import { matchPlans } from "./plans.js";
import { matchEarlierSums } from "./prefix-sums.js";

const MAX_RATES = 8;
const MAX_BOUNDED = 20;
const MAX_BATCHED = 6;

const times = (rate: number, term: Term): Term => multiply(constant(rate), term);
const roundsOf = (loop: Loop): Term => offset(loop.counter, 1);

export class TotalCandidates {
  /** Whether queries may be spent on finding better candidates. */
  private isDeep = false;
  private readonly bounds = new Map<Addend | Loop, number | undefined>();

  /** The loop's numbers, with those that a table holds read at the key that is being followed. */
  private readonly quantitiesOf = memoised((loop: Loop): Quantity[] =>
    loop.quantities.flatMap((q) => {
      const { group } = this.tally;
      if (!q.owner?.args.some((arg) => arg === KEY || arg === NAME)) return [q];
      return group ? [this.search.kernel.rules.operands.atKey(q, group.key, group.name)] : [];
    }),
  );

  /** `loops` are all of the run's. */
  constructor(
    private readonly search: Search,
    private readonly loops: readonly Loop[],
    private readonly tally: Tally,
  ) {}

  /** The limit, if it is the same in every run. */
  private get most(): number {
    return knownNumber(this.tally.bound.limit) ?? Infinity;
  }

  propose(isDeep: boolean): void {
    this.isDeep = isDeep;
    for (const total of this.tally.totals) {
      const owners = [total.head.real, total.head.nan].filter((term) => term !== FALSE);
      for (const formula of [...this.about(total), ...(isDeep ? this.farFetched(total) : [])])
        this.search.candidates.propose({ rule: "rounds", loop: total.loop, formula, owners }, { group: total });
    }
  }

  /** That the addend's amount, and the rounds of the loops around it, are as large as they were found to get. */
  extremes(addend: Addend): Term[] {
    const measured = [
      [addend, addend.amount.real] as const,
      ...addend.of.loops.map((loop) => [loop, roundsOf(loop)] as const),
    ];
    return measured.flatMap(([of, term]) => {
      const bound = this.bounds.get(of);
      return bound === undefined ? [] : [le(constant(bound), term)];
    });
  }

  /** A whole number that `term` never exceeds on the addends' paths, if one is found within the claim's limit. */
  private bound(of: Addend | Loop, term: Term, addends: readonly Addend[]): number | undefined {
    const cap = Math.min(Math.ceil(this.most) + 1, 2 ** 40);
    if (term.low === term.high || !this.isDeep || !(cap >= 0))
      return term.high <= cap ? Math.ceil(term.high) : undefined;
    if (!this.bounds.has(of)) {
      const isReached = any(addends.map(({ path }) => path.term));
      const exceeds = (bound: number): Term => and(isReached, lt(constant(bound), term));
      this.search.candidates.settle(exceeds(0), 0);
      this.bounds.set(of, this.search.least(exceeds, cap, 1));
    }
    return this.bounds.get(of);
  }

  /** Likely bounds on what one call, or one round, adds. */
  private ratesOf({ loop, addends }: LoopTotal): number[] {
    const inside = (of: Loop): Addend[] => addends.filter((addend) => addend.of.loops.includes(of));
    const mostRounds = (of: Loop): number => this.bound(of, roundsOf(of), inside(of)) ?? 0;
    const innerLoops = ({ of }: Addend): readonly Loop[] => of.loops.slice(of.loops.indexOf(loop) + 1);
    mostRounds(loop);
    const perCall = addends.slice(0, MAX_BOUNDED).map((each) => this.bound(each, each.amount.real, [each]) ?? 0);
    const perRound = perCall.map((amount, i) =>
      innerLoops(addends[i]!).reduce((rate, inner) => rate * mostRounds(inner), amount),
    );
    let running = 0;
    const sums = perRound.sort((a, b) => b - a).map((rate) => (running += rate));
    const caps = [...new Set(addends.flatMap(innerLoops))].flatMap((inner) =>
      inner.quantities.flatMap((q) => limitsOf(inner, q)),
    );
    const most = Math.max(...perCall);
    const rates = [1, most, ...sums.slice(0, 3), running, ...caps.filter(isConstant).map((cap) => cap.low * most)];
    return [...new Set(rates)].filter((rate) => Number.isSafeInteger(rate) && rate > 0).slice(0, MAX_RATES);
  }

  private about(carried: LoopTotal): Term[] {
    const { loop } = carried;
    const total = operandOf(this.search, carried);
    const quantities = this.quantitiesOf(loop);
    if (this.tally.crossings.length === 0) {
      const rates = this.ratesOf(carried);
      return [...this.alone(loop, total, rates), ...quantities.flatMap((q) => this.relating(loop, total, q, rates))];
    }
    // Other tasks add to the total during the loop, so it has no rate.
    const related = quantities.flatMap((q) => relationsUnder(this.tally.bound.limit, total, operandOf(this.search, q)));
    return [...this.alone(loop, total, []), ...related, ...this.holdingOne(loop, total)];
  }

  private farFetched(total: LoopTotal): Term[] {
    const { search, loops, tally } = this;
    const { loop, addends } = total;
    const isSole = addends.length === 1 && addends[0]!.of.loops.at(-1) === loop;
    return [
      ...this.equalShares(total),
      ...this.awaitedLater(total),
      ...(tally.bound.kind === "atMost" ? [...this.batched(total), ...this.outOfBudget(total)] : []),
      ...(tally.bound.kind === "atMost" && !tally.bound.isSum
        ? oncePerKey(
            search,
            loop,
            operandOf(search, total),
            addends.map(({ path }) => path.term),
          )
        : []),
      ...(tally.bound.isSum && isSole ? matchPlans(search, loops, total, addends[0]!.amount.real) : []),
      ...matchEarlierSums(search, loops, total, tally.bound.limit),
    ];
  }

  /** A call that is awaited after its loop is only known to have returned if the entry does. */
  private awaitedLater(carried: LoopTotal): Term[] {
    const { bound, trace } = this.tally;
    if (bound.kind !== "atLeast" || carried.addends.every(({ of }) => of.call.blocks)) return [];
    const total = operandOf(this.search, carried);
    return [implies(trace.returns.reached, and(valid(total), le(carried.loop.counter, change(total))))];
  }

  /** For what is counted as it is put in a batch, and sent later. */
  private batched(carried: LoopTotal): Term[] {
    const total = operandOf(this.search, carried);
    const [batches, counts] = [this.withRole(carried.loop, "size"), this.withRole(carried.loop, "number")];
    const covers = (count: Operand, batch: Operand): Term =>
      and(valid(total, count), le(add(change(total), change(batch)), change(count)));
    return counts.flatMap((count) => batches.map((batch) => covers(count, batch))).slice(0, MAX_BATCHED);
  }

  /** For calls that are few because each uses up some of a budget: that each uses the least that would keep the limit. */
  private outOfBudget(carried: LoopTotal): Term[] {
    const { loop } = carried;
    const total = operandOf(this.search, carried);
    const numbers = this.tally.bound.isSum ? [] : loop.quantities.filter(({ role }) => role === "number");
    return numbers.flatMap((quantity) => {
      const q = operandOf(this.search, quantity);
      const ends = [ZERO, ...limitsOf(loop, quantity)].map((end) => numberOf(subtract(end, q.entry.real)) ?? 0);
      const budget = ends.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
      const cost = Math.floor(Math.abs(budget) / (Math.floor(this.most) + 1)) + 1;
      if (!(cost > 1 && Number.isSafeInteger(cost))) return [];
      return and(valid(total, q), le(times(cost, change(total)), times(Math.sign(budget), change(q))));
    });
  }

  private withRole(loop: Loop, role: Quantity["role"]): Operand[] {
    return loop.quantities.filter((q) => q.role === role).map((q) => operandOf(this.search, q));
  }

  /** For a worker that may have taken an element off a shared queue by the start of a round. */
  private holdingOne(loop: Loop, total: Operand): Term[] {
    const limit = floor(this.tally.bound.limit.real);
    return this.withRole(loop, "size").flatMap((queue) =>
      this.withRole(loop, "flag").map((held) =>
        and(valid(total), le(add(total.real, add(queue.real, held.real)), limit)),
      ),
    );
  }

  /** For an amount that is not known but is the same in every round, such as an equal share of a pool. */
  private equalShares(total: LoopTotal): Term[] {
    const { loop, addends } = total;
    const isFixed = (amount: Term): boolean =>
      !isConstant(amount) && amount.free.every((free) => loop.scope.includes(free));
    const share = addends.map(({ amount }) => amount.real).find(isFixed);
    if (!share || this.tally.bound.kind === "atLeast") return [];
    return [growsAtMost(loop, operandOf(this.search, total), max(ZERO, ceil(share)))];
  }

  private alone(loop: Loop, total: Operand, rates: readonly number[]): Term[] {
    const { limit, kind } = this.tally.bound;
    const holds = (test: Term): Term => and(valid(total), test);
    const common = [valid(total), holds(le(ZERO, total.real)), holds(le(ZERO, change(total))), isInteger(total)];
    if (kind === "atLeast")
      return [...common, ...rates.map((rate) => holds(le(times(rate, loop.counter), change(total))))];
    return [
      ...common,
      atMost(total, limit),
      holds(le(change(total), ZERO)),
      ...rates.map((rate) => growsAtMost(loop, total, constant(rate))),
    ];
  }

  private relating(loop: Loop, total: Operand, quantity: Quantity, rates: readonly number[]): Term[] {
    const { limit, kind } = this.tally.bound;
    const q = operandOf(this.search, quantity);
    const cappedAt = (bound: Term): Term => and(valid(total), le(total.real, bound));
    // Rounding can only take a total up to the next whole number, so a bound in whole steps is stated from there.
    const grownBy = (bound: Term): Term =>
      kind !== "atLeast" ? cappedAt(add(ceil(total.entry.real), bound)) : and(valid(total), le(bound, change(total)));
    const inStep = (rate: number): Term => and(valid(q), grownBy(times(rate, change(q))));
    const limits = kind !== "atLeast" ? limitsOf(loop, quantity) : [];
    const [fixed, varying] = [limits.filter(isConstant), limits.filter((bound) => !isConstant(bound))];
    return [
      ...fixed.filter(({ low }) => low > 0 && low < this.most).map(cappedAt),
      same(total, q),
      atMost(total, q),
      ...this.whenFollowed(loop).flatMap((matches) => [same, atMost].map((is) => implies(matches, is(total, q)))),
      ...rates.flatMap((rate) => [inStep(rate), inStep(-rate)]),
      ...varying.flatMap((bound) => rates.slice(0, 2).map((rate) => grownBy(times(rate, max(ZERO, bound))))),
      ...this.whenLabelled(loop, quantity).flatMap((matches) =>
        rates.slice(0, 1).map((rate) => implies(matches, inStep(rate))),
      ),
      ...rates.slice(1, 3).map((rate) => cappedAt(times(rate, q.real))),
      ...(Number.isFinite(knownNumber(limit) ?? 0)
        ? [and(valid(q), cappedAt(subtract(floor(limit.real), q.real)))]
        : []),
    ];
  }

  /** That a key which stays the same throughout the loop is the one that is being followed. */
  private whenFollowed(loop: Loop): Term[] {
    const { addends, group } = this.tally;
    const keys = addends.filter(({ of }) => of.loops.includes(loop)).flatMap((addend) => addend.group ?? []);
    const fixed = [...new Set(keys)].filter(({ free }) => free.every((counter) => loop.scope.includes(counter)));
    return fixed.filter((each) => each !== group!.key).map((each) => eq(each, group!.key));
  }

  /** The conditions on which `q` may be the program's own tally for the key that is being followed. */
  private whenLabelled({ scope }: Loop, { labels }: Quantity): Term[] {
    const { group } = this.tally;
    const conditions =
      group &&
      labels?.texts
        .filter((text) => group.parts.has(text))
        .map((text) => and(labels.exist, eq(key("string", [text]), group.key)));
    return conditions?.filter(({ free }) => free.every((counter) => scope.includes(counter))) ?? [];
  }
}
