// `count` and `sum`: the claim's running total, followed through the calls and the loops around them.
//
// Sound because the total is computed as the monitor computes it, in the order of evaluation. Where that may not be
// the order of the calls, each amount is rounded up to a whole number that is not negative, whose sum bounds every
// order. At the start of a round the total is an unknown, of which only inductive guesses are believed.
import { keyTerm } from "../evaluate/data/memory.js";
import { expand } from "../evaluate/data/unknown.js";
import type { Claim } from "../evaluate/effects/claims.js";
import { isKind } from "../evaluate/language/convert.js";
import type { Path } from "../evaluate/control/path.js";
import { type Loop, type Pause, type Quantity, stepsOfKind } from "../evaluate/trace.js";
import * as numbers from "../evaluate/values/numbers.js";
import { KEY, NAME } from "../evaluate/values/tables.js";
import type { Num } from "../evaluate/values/types.js";
import { chooseNumber, knownNumber, numeral } from "../evaluate/values/value.js";
import { add, ceil, EXACT, le, lt, max, multiply, negate, offset } from "../smt/arithmetic.js";
import { and, eq, key, not, or } from "../smt/logic.js";
import { substitution } from "../smt/substitute.js";
import { constant, FALSE, fresh, type Term, TRUE, ZERO } from "../smt/term.js";
import type { Asker } from "./ask.js";
import { change, growsAtMost, guess, limitsOf, type Moment, type Statement, valid } from "./invariants.js";
import { itself, mayBeLate, type Occurrence, type Reader, settledBy, type Violation } from "./occurrences.js";
import { type Crossing, guessAcross, relationsUnder } from "./pauses.js";
import { matchEarlierSums } from "./prefix-sums.js";

type TotalClaim = Claim & { kind: "atMost" | "atLeast" };

/** What one occurrence adds, and on which path. */
interface Item {
  readonly of: Occurrence;
  readonly path: Path;
  readonly amount: Num;
  readonly group?: Term;
  /** Set if it is no call, but a point where other tasks may add to the total. */
  readonly pause?: Pause;
}

const MAX_RATES = 8;

function itemsOf(reader: Reader, claim: TotalClaim, broken: Violation[]): Item[] {
  const { m, returns } = reader.run;
  return reader.select(claim.of).occurrences.map((of) => {
    const reached = of.point.path.term;
    let [amount, group]: [Num, Term?] = [numeral(1)];
    if (claim.select) {
      const { value, returns: gives } = reader.apply(claim.select, of);
      broken.push({
        formula: and(reached, not(and(gives, isKind(value, "number")))),
        call: of.call,
        note: () => "the amount is not a number",
      });
      // Anything else has just been shown to break the claim.
      amount =
        expand(value)
          .map(({ alt }) => alt)
          .find((alt) => alt.kind === "number") ?? numeral(NaN);
    }
    if (claim.key) {
      const { value, end, returns: gives } = reader.apply(claim.key, of);
      broken.push({ formula: and(reached, not(gives)), call: of.call, note: () => "the claim's key throws" });
      group = reader.inspect(end, () => keyTerm(m, value));
    }
    // A call that is not known to have settled may have all the same, and its amount may be negative.
    const mayHave = claim.select && !m.mode.script ? fresh("settled", "Bool", of.point.scope) : FALSE;
    const counts = claim.kind === "atMost" ? TRUE : and(of.call.succeeds, or(settledBy(itself(of), returns), mayHave));
    return { of, path: of.point.path.assume(counts), amount, group };
  });
}

class Tally {
  readonly violations: Violation[] = [];
  readonly crossings: Crossing[] = [];
  private readonly pauses: boolean;
  private readonly exact: boolean;
  private readonly bounds = new Map<object, number | undefined>();

  /** `group` is the one key whose total is followed. `asker` is given if bounds are worth searching for. */
  constructor(
    private readonly reader: Reader,
    private readonly claim: TotalClaim,
    private readonly items: readonly Item[],
    private readonly group: { key: Term; name: Term } | undefined,
    private readonly asker: Asker | undefined,
  ) {
    this.pauses = items.some(({ pause }) => pause);
    this.exact =
      !claim.select ||
      (!this.pauses &&
        (items.length > 1 || items.some(({ of }) => of.loops.length > 0)
          ? items.some(({ of }) => mayBeLate(of))
          : false));
  }

