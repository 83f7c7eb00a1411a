// How much of a measure is owed to the other tasks. The rest is the running task's own share: all that it has added,
// less all that it has taken. A task takes over the share of the code that starts it, which goes on with none.
//
// Sound because this only defines it. It changes nowhere but at a pause, by what the measure changes there.
import type { Carried, Loop } from "../evaluate/trace.js";
import type { Num } from "../evaluate/values/types.js";
import { subtract } from "../smt/arithmetic.js";
import { ite } from "../smt/logic.js";
import { substitute } from "../smt/substitute.js";
import { FALSE, fresh, type Term, ZERO } from "../smt/term.js";
import type { Crossing } from "./demands.js";

export type Side = "before" | "after";

export interface Others {
  readonly at: ReadonlyMap<Crossing, Record<Side, Term>>;
  /** As each loop that has a pause carries it. */
  readonly carried: ReadonlyMap<Loop, Carried>;
}

const exact = (real: Term): Num => ({ nan: FALSE, real });

export function othersOf(crossings: readonly Crossing[], measure: (crossing: Crossing, side: Side) => Term): Others {
  const [at, carried] = [new Map<Crossing, Record<Side, Term>>(), new Map<Loop, Carried>()];
  const past = (crossing: Crossing, before: Term): Term => {
    const share = crossing.pause.resumes === "itself" ? subtract(measure(crossing, "before"), before) : ZERO;
    const after = subtract(measure(crossing, "after"), share);
    at.set(crossing, { before, after });
    return ite(crossing.pause.path.term, after, before);
  };
  const around = (loop: Loop, inside: readonly Crossing[], entry: Term): Term => {
    const head = fresh("others", "Real", [...loop.scope, loop.counter]);
    const back = through(inside, inside[0]!.loops.indexOf(loop) + 1, head);
    carried.set(loop, { name: "the other tasks' share", entry: exact(entry), head: exact(head), back: exact(back) });
    return ite(loop.path.term, substitute(back, loop.counter, loop.last), entry);
  };
  const through = (within: readonly Crossing[], depth: number, start: Term): Term =>
    within.reduce((others, crossing) => {
      const loop = crossing.loops[depth];
      if (!loop) return past(crossing, others);
      if (carried.has(loop)) return others;
      const inside = within.filter(({ loops }) => loops[depth] === loop);
      return around(loop, inside, others);
    }, start);
  through(crossings, 0, ZERO);
  return { at, carried };
}
