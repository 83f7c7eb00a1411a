// A claim's running total, followed through the calls and the loops around them.
//
// Sound because the total is computed as the monitor computes it, in the order of evaluation. Where that may not be
// the order of the calls, each amount is rounded up to a whole number that is not negative, whose sum bounds every
// order. At the start of a round, and after a pause, the total is an unknown: only a lemma can say more of it.
import type { Path } from "../evaluate/control/path.js";
import type { Carried, Loop, Pause, Trace } from "../evaluate/trace.js";
import * as numbers from "../evaluate/values/numbers.js";
import type { Num } from "../evaluate/values/types.js";
import { chooseNumber, knownNumber, numeral } from "../evaluate/values/value.js";
import type { Crossing } from "../kernel/demands.js";
import { add, ceil, EXACT, lt, max } from "../smt/arithmetic.js";
import { and, eq, implies, key, not, or } from "../smt/logic.js";
import { substitute, substitution } from "../smt/substitute.js";
import { define, FALSE, fresh, subterms, type Term, ZERO } from "../smt/term.js";
import { mayBeLate, type Occurrence, type Violation } from "./occurrences.js";

export interface Bound {
  /** A `running` total is only followed. */
  readonly kind: "atMost" | "atLeast" | "running";
  readonly limit: Num;
  /** Otherwise it is a count. */
  readonly isSum: boolean;
}

/** What one occurrence adds, and on which path. */
export interface Addend {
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

/** The total as one loop carries it, and what is added inside that loop. */
export interface LoopTotal extends Carried {
  readonly loop: Loop;
  readonly addends: readonly Addend[];
}

export class Tally {
  readonly violations: (Violation & { readonly addend?: Addend })[] = [];
  /** Inner loops first. */
  readonly totals: LoopTotal[] = [];
  readonly crossings: Crossing[] = [];
  /** The total just after each call, and when the run has made them all. */
  readonly after = new Map<Addend, Num>();
  readonly final: Num;
  /** Some call may start after one that is evaluated later. */
  readonly isLate: boolean;
  private readonly hasPauses: boolean;
  /** The total is a sum of whole numbers that no order of the calls can exceed. */
  readonly isWhole: boolean;

  constructor(
    readonly trace: Trace,
    readonly bound: Bound,
    readonly addends: readonly Addend[],
    readonly group?: Group,
  ) {
    const isLate = (this.isLate = addends.some(({ of }) => mayBeLate(of)));
    const several = addends.length > 1 || addends.some(({ of }) => of.loops.length > 0);
    this.hasPauses = addends.some(({ pause }) => pause);
    this.isWhole = !bound.isSum || (several && isLate && !this.hasPauses);
    const total = (this.final = this.through(addends, 0, numeral(0)));
    if (bound.kind !== "atLeast") return;
    // Rounding amounts up says nothing of how low a sum may be.
    const enough = bound.isSum && isLate ? FALSE : numbers.atMost(bound.limit, total);
    this.violations.push({
      formula: and(trace.returns.reached, not(enough)),
      ending: "returns",
      note: this.noteOf(total),
    });
  }

  private noteOf(total: Num): () => string {
    return () => `${this.bound.isSum ? "total" : "count"} ${knownNumber(total)}`;
  }

  private plus(total: Num, amount: Num): Num {
    if (!this.isWhole) return numbers.add(() => FALSE, total, amount);
    return { nan: or(total.nan, amount.nan), real: add(total.real, max(ZERO, ceil(amount.real))) };
  }

  /** The total after `addends`, which are all inside the same `depth` loops. */
  private through(addends: readonly Addend[], depth: number, start: Num): Num {
    let total = start;
    let latest: { path: Path; total: Num } | undefined;
    for (let i = 0; i < addends.length;) {
      const addend = addends[i]!;
      const loop = addend.of.loops[depth];
      const path = loop?.path ?? (addend.group ? addend.path.assume(eq(addend.group, this.group!.key)) : addend.path);
      const before = latest && path.descendsFrom(latest.path) ? latest.total : total;
      const inside = loop ? addends.filter(({ of }) => of.loops[depth] === loop) : [addend];
      const after = loop ? this.around(loop, inside, depth, before) : this.past(addend, path, before);
      i += inside.length;
      if (path.term === FALSE) continue;
      total = chooseNumber(path.term, after, total);
      latest = { path, total: after };
    }
    return total;
  }