  private plus(total: Num, amount: Num): Num {
    if (!this.exact) return numbers.add(() => FALSE, total, amount);
    return { nan: not(valid(total, amount)), real: add(total.real, max(ZERO, ceil(amount.real))) };
  }

  /** The total after `items`, which are all inside the same `depth` loops. */
  through(items: readonly Item[], depth: number, start: Num): Num {
    let total = start;
    let latest: { path: Path; total: Num } | undefined;
    for (let i = 0; i < items.length;) {
      const item = items[i]!;
      const loop = item.of.loops[depth];
      const path = loop?.path ?? (item.group ? item.path.assume(eq(item.group, this.group!.key)) : item.path);
      const before = latest && path.descendsFrom(latest.path) ? latest.total : total;
      const inside = loop ? items.filter(({ of }) => of.loops[depth] === loop) : [item];
      const after = loop
        ? this.around(loop, inside, depth, before)
        : item.pause
          ? this.across(item.pause, before)
          : this.plus(before, item.amount);
      if (!loop && !item.pause && this.claim.kind === "atMost") this.checkAtMost(item, path, after);
      i += inside.length;
      if (path.term === FALSE) continue;
      total = chooseNumber(path.term, after, total);
      latest = { path, total: after };
    }
    return total;
  }

  private across(pause: Pause, before: Num): Num {
    const after = { nan: FALSE, real: fresh("total", this.claim.select ? "Real" : "Int", pause.scope) };
    this.crossings.push({ pause, before, after });
    return after;
  }

  private checkAtMost(item: Item, path: Path, total: Num): void {
    const { limit, select } = this.claim;
    const within = numbers.atMost(total, numeral(this.exact && limit < Infinity ? Math.min(limit, EXACT) : limit));
    const note = (): string => `${select ? "total" : "count"} ${knownNumber(total)}`;
    const largest = [
      [item, item.amount.real] as const,
      ...item.of.loops.map((loop) => [loop, offset(loop.counter, 1)] as const),
    ];
    const hints = largest.flatMap(([of, term]) =>
      this.bounds.get(of) === undefined ? [] : [le(constant(this.bounds.get(of)!), term)],
    );
    this.violations.push({ formula: and(path.term, not(within)), call: item.of.call, note, hints });
  }

  private around(loop: Loop, items: readonly Item[], depth: number, entry: Num): Num {
    const scope = [...loop.scope, loop.counter];
    const whole =
      this.exact ||
      (!this.pauses && entry.real.sort === "Int" && this.items.every(({ amount }) => amount.real.sort === "Int"));
    const owner = fresh("total", whole ? "Int" : "Real", scope, this.exact ? { low: 0 } : { role: "double" });
    const head = { nan: this.claim.select ? fresh("total is NaN", "Bool", scope) : FALSE, real: owner };
    const rates = loop.recursive || this.pauses ? [] : this.ratesOf(loop, items, depth);
    const total = { entry, head, back: this.through(items, depth + 1, head) };
    if (loop.recursive)
      return { nan: fresh("total is NaN", "Bool", loop.scope), real: fresh("total", owner.sort, loop.scope) };
    const statements = [
      ...this.statementsAbout(loop, total, rates),
      ...matchEarlierSums(this.reader.run.m, loop, total, this.asker),
    ];
    const owners = head.nan === FALSE ? [owner] : [owner, head.nan];
    for (const statement of statements) guess(loop, owners, statement, { group: total });
    const inLastRound = substitution([loop.counter], [loop.last]);
    return { nan: inLastRound(total.back.nan), real: inLastRound(total.back.real) };
  }

