// What the kernel is told of one entry: what must be impossible, and the numbers that induction can be about.
// All of it is plain data, made by claims/ from the trace.
import type { Carried, Loop, Pause } from "../evaluate/trace.js";
import type { Num } from "../evaluate/values/types.js";
import type { Term } from "../smt/term.js";

/** A formula that must be impossible; or several demands, of which all or one must be met. */
export type Demand = Term | { readonly all: readonly Demand[] } | { readonly any: readonly Demand[] };

/** A claim's running total on either side of a point where other tasks may run. */
export interface Crossing {
  readonly pause: Pause;
  readonly loops: readonly Loop[];
  readonly before: Num;
  readonly after: Num;
}

export interface Demands {
  /** That the trace leaves out no run: no obstacle is reached, and no call outlives the run. */
  readonly completeness: Demand;
  /** By the id of the obligation. */
  readonly obligations: ReadonlyMap<string, Demand>;
  /** Each loop, with the numbers that it carries: the program's own, and the claims' totals. */
  readonly loops: ReadonlyMap<Loop, readonly Carried[]>;
  /** What calls add to those totals. Each is a double, as the theorems about rounding need. */
  readonly amounts: ReadonlySet<Term>;
  /** For each total that overlapping tasks add to, every pause. */
  readonly sharedTotals: readonly (readonly Crossing[])[];
  /** The terms that their limits are made of, which are fixed before the run begins. */
  readonly limits: ReadonlySet<Term>;
}
