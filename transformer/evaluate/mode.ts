// Which runs an evaluation covers: all of them, the short ones, or just one.
import type { Machine } from "./machine.js";
import type { Shape, Value } from "./values/types.js";

/** The inputs of one run. Each makes its values on the machine that it is given. */
export interface Script {
  call(m: Machine, site: string, shape: Shape): { outcome: "returns" | "throws" | "rejects"; result: Value };
  choice(m: Machine, site: string, shape: Shape): Value;
}

/** Without `rounds`, every run is covered. With it, only runs whose loops are that short; with `script`, just one. */
export interface Mode {
  readonly rounds?: number;
  readonly script?: Script;
  /** Goes on past whatever it refuses, to find what else it would. No ground for a proof. */
  readonly pastObstacles?: boolean;
}