  /** A whole number that `term` never exceeds on the item's path, if one is found within the claim's limit. */
  private bound(of: object, term: Term, items: readonly Item[]): number | undefined {
    const cap = Math.min(Math.ceil(this.claim.limit) + 1, 2 ** 40);
    if (term.low === term.high || !this.asker || !(cap >= 0))
      return term.high <= cap ? Math.ceil(term.high) : undefined;
    if (!this.bounds.has(of)) {
      const exceeds = (bound: number): Term =>
        and(not(and(...items.map(({ path }) => not(path.term)))), lt(constant(bound), term));
      this.asker.settle([exceeds(0)], 0);
      this.bounds.set(of, this.asker.least(exceeds, cap, 1));
    }
    return this.bounds.get(of);
  }

  /** Likely bounds on what one call, or one round, adds. */
  private ratesOf(loop: Loop, items: readonly Item[], depth: number): number[] {
    const inLoop = (inner: Loop): Item[] => items.filter(({ of }) => of.loops.includes(inner));
    this.bound(loop, offset(loop.counter, 1), items);
    const each = items.slice(0, 20).map((item) => this.bound(item, item.amount.real, [item]) ?? 0);
    const perRound = each.map((amount, i) =>
      items[i]!.of.loops.slice(depth + 1).reduce(
        (rate, inner) => rate * (this.bound(inner, offset(inner.counter, 1), inLoop(inner)) ?? 0),
        amount,
      ),
    );
    const sums = perRound.map((_, i) =>
      perRound
        .toSorted((a, b) => b - a)
        .slice(0, i + 1)
        .reduce((a, b) => a + b),
    );
    const innerLoops = [...new Set(items.flatMap(({ of }) => of.loops.slice(depth + 1)))];
    const caps = innerLoops
      .flatMap((inner) => inner.quantities.flatMap((q) => limitsOf(inner, q)))
      .filter((limit) => limit.op === "const");
    const most = Math.max(...each);
    const rates = [1, most, ...sums.slice(0, 3), sums.at(-1)!, ...caps.map((limit) => limit.low * most)];
    return [...new Set(rates)].filter((rate) => Number.isSafeInteger(rate) && rate > 0).slice(0, MAX_RATES);
  }

