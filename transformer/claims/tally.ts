// `count` and `sum`: the claim's running total, followed through the calls and the loops around them.
//
// Sound because the total is computed as the monitor computes it, in the order of evaluation. Where that may not be
// the order of the calls, each amount is rounded up to a whole number that is not negative, whose sum bounds every
// order. At the start of a round the total is an unknown, of which only inductive guesses are believed.
import type { Path } from "../evaluate/control/path.js";
import { keyTerm } from "../evaluate/data/memory.js";
import { expand } from "../evaluate/data/unknown.js";
import { isKind } from "../evaluate/language/convert.js";
import { type Loop, type Pause, stepsOfKind } from "../evaluate/trace.js";
import { returned } from "../evaluate/trace.js";
import * as numbers from "../evaluate/values/numbers.js";
import type { Num } from "../evaluate/values/types.js";
import { chooseNumber, knownNumber, numeral } from "../evaluate/values/value.js";
import { add, ceil, EXACT, lt, max } from "../smt/arithmetic.js";
import { and, eq, implies, key, not, or } from "../smt/logic.js";
import { substitute, substitution } from "../smt/substitute.js";
import { define, FALSE, fresh, subterms, type Term, TRUE, ZERO } from "../smt/term.js";
import type { Asker } from "../search/search.js";
import { guess, type Moment, valid } from "../search/invariants/loops.js";
import { itself, mayBeLate, type Reader, settledBy, type Violation } from "./occurrences.js";
import { type Crossing, guessAcross, isNumber } from "../search/invariants/pauses.js";
import { matchPlans } from "../search/invariants/plans.js";
import { matchEarlierSums } from "../search/invariants/prefix-sums.js";
import { type Group, type Item, type TotalClaim, TotalGuesses } from "../search/invariants/totals.js";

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
    const counts = claim.kind === "atMost" ? TRUE : and(returned(of.call), or(settledBy(itself(of), returns), mayHave));
    return { of, path: of.point.path.assume(counts), amount, group };
  });
}

class Tally {
  readonly violations: Violation[] = [];
  readonly crossings: Crossing[] = [];
  private readonly pauses: boolean;
  /** The total is a sum of whole numbers that no order of the calls can exceed. */
  private readonly exact: boolean;
  private readonly guesses: TotalGuesses;

  /** `group` is the one key whose total is followed. `asker` is given if bounds are worth searching for. */
  constructor(
    private readonly reader: Reader,
    private readonly claim: TotalClaim,
    private readonly items: readonly Item[],
    private readonly group: Group | undefined,
    private readonly asker: Asker | undefined,
  ) {
    this.pauses = items.some(({ pause }) => pause);
    const several = items.length > 1 || items.some(({ of }) => of.loops.length > 0);
    this.exact = !claim.select || (several && !this.pauses && items.some(({ of }) => mayBeLate(of)));
    this.guesses = new TotalGuesses(claim, group, asker);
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
    const within = numbers.atMost(total, numeral(this.exact && select ? Math.min(limit, EXACT) : limit));
    const note = (): string => `${select ? "total" : "count"} ${knownNumber(total)}`;
    this.violations.push({
      formula: and(path.term, not(within)),
      call: item.of.call,
      note,
      hints: this.guesses.extremes(item),
    });
  }

  private around(loop: Loop, items: readonly Item[], depth: number, entry: Num): Num {
    const scope = [...loop.scope, loop.counter];
    const whole =
      this.exact ||
      (!this.pauses && entry.real.sort === "Int" && this.items.every(({ amount }) => amount.real.sort === "Int"));
    const owner = fresh("total", whole ? "Int" : "Real", scope, this.exact ? { low: 0 } : { role: "double" });
    const head = { nan: this.claim.select ? fresh("total is NaN", "Bool", scope) : FALSE, real: owner };
    const rates = loop.recursive || this.pauses ? [] : this.guesses.ratesOf(loop, items, depth);
    const total = { entry, head, back: this.through(items, depth + 1, head) };
    if (loop.recursive)
      return { nan: fresh("total is NaN", "Bool", loop.scope), real: fresh("total", owner.sort, loop.scope) };
    const sole = items.length === 1 && items[0]!.of.loops.length === depth + 1 ? items[0] : undefined;
    const statements = [
      ...this.guesses.statementsAbout(loop, total, rates, this.pauses),
      ...this.guesses.equalShares(loop, total, items),
      ...(this.asker && this.claim.select && sole ? matchPlans(this.reader.run.m, loop, total, sole.amount.real) : []),
      ...matchEarlierSums(this.reader.run.m, loop, total, this.asker),
    ];
    if (this.group) define(owner, firstChange(loop, total), { depth: 1, looksBack: loop.counter });
    const owners = head.nan === FALSE ? [owner] : [owner, head.nan];
    for (const statement of statements) guess(loop, owners, statement, { group: total });
    const inLastRound = substitution([loop.counter], [loop.last]);
    return { nan: inLastRound(total.back.nan), real: inLastRound(total.back.real) };
  }
}

/** Either the total is as the loop found it, or some earlier round was the first to change it. */
function firstChange({ scope, counter, head, back }: Loop, total: Record<Moment, Num>): Term {
  const round = fresh("round", "Int", [...scope, counter], { low: 0, high: counter.high, roundOf: counter });
  const untouched = (at: Moment): Term => numbers.same(total.entry, total[at]);
  const changes = substitute(and(back.term, untouched("head"), not(untouched("back"))), counter, round);
  return implies(head.term, or(untouched("head"), and(lt(round, counter), changes)));
}

/** The keys to follow: each one, if all are known, and otherwise an arbitrary one. */
function groupsOf(items: readonly Item[]): Group[] {
  const keys = [...new Set(items.map(({ group }) => group!))];
  const name = fresh("group", "String", []);
  const parts = subterms(keys);
  const textual = keys.every((each) => each.value === "string");
  if (keys.every((each) => each.op === "key" && each.args.every(({ op }) => op === "const")))
    return keys.map((each) => ({ key: each, name, parts }));
  return [{ key: textual ? key("string", [name]) : fresh("group", "Int", []), name, parts }];
}

/** Whether the limit is kept by a variable that overlapping tasks share. */
function holdsAcrossPauses(reader: Reader, claim: TotalClaim, items: readonly Item[], asker: Asker): boolean {
  const late = items.filter(({ of }) => mayBeLate(of));
  const all = stepsOfKind(reader.run.steps, "pause");
  // Until there is something to share, and a task that could be running, nothing can happen during a pause.
  const first = all.find(({ step }) => step.shared.some(isNumber));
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
