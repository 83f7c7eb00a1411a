// Guesses about a claim's total at the start of each round of a loop. None needs to be right: ask.ts keeps only
// what is inductive.
import type { Path } from "../../evaluate/control/path.js";
import type { Claim } from "../../evaluate/effects/claims.js";
import type { Loop, Pause, Quantity } from "../../evaluate/trace.js";
import * as numbers from "../../evaluate/values/numbers.js";
import { KEY, NAME } from "../../evaluate/values/tables.js";
import type { Num } from "../../evaluate/values/types.js";
import { numeral } from "../../evaluate/values/value.js";
import { add, ceil, le, lt, max, multiply, offset, subtract } from "../../smt/arithmetic.js";
import { and, any, eq, implies, key } from "../../smt/logic.js";
import { substitution } from "../../smt/substitute.js";
import { constant, isConstant, type Term, TRUE, ZERO } from "../../smt/term.js";
import type { Asker } from "../search.js";
import { change, growsAtMost, limitsOf, type Moment, type Statement, valid } from "./loops.js";
import type { Occurrence } from "../../claims/occurrences.js";
import { relationsUnder } from "./pauses.js";

export type TotalClaim = Claim & { kind: "atMost" | "atLeast" };
type Total = Record<Moment, Num>;

/** What one occurrence adds, and on which path. */
export interface Item {
  readonly of: Occurrence;
  readonly path: Path;
  readonly amount: Num;
  readonly group?: Term;
  /** Set if it is no call, but a point where other tasks may add to the total. */
  readonly pause?: Pause;
}

/** The one key whose total is followed, as a Map has it and as an object does. */
export interface Group {
  readonly key: Term;
  readonly name: Term;
  /** The terms that the calls' keys are made of. */
  readonly parts: ReadonlySet<Term>;
}

const MAX_RATES = 8;
const MAX_BOUNDED = 20;

const times = (rate: number, term: Term): Term => multiply(constant(rate), term);
const roundsOf = (loop: Loop): Term => offset(loop.counter, 1);

/** That the total is a number, and that `test` holds. */
function saying(total: Total, test: Statement): Statement {
  return (at, rounds) => and(valid(total[at]), test(at, rounds));
}

export class TotalGuesses {
  private readonly bounds = new Map<Item | Loop, number | undefined>();

  /** `asker` is given if bounds are worth searching for. */
  constructor(
    private readonly claim: TotalClaim,
    private readonly group: Group | undefined,
    private readonly asker: Asker | undefined,
  ) {}

  /** A whole number that `term` never exceeds on the items' paths, if one is found within the claim's limit. */
  private bound(of: Item | Loop, term: Term, items: readonly Item[]): number | undefined {
    const cap = Math.min(Math.ceil(this.claim.limit) + 1, 2 ** 40);
    if (term.low === term.high || !this.asker || !(cap >= 0))
      return term.high <= cap ? Math.ceil(term.high) : undefined;
    if (!this.bounds.has(of)) {
      const exceeds = (bound: number): Term => and(any(items.map(({ path }) => path.term)), lt(constant(bound), term));
      this.asker.settle([exceeds(0)], 0);
      this.bounds.set(of, this.asker.least(exceeds, cap, 1));
    }
    return this.bounds.get(of);
  }

  /** That the item's amount, and the rounds of the loops around it, are as large as they were found to get. */
  extremes(item: Item): Term[] {
    const measured = [
      [item, item.amount.real] as const,
      ...item.of.loops.map((loop) => [loop, roundsOf(loop)] as const),
    ];
    return measured.flatMap(([of, term]) => {
      const bound = this.bounds.get(of);
      return bound === undefined ? [] : [le(constant(bound), term)];
    });
  }

  /** Likely bounds on what one call, or one round, adds. */
  ratesOf(loop: Loop, items: readonly Item[], depth: number): number[] {
    const mostRounds = (of: Loop): number =>
      this.bound(
        of,
        roundsOf(of),
        items.filter((item) => item.of.loops.includes(of)),
      ) ?? 0;
    const innerLoops = ({ of }: Item): readonly Loop[] => of.loops.slice(depth + 1);
    mostRounds(loop);
    const perCall = items.slice(0, MAX_BOUNDED).map((item) => this.bound(item, item.amount.real, [item]) ?? 0);
    const perRound = perCall.map((amount, i) =>
      innerLoops(items[i]!).reduce((rate, inner) => rate * mostRounds(inner), amount),
    );
    let running = 0;
    const sums = perRound.sort((a, b) => b - a).map((rate) => (running += rate));
    const caps = [...new Set(items.flatMap(innerLoops))].flatMap((inner) =>
      inner.quantities.flatMap((q) => limitsOf(inner, q)),
    );
    const most = Math.max(...perCall);
    const rates = [1, most, ...sums.slice(0, 3), running, ...caps.filter(isConstant).map((cap) => cap.low * most)];
    return [...new Set(rates)].filter((rate) => Number.isSafeInteger(rate) && rate > 0).slice(0, MAX_RATES);
  }