  private statementsAbout(loop: Loop, total: Record<Moment, Num>, rates: readonly number[]): Statement[] {
    const { limit, kind } = this.claim;
    const holds =
      (test: (at: Moment, rounds: Term) => Term): Statement =>
      (at, rounds) =>
        and(valid(total[at]), test(at, rounds));
    const grown = (at: Moment): Term => change(total, at);
    const own: Statement[] = [
      holds(() => TRUE),
      holds((at) => le(ZERO, total[at].real)),
      holds((at) => le(ZERO, grown(at))),
      (at) => numbers.isInteger(total[at]),
      ...(kind === "atMost"
        ? [(at: Moment) => numbers.atMost(total[at], numeral(limit)), holds((at) => le(grown(at), ZERO))]
        : []),
      ...rates.map((rate) =>
        kind === "atMost"
          ? growsAtMost(total, rate)
          : holds((at, rounds) => le(multiply(constant(rate), rounds), grown(at))),
      ),
    ];
    // Rounding can only take a total up to the next whole number, so a bound in whole steps is stated from there.
    const byAtMost = (at: Moment, bound: Term): Term =>
      kind === "atMost" ? le(total[at].real, add(ceil(total.entry.real), bound)) : le(bound, grown(at));
    const related = this.quantitiesOf(loop).flatMap((q): Statement[] => {
      const scaled = rates
        .flatMap((rate) => [rate, -rate])
        .map((rate) => holds((at) => and(valid(q[at]), byAtMost(at, multiply(constant(rate), change(q, at))))));
      const limits = kind === "atMost" ? limitsOf(loop, q).filter((bound) => bound.op !== "const") : [];
      const capped = limits.flatMap((bound) =>
        rates.slice(0, 2).map((rate) => holds((at) => byAtMost(at, multiply(constant(rate), max(ZERO, bound))))),
      );
      const alike = [(at: Moment) => numbers.same(total[at], q[at]), (at: Moment) => numbers.atMost(total[at], q[at])];
      const scaledOutright = rates
        .slice(1, 3)
        .map((rate) => holds((at) => le(total[at].real, multiply(constant(rate), q[at].real))));
      const spentOf = holds((at) =>
        and(valid(q[at]), le(total[at].real, add(constant(Math.floor(limit)), negate(q[at].real)))),
      );
      const thresholds =
        kind === "atMost"
          ? limitsOf(loop, q).filter((bound) => bound.op === "const" && bound.low > 0 && bound.low < limit)
          : [];
      const below = thresholds.map((bound) => holds((at) => le(total[at].real, bound)));
      const across = this.pauses
        ? relationsUnder(limit).map((relation) => (at: Moment) => relation(total[at], q[at]))
        : [];
      if (this.pauses) return across;
      return [
        ...below,
        ...alike,
        ...scaled,
        ...capped,
        ...scaledOutright,
        ...(Number.isFinite(limit) ? [spentOf] : []),
      ];
    });
    return [...own, ...related];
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

/** The keys to follow: each one, if all are known, and otherwise an arbitrary one. */
function groupsOf(items: readonly Item[]): { key: Term; name: Term }[] {
  const keys = [...new Set(items.map(({ group }) => group!))];
  const name = fresh("group", "String", []);
  const textual = keys.every((each) => each.value === "string");
  if (keys.every((each) => each.op === "key" && each.args.every(({ op }) => op === "const")))
    return keys.map((each) => ({ key: each, name }));
  return [{ key: textual ? key("string", [name]) : fresh("group", "Int", []), name }];
}

/** Whether the limit is kept by a variable that overlapping tasks share. */
function holdsAcrossPauses(reader: Reader, claim: TotalClaim, items: readonly Item[], asker: Asker): boolean {
  const late = items.filter(({ of }) => mayBeLate(of));
  const all = stepsOfKind(reader.run.steps, "pause");
  // Until there is something to share, and a task that could be running, nothing can happen during a pause.
  const first = all.find(({ step }) => step.shared.length > 0);
  const precedes = ({ order, loops }: (typeof all)[number]): boolean =>
    items.every(({ of }) => order < of.order && !loops.some((loop) => of.loops.includes(loop)));
  const pauses = all.filter((each) => each.order >= (first?.order ?? 0) || !precedes(each));
  if (!first || late.length === 0 || claim.key || claim.kind !== "atMost" || !Number.isFinite(claim.limit))
    return false;
  if ([...pauses, ...items.map(({ of }) => of)].some(({ loops }) => loops.some((loop) => loop.recursive))) return false;
  const paused = pauses.map(({ step, loops, order }): Item => ({
    of: { ...items[0]!.of, point: step, loops, order },
    path: step.path,
    amount: numeral(0),
    pause: step,
  }));
  const merged = [...items, ...paused].sort((a, b) => a.of.order - b.of.order);
  const tally = new Tally(reader, claim, merged, undefined, undefined);
  tally.through(merged, 0, numeral(0));
  guessAcross(tally.crossings, claim.limit);
  return tally.violations.every(({ formula }) => asker.thoroughly(formula, 1).is === "unsat");
}

export function totalViolations(reader: Reader, claim: TotalClaim, asker: Asker | undefined): Violation[] {
  const broken: Violation[] = [];
  const items = itemsOf(reader, claim, broken);
  const { returns } = reader.run;
  if (asker && holdsAcrossPauses(reader, claim, items, asker)) return broken;
  return (claim.key ? groupsOf(items) : [undefined]).reduce((found, group) => {
    const own =
      group?.key.args.every(({ op }) => op === "const") && group.key.op === "key"
        ? items.filter((item) => item.group === group.key)
        : items;
    const tally = new Tally(reader, claim, own, group, asker);
    const total = tally.through(own, 0, numeral(0));
    if (claim.kind === "atMost") return [...found, ...tally.violations];
    // Rounding amounts up says nothing of how low a sum may be.
    const bounded = !claim.select || !items.some(({ of }) => mayBeLate(of));
    const enough = bounded ? numbers.atMost(numeral(claim.limit), total) : FALSE;
    const note = (): string => `${claim.select ? "total" : "count"} ${knownNumber(total)}`;
    return [...found, { formula: and(returns.reached, not(enough)), ending: "returns" as const, note }];
  }, broken);
}
