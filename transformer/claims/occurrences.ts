// The values that a selection of calls ranges over, and how to speak of some or all of them and of their order.
//
// An occurrence inside loops stands for one value in each round, so "some" gives the counters new names, and
// "every" binds them. Sound because the order of evaluation is only taken for the real order where nothing is deferred.
import { selects } from "../../runtime/adopted/paths.js";
import { load, resolve } from "../evaluate/data/memory.js";
import type { Selection, Stage } from "../evaluate/effects/claims.js";
import { type Evaluated, evaluateAt } from "../evaluate/effects/predicates.js";
import type { Machine } from "../evaluate/machine.js";
import {
  type Call,
  type Effect,
  type Ending,
  type Gap,
  type Located,
  type Loop,
  type Point,
  returned,
  stepsOfKind,
  type Trace,
} from "../evaluate/trace.js";
import { at, knownItems, listOf, MAX_LENGTH } from "../evaluate/values/lists.js";
import type { List, Value } from "../evaluate/values/types.js";
import { fillHole, UNDEFINED } from "../evaluate/values/value.js";
import { le, lt } from "../smt/arithmetic.js";
import { all, and, eq, forall, not, or } from "../smt/logic.js";
import { type Substitution, substitution } from "../smt/substitute.js";
import { constant, FALSE, type Term, TRUE, variable, ZERO } from "../smt/term.js";

export interface Occurrence {
  readonly call: Call;
  /** Where its values can be read. The path is that on which it is selected. */
  readonly point: Point;
  readonly values: readonly Value[];
  readonly loops: readonly Loop[];
  /** Its place in the order of evaluation. */
  readonly order: number;
}

/** A way to break a claim. */
export interface Violation {
  readonly formula: Term;
  readonly call?: Call;
  readonly ending?: "returns" | "throws";
  /** For the report of a run in which everything is known. */
  note?(): string | undefined;
  /** What to say if it is neither ruled out nor shown. */
  readonly advice?: string;
}

/** An occurrence in rounds of its own. */
export interface Instance {
  readonly of: Occurrence;
  readonly rename: Substitution;
  readonly counters: readonly Term[];
  readonly reached: Term;
}

export const itself = (of: Occurrence): Instance => ({
  of,
  rename: (term) => term,
  counters: of.loops.map(({ counter }) => counter),
  reached: of.point.path.term,
});

/** Some occurrence of `of`, in any rounds. */
export function another(of: Occurrence): Instance {
  const own = of.loops.map(({ counter }) => counter);
  const counters = own.map((counter) => variable("other", "Int", counter.low, counter.high));
  const rename = substitution(own, counters);
  return { of, rename, counters, reached: rename(of.point.path.term) };
}

/** That `test` holds of no occurrence in the list. `near` are the instances whose rounds are most likely to matter. */
export function noneOf(list: readonly Occurrence[], near: readonly Instance[], test: (each: Instance) => Term): Term {
  return all(
    list.map((of) => {
      const each = another(of);
      return of.loops.reduceRight(
        (body, loop, i) => {
          const nearby = near.flatMap((other) => (other.of.loops[i] === loop ? [other.counters[i]!] : []));
          return forall(each.counters[i]!, body, loop.counter, [...nearby, ZERO, each.rename(loop.last)]);
        },
        not(and(each.reached, test(each))),
      );
    }),
  );
}

/** That `a` is evaluated before `b`. Two calls of a recursive function come in no known order, which `unknown` says. */
export function evaluatedBefore(a: Instance, b: Instance, unknown: boolean): Term {
  const shared = a.of.loops.filter((loop, i) => b.of.loops[i] === loop);
  return shared.reduceRight(
    (later, loop, i) => {
      const [x, y] = [a.counters[i]!, b.counters[i]!];
      return or(loop.recursive ? and(constant(unknown), not(eq(x, y))) : lt(x, y), and(eq(x, y), later));
    },
    constant(a.of.order < b.of.order),
  );
}

