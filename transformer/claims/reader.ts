// Takes a trace's calls through the stages of a selection, and applies the layers' functions to them.
//
// Sound because each function is evaluated as the monitor would call it, and one that may throw gives a violation.
import { selects } from "../../runtime/adopted/paths.js";
import { keyTerm, load, resolve } from "../evaluate/data/memory.js";
import { expand } from "../evaluate/data/unknown.js";
import type { Selection, Source, Stage, Total } from "../evaluate/effects/claims.js";
import { type Evaluated, evaluateAt, IN_PREDICATE } from "../evaluate/effects/predicates.js";
import { isKind, isPrimitive } from "../evaluate/language/convert.js";
import type { Machine } from "../evaluate/machine.js";
import {
  type Call,
  type Effect,
  type Gap,
  type Located,
  type Loop,
  type Point,
  returned,
  stepsOfKind,
  type Trace,
} from "../evaluate/trace.js";
import { listOf } from "../evaluate/values/lists.js";
import type { Num, Value } from "../evaluate/values/types.js";
import { numeral, UNDEFINED, when } from "../evaluate/values/value.js";
import { memoised } from "../memoised.js";
import { and, not } from "../smt/logic.js";
import { FALSE, fresh, type Term, TRUE } from "../smt/term.js";
import { atFault, elementsOf, type Instance, type Occurrence, settledBy, type Violation } from "./occurrences.js";
import { runningTotals } from "./running.js";
import type { Addend, Tally } from "./tally.js";

/** Enough for it to have returned by the time that the entry does. */
export const completed = ({ trace }: Reader, each: Instance): Term =>
  and(each.rename(returned(each.of.call)), settledBy(each, trace.returns));

/** Where `test` does not hold of a call. */
export const failing = (reader: Reader, list: readonly Occurrence[], test: Value): Violation[] =>
  list.map((each) => ({ formula: and(atFault(each), not(reader.apply(test, each).holds)), call: each.call }));

export const onReturning = ({ trace }: Reader, unmet: Term, note: () => string): Violation => ({
  formula: and(trace.returns.reached, unmet),
  ending: "returns",
  note,
});

export const numberIn = (value: Value): Num =>
  expand(value)
    .map(({ alt }) => alt)
    .find((alt) => alt.kind === "number") ?? numeral(NaN);

const withResult = (each: Occurrence): Occurrence => ({
  ...each,
  point: { ...each.point, path: each.point.path.assume(each.call.succeeds) },
  values: [each.call.result, ...each.values],
});

const SHARED_ELEMENTS =
  "The prover cannot follow a claim whose `concat` takes one `running` over a `flatMap` twice. Call `running` anew for each part.";

interface Selected {
  readonly occurrences: readonly Occurrence[];
  readonly broken: readonly Violation[];
}

/** Reads claims against one trace. `m` evaluates their predicates. */
export class Reader {
  /** What the layers' predicates do that the prover cannot follow. */
  readonly gaps: Gap[] = [];
  readonly calls: readonly Located<Call>[];
  /** The same, each with its arguments. */
  readonly occurrences: readonly Occurrence[];
  /** Those of the running totals in the selections that have been read. */
  readonly tallies: Tally[] = [];

  constructor(
    readonly m: Machine,
    readonly trace: Trace,
    /** Its calls are only some of a run's. */
    readonly isSample = false,
  ) {
    this.calls = stepsOfKind(trace.steps, "call");
    this.occurrences = this.calls.map(({ step, loops, order }) => ({
      call: step,
      point: step,
      values: step.args,
      loops,
      order,
    }));
  }

  callsOf(...effects: readonly Effect[]): Occurrence[] {
    return this.occurrences.filter(({ call }) => effects.some((effect) => selects(effect, call.effect)));
  }

  evaluate(point: Point, body: () => Value): Evaluated {
    const evaluated = evaluateAt(this.m, point, body);
    this.gaps.push(...evaluated.gaps);
    return evaluated;
  }

  apply(fn: Value, { point, values }: Pick<Occurrence, "point" | "values">): Evaluated {
    return this.evaluate(point, () => this.m.call(fn, UNDEFINED, listOf(values)));
  }

  /** Reads something off the value that a predicate gave, in the heap that it left. */
  inspect<T>(point: Point, read: () => T): T {
    return this.m.aside(point, IN_PREDICATE, read).result;
  }

