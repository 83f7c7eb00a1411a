// The values that a selection of calls ranges over, and how to speak of some or all of them and of their order.
//
// An occurrence inside loops stands for one value in each round, so "some" gives the counters new names, and
// "every" binds them. Sound because the order of evaluation is only taken for the real order where nothing is deferred.
import type { Call, Ending, Loop, Point } from "../evaluate/trace.js";
import { at, knownItems, MAX_LENGTH } from "../evaluate/values/lists.js";
import type { List, Value } from "../evaluate/values/types.js";
import { fillHole, UNDEFINED } from "../evaluate/values/value.js";
import type { Step } from "../flow/cells.js";
import { le, lt, offset } from "../smt/arithmetic.js";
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
  /** Its place among the sources of the selection. */
  readonly source?: number;
  /** That the running totals among its values are those that are followed. */
  readonly focus?: Term;
}

/** A way to break a claim. */
export interface Violation {
  readonly formula: Term;
  readonly call?: Call;
  readonly ending?: "returns" | "throws";
  /** For the report of a run in which everything is known. */
  note?(): string | undefined;
  /** For a claim about where information goes: the way that it may take. */
  readonly leak?: readonly Step[];
  /** A hint to search: it is about one value, and what becomes of it. */
  readonly followsItem?: boolean;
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

/**
 * That `test` holds of no occurrence in the list. `near` are the instances whose rounds are most likely to matter, and
 * with `orJustBefore` so are the rounds before those.
 */
export function noneOf(
  list: readonly Occurrence[],
  near: readonly Instance[],
  test: (each: Instance) => Term,
  orJustBefore = false,
): Term {
  return all(
    list.map((of) => {
      const each = another(of);
      return of.loops.reduceRight(
        (body, loop, i) => {
          const nearby = near.flatMap((other) => (other.of.loops[i] === loop ? [other.counters[i]!] : []));
          const last = each.rename(loop.last);
          const before = orJustBefore ? [...nearby, last].map((round) => offset(round, -1)) : [];
          return forall(each.counters[i]!, body, loop.counter, [...nearby, ZERO, last, ...before]);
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

/**
 * That it is reached, for a violation that is about it alone. Keyed totals are followed for one arbitrary key, which
 * may as well be its own.
 */
export const atFault = (each: Occurrence): Term => and(reached(each), each.focus ?? TRUE);

/** That `a` may have started before `b`. */
export function mayStartBefore(a: Instance, b: Occurrence): Term {
  const own = itself({ ...b, order: Math.floor(b.order) });
  const overtakes = mayBeLate(b)
    ? and(evaluatedBefore(own, a, true), not(lt(b.call.time, a.rename(a.of.call.time))))
    : FALSE;
  return or(evaluatedBefore(a, own, true), overtakes);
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