  private past(addend: Addend, path: Path, before: Num): Num {
    const { kind, limit, isSum } = this.bound;
    const { pause } = addend;
    if (pause) {
      const after = { nan: FALSE, real: fresh("total", isSum ? "Real" : "Int", pause.scope) };
      this.crossings.push({ pause, loops: addend.of.loops, before, after });
      return after;
    }
    const after = this.plus(before, addend.amount);
    this.after.set(addend, after);
    if (kind !== "atMost") return after;
    const within = numbers.atMost(
      after,
      this.isWhole && isSum ? numbers.min(() => FALSE, limit, numeral(EXACT)) : limit,
    );
    const formula = and(path.term, not(within));
    this.violations.push({ formula, call: addend.of.call, note: this.noteOf(after), addend });
    return after;
  }

  private around(loop: Loop, addends: readonly Addend[], depth: number, entry: Num): Num {
    const scope = [...loop.scope, loop.counter];
    const addsIntegers = entry.real.sort === "Int" && this.addends.every(({ amount }) => amount.real.sort === "Int");
    const sort = this.isWhole || (addsIntegers && !this.hasPauses) ? "Int" : "Real";
    const real = fresh("total", sort, scope, this.isWhole ? { low: 0 } : { role: "double" });
    const head = { nan: this.bound.isSum ? fresh("total is NaN", "Bool", scope) : FALSE, real };
    const back = this.through(addends, depth + 1, head);
    if (loop.recursive)
      return { nan: fresh("total is NaN", "Bool", loop.scope), real: fresh("total", sort, loop.scope) };
    const effects = [...new Set(this.addends.map(({ of }) => of.call.effect.name))].join(" and ");
    const name = this.bound.isSum ? `the total sent to ${effects}` : `the count of calls of ${effects}`;
    const total = { name, entry, head, back, loop, addends };
    this.totals.push(total);
    if (this.group) define(real, firstChange(total), { depth: 1, looksBack: loop.counter });
    const inLastRound = substitution([loop.counter], [loop.last]);
    return { nan: inLastRound(back.nan), real: inLastRound(back.real) };
  }
}

export const isKnownKey = ({ op, args }: Term): boolean => op === "key" && args.every((arg) => arg.op === "const");

/** Amounts that have keys are followed for each key, if all are known or there is just one, or else for an arbitrary one. */
export function talliesOf(trace: Trace, bound: Bound, addends: readonly Addend[]): Tally[] {
  if (!addends[0]?.group) return [new Tally(trace, bound, addends)];
  const keys = [...new Set(addends.map(({ group }) => group!))];
  const [name, parts] = [fresh("group", "String", []), subterms(keys)];
  const ownOf = (each: Term): Addend[] => addends.filter(({ group }) => group === each);
  if (keys.every(isKnownKey) || (keys.length === 1 && keys[0]!.free.length === 0)) {
    const nameOf = (each: Term): Term => (each.value === "string" ? each.args[0]! : name);
    return keys.map((each) => new Tally(trace, bound, ownOf(each), { key: each, name: nameOf(each), parts }));
  }
  const isText = keys.every((each) => each.value === "string");
  return [
    new Tally(trace, bound, addends, { key: isText ? key("string", [name]) : fresh("group", "Int", []), name, parts }),
  ];
}

/** Either the total is as the loop found it, or some earlier round was the first to change it. */
function firstChange({ loop, entry, head, back }: LoopTotal): Term {
  const { scope, counter } = loop;
  const round = fresh("round", "Int", [...scope, counter], { low: 0, high: counter.high, roundOf: counter });
  const isUntouched = numbers.same(entry, head);
  const changes = substitute(and(loop.back.term, isUntouched, not(numbers.same(entry, back))), counter, round);
  return implies(loop.head.term, or(isUntouched, and(lt(round, counter), changes)));
}