/** Whether it may start after something that is evaluated later. */
export const mayBeLate = ({ call, loops }: Occurrence): boolean =>
  call.deferredIn !== undefined || loops.some((loop) => loop.recursive);

/** Enough for `a` to have settled by the time that `b` starts. */
export const settledBefore = (a: Instance, b: Instance): Term =>
  a.of.call.blocks ? evaluatedBefore(a, b, false) : le(a.rename(a.of.call.settled), b.rename(b.of.call.time));

/** Enough for it to have settled by the time that the entry ends. */
export const settledBy = ({ of, rename }: Instance, ending: Ending): Term =>
  of.call.blocks ? TRUE : le(rename(of.call.settled), ending.time);

export const reached = ({ point }: Occurrence): Term => point.path.term;

/** Enough for it to have returned by the time that the entry does. */
export const completed = ({ trace }: Reader, each: Instance): Term =>
  and(each.rename(returned(each.of.call)), settledBy(each, trace.returns));

/** Where `test` does not hold of a call. */
export const failing = (reader: Reader, list: readonly Occurrence[], test: Value): Violation[] =>
  list.map((each) => ({ formula: and(reached(each), not(reader.apply(test, each).holds)), call: each.call }));

export const onReturning = ({ trace }: Reader, unmet: Term, note: () => string): Violation => ({
  formula: and(trace.returns.reached, unmet),
  ending: "returns",
  note,
});

/** Reads claims against one trace. `m` evaluates their predicates. */
export class Reader {
  /** What the layers' predicates do that the prover cannot follow. */
  readonly gaps: Gap[] = [];
  readonly calls: readonly Located<Call>[];
  /** The same, each with its arguments. */
  readonly occurrences: readonly Occurrence[];
  private readonly selections = new Map<Selection, { occurrences: Occurrence[]; broken: Violation[] }>();

  constructor(
    readonly m: Machine,
    readonly trace: Trace,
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
    return this.m.aside(point, "from a layer's predicate", read).result;
  }

  /** `broken` has a violation wherever a stage of the selection throws. */
  select(selection: Selection): { occurrences: Occurrence[]; broken: Violation[] } {
    if (!this.selections.has(selection)) {
      const broken: Violation[] = [];
      const occurrences = selection
        .flatMap(({ effect, stages }) =>
          stages.reduce(
            (list, stage) => list.flatMap((each) => this.through(stage, each, broken)),
            this.callsOf(effect),
          ),
        )
        .filter(({ point }) => point.path.term !== FALSE)
        .sort((a, b) => a.order - b.order);
      // Values of one call are ordered among themselves.
      const ordered = occurrences.map((each, i) => ({ ...each, order: each.order + i / (occurrences.length + 1) }));
      this.selections.set(selection, { occurrences: ordered, broken });
    }
    return this.selections.get(selection)!;
  }

  private through({ op, fn }: Stage, each: Occurrence, broken: Violation[]): Occurrence[] {
    const { end, value, returns, holds } = this.apply(fn, each);
    const breaks = (formula: Term): void =>
      void broken.push({ formula, call: each.call, note: () => `the claim's \`${op}\` throws` });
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

/** One occurrence for each element. A list of unknown length is one more loop. */
export function elementsOf(each: Occurrence, list: List): Occurrence[] {
  const { point } = each;
  const items = knownItems(list);
  if (items) return items.map((item) => ({ ...each, values: [fillHole(item, UNDEFINED)] }));
  const counter = variable("element", "Int", 0, MAX_LENGTH);
  const head = point.path.assume(le(counter, list.length));
  const back = head.assume(lt(counter, list.length));
  const loop: Loop = {
    kind: "loop",
    ...point,
    counter,
    last: list.length,
    head,
    back,
    body: [],
    quantities: [],
    recursive: false,
  };
  const inside = { ...point, path: back, scope: [...point.scope, counter] };
  return [{ ...each, point: inside, values: [fillHole(at(list, counter), UNDEFINED)], loops: [...each.loops, loop] }];
}
