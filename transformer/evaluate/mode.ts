// Which runs an evaluation covers: all of them, the short ones, or just one.
import type { Expr } from "../ir/nodes.js";
import type { Term } from "../smt/term.js";
import type { Machine } from "./machine.js";
import type { Closure, List, Shape, Value } from "./values/types.js";

/** An effect and its arguments. With none, it is a variable of the environment. */
export interface Called {
  readonly name: string;
  readonly args?: readonly Value[];
}

export interface Scripted {
  readonly outcome: "returns" | "throws" | "rejects";
  readonly result: Value;
  /** In milliseconds, for a run on the event loop. */
  readonly latency?: number;
}

/** The inputs of one run. Each makes its values on the machine that it is given. */
export interface Script {
  call(m: Machine, site: string, shape: Shape, called: Called): Scripted;
  /** Where not all of its shape will do, `examples` are the numbers that may be guessed. */
  choice(m: Machine, site: string, shape: Shape, examples?: readonly number[]): Value;
  /** Is shown the value of each expression. */
  watch?(m: Machine, expr: Expr, value: Value): void;
  /** Is shown what leaves the run other than by an effect. `by` is a function of `console`, or "return". */
  onOutput?(m: Machine, by: string, values: readonly Value[]): void;
}

/** What the evaluator asks of the event loop, in schedule/. */
export interface Schedule {
  /** Calls an asynchronous function, and gives its promise. */
  start(closure: Closure, self: Value, args: List): Value;
  /** The time of a new turn, so many milliseconds from now. */
  reserve(ms: number): Term;
  pending(): Value;
  settle(promise: Value, settlement: { fulfils: boolean; value: Value }): void;
}

/** Without `rounds`, every run is covered. With it, only runs whose loops are that short; with `script`, just one. */
export interface Mode {
  readonly rounds?: number;
  readonly script?: Script;
  /** That run's tasks take turns on the event loop, and are not evaluated eagerly. */
  readonly isScheduled?: boolean;
  /** About how far that run is followed. */
  readonly steps?: number;
  /** Goes on past whatever it refuses, to find what else it would. No ground for a proof. */
  readonly pastObstacles?: boolean;
}
