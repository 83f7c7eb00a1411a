// A layer's predicates, evaluated like any other code, off to the side of the run.
import { and } from "../../smt/logic.js";
import { FALSE, type Term } from "../../smt/term.js";
import { isTruthy } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { type Gap, locate, type Point, stepsOfKind } from "../trace.js";
import type { Value } from "../values/types.js";

/** Why no effect may be called there. */
export const IN_PREDICATE = "from a layer's predicate";

export interface Evaluated {
  /** The point just after it, from which its value can be read. */
  readonly end: Point;
  readonly value: Value;
  /** Given that `point` is reached: that it does not throw; and that it also gives something truthy. */
  readonly returns: Term;
  readonly holds: Term;
  readonly gaps: Gap[];
}

export function evaluateAt(m: Machine, point: Point, body: () => Value): Evaluated {
  const { result, end, trace } = m.aside(point, IN_PREDICATE, () => {
    const value = body();
    return { value, truthy: m.alive ? isTruthy(m, value) : FALSE };
  });
  const returns = end.path.since(point.path);
  const gaps = stepsOfKind(locate(trace), "gap").map(({ step }) => step);
  return {
    end: { ...point, path: end.path, heap: end.heap },
    value: result.value,
    returns,
    holds: and(returns, result.truthy),
    gaps,
  };
}