  /** With `pauses`, other tasks add to the total during the loop. */
  statementsAbout(loop: Loop, total: Total, rates: readonly number[], pauses: boolean): Statement[] {
    const related = this.quantitiesOf(loop).flatMap((q): Statement[] => {
      if (!pauses) return this.relating(loop, total, q, rates);
      return relationsUnder(this.claim.limit).map((relation) => (at) => relation(total[at], q[at]));
    });
    return [...this.alone(total, rates), ...related, ...(pauses ? this.holdingOne(loop, total) : [])];
  }

  /** For a worker that may have taken an element off a shared queue by the start of a round. */
  private holdingOne(loop: Loop, total: Total): Statement[] {
    const withRole = (role: Quantity["role"]): Quantity[] => loop.quantities.filter((q) => q.role === role);
    const limit = constant(Math.floor(this.claim.limit));
    return withRole("size").flatMap((queue) =>
      withRole("flag").map((held) =>
        saying(total, (at) => le(add(total[at].real, add(queue[at].real, held[at].real)), limit)),
      ),
    );
  }

  /** For an amount that is not known but is the same in every round, such as an equal share of a pool. */
  equalShares(loop: Loop, total: Total, items: readonly Item[]): Statement[] {
    const isFixed = (amount: Term): boolean =>
      !isConstant(amount) && amount.free.every((free) => loop.scope.includes(free));
    const shares =
      this.asker && this.claim.kind === "atMost" ? items.map(({ amount }) => amount.real).filter(isFixed) : [];
    return shares.slice(0, 1).map((share) => growsAtMost(total, max(ZERO, ceil(share))));
  }

  private alone(total: Total, rates: readonly number[]): Statement[] {
    const { limit, kind } = this.claim;
    const common: Statement[] = [
      saying(total, () => TRUE),
      saying(total, (at) => le(ZERO, total[at].real)),
      saying(total, (at) => le(ZERO, change(total, at))),
      (at) => numbers.isInteger(total[at]),
    ];
    if (kind === "atLeast") {
      return [
        ...common,
        ...rates.map((rate) => saying(total, (at, rounds) => le(times(rate, rounds), change(total, at)))),
      ];
    }
    return [
      ...common,
      (at) => numbers.atMost(total[at], numeral(limit)),
      saying(total, (at) => le(change(total, at), ZERO)),
      ...rates.map((rate) => growsAtMost(total, constant(rate))),
    ];
  }

  private relating(loop: Loop, total: Total, q: Quantity, rates: readonly number[]): Statement[] {
    const { limit, kind } = this.claim;
    const atMost = (bound: (at: Moment) => Term): Statement => saying(total, (at) => le(total[at].real, bound(at)));
    // Rounding can only take a total up to the next whole number, so a bound in whole steps is stated from there.
    const grownBy = (at: Moment, bound: Term): Term =>
      kind === "atMost" ? le(total[at].real, add(ceil(total.entry.real), bound)) : le(bound, change(total, at));
    const inStep = (rate: number): Statement =>
      saying(total, (at) => and(valid(q[at]), grownBy(at, times(rate, change(q, at)))));
    const leftOver: Statement = (at) =>
      and(valid(q[at]), le(total[at].real, subtract(constant(Math.floor(limit)), q[at].real)));
    const limits = kind === "atMost" ? limitsOf(loop, q) : [];
    const [fixed, varying] = [limits.filter(isConstant), limits.filter((bound) => !isConstant(bound))];
    return [
      ...fixed.filter(({ low }) => low > 0 && low < limit).map((bound) => atMost(() => bound)),
      (at) => numbers.same(total[at], q[at]),
      (at) => numbers.atMost(total[at], q[at]),
      ...rates.flatMap((rate) => [inStep(rate), inStep(-rate)]),
      ...varying.flatMap((bound) =>
        rates.slice(0, 2).map((rate) => saying(total, (at) => grownBy(at, times(rate, max(ZERO, bound))))),
      ),
      ...this.whenLabelled(loop, q).flatMap((matches) =>
        rates.slice(0, 1).map(
          (rate): Statement =>
            (at, rounds) =>
              implies(matches, inStep(rate)(at, rounds)),
        ),
      ),
      ...rates.slice(1, 3).map((rate) => atMost((at) => times(rate, q[at].real))),
      ...(Number.isFinite(limit) ? [saying(total, leftOver)] : []),
    ];
  }

  /** The conditions on which `q` may be the program's own tally for the key that is being followed. */
  private whenLabelled({ scope }: Loop, { labels }: Quantity): Term[] {
    const { group } = this;
    const conditions =
      group &&
      labels?.texts
        .filter((text) => group.parts.has(text))
        .map((text) => and(labels.exist, eq(key("string", [text]), group.key)));
    return conditions?.filter(({ free }) => free.every((counter) => scope.includes(counter))) ?? [];
  }

  /** The loop's numbers, with those that a table holds read at the key that is being followed. */
  private quantitiesOf(loop: Loop): Quantity[] {
    const { group } = this;
    const atKey = group && substitution([KEY, NAME], [group.key, group.name]);
    return loop.quantities.flatMap((q) => {
      if (!q.owner?.args.some((arg) => arg === KEY || arg === NAME)) return [q];
      const read = ({ nan, real }: Num): Num => ({ nan: atKey!(nan), real: atKey!(real) });
      return atKey ? [{ ...q, entry: read(q.entry), head: read(q.head), back: read(q.back) }] : [];
    });
  }
}