  /** `broken` has a violation wherever a stage of the selection throws. */
  readonly select = memoised((selection: Selection): Selected => {
    const broken: Violation[] = [];
    const occurrences = selection
      .flatMap((source, i) => this.from(source, broken).map((each) => ({ ...each, source: i })))
      .filter(({ point }) => point.path.term !== FALSE)
      .sort((a, b) => Math.floor(a.order) - Math.floor(b.order));
    this.refuseSharedElements(occurrences);
    // Values of one call are ordered among themselves.
    const place = ({ order }: Occurrence, i: number): number => Math.floor(order) + i / (occurrences.length + 1);
    return {
      occurrences: occurrences.map((each, i) => ({ ...each, order: place(each, i) })),
      broken: [...new Set(broken)],
    };
  });

  /** Two sources that go on from one total have the same loop over a call's elements, as if they took turns in it. */
  private refuseSharedElements(occurrences: readonly Occurrence[]): void {
    const sources = new Map<Loop, Occurrence["source"]>();
    for (const { call, point, loops, source } of occurrences) {
      for (const loop of loops.slice(call.scope.length)) {
        if ((sources.get(loop) ?? source) !== source)
          this.gaps.push({ ...point, kind: "gap", verdict: "unsupported", message: SHARED_ELEMENTS });
        sources.set(loop, source);
      }
    }
  }

  /** What each selected value adds to a total. `broken` gets a violation wherever that cannot be worked out. */
  addends({ of, select, key }: Total, broken: Violation[]): (Addend & { hasPlainKey: Term })[] {
    return this.select(of).occurrences.map((each) => {
      const unless = (holds: Term, note: string): unknown =>
        broken.push({ formula: and(atFault(each), not(holds)), call: each.call, note: () => note });
      let [amount, hasPlainKey, group]: [Num, Term, Term?] = [numeral(1), TRUE];
      if (select) {
        const { value, returns } = this.apply(select, each);
        unless(and(returns, isKind(value, "number")), "the amount is not a number");
        // Anything else has just been shown to break the claim.
        amount = numberIn(value);
      }
      if (key) {
        const { value, end, returns } = this.apply(key, each);
        unless(returns, "the claim's key throws");
        group = this.inspect(end, () => keyTerm(this.m, value));
        hasPlainKey = when(expand(value), isPrimitive);
      }
      // The monitor has to agree with a sum, and goes without the calls that it cannot see.
      const { path, scope } = each.point;
      const mayBeUnseen = select && each.call.effect.unmonitored && !this.m.mode.script;
      const counted = mayBeUnseen ? path.assume(fresh("seen", "Bool", scope)) : path;
      return { of: each, path: counted, amount, group, hasPlainKey };
    });
  }

  /** The values of a total's selection, each with the total so far before it. */
  private readonly withTotals = memoised((total: Total): Selected => {
    // A copy is selected anew, so that each total has loops of its own over a call's elements.
    const own = { ...total, of: [...total.of] };
    const broken = [...this.select(own.of).broken];
    const addends = this.addends(own, broken);
    // The monitor sees a copy of each call's arguments, so one object is not one key.
    for (const { of, hasPlainKey } of addends)
      broken.push({ formula: and(atFault(of), not(hasPlainKey)), call: of.call, note: () => "the key is an object" });
    const { occurrences, tallies } = runningTotals(this.isSample ? undefined : this.trace, addends);
    this.tallies.push(...tallies);
    return { occurrences, broken };
  });

  private from({ effect, ofResults, stages }: Source, broken: Violation[]): Occurrence[] {
    const upTo = (count: number): Occurrence[] => {
      const stage = stages[count - 1];
      if (!stage) return ofResults ? this.callsOf(effect).map(withResult) : this.callsOf(effect);
      if (stage.op !== "running") return upTo(count - 1).flatMap((each) => this.through(stage, each, broken));
      const selected = this.withTotals(stage.total);
      broken.push(...selected.broken);
      return selected.occurrences.filter(({ source }) => source === stage.source);
    };
    return upTo(stages.length);
  }

  private through({ op, fn }: Stage, each: Occurrence, broken: Violation[]): Occurrence[] {
    const { end, value, returns, holds } = this.apply(fn, each);
    const breaks = (formula: Term): void =>
      void broken.push({
        formula: and(formula, each.focus ?? TRUE),
        call: each.call,
        note: () => `the claim's \`${op}\` throws`,
      });
    breaks(and(each.point.path.term, not(returns)));
    if (op === "where") return [{ ...each, point: { ...each.point, path: each.point.path.assume(holds) } }];
    if (op === "map") return [{ ...each, point: end, values: [value] }];
    const { m } = this;
    return this.inspect(end, () => resolve(m, value)).flatMap(({ guard, alt }) => {
      const point = { ...end, path: end.path.assume(guard) };
      const loadable = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "list");
      const object = loadable ? this.inspect(point, () => load(m, alt)) : undefined;
      if (object?.kind === "list") return elementsOf({ ...each, point }, object.list);
      breaks(point.path.term);
      return [];
    });
  }
}
