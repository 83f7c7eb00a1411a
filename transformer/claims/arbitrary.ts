// Arbitrary calls and values. A claim that is read against them shows what it is about, whatever the program does.
import { Path } from "../evaluate/control/path.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { unknown } from "../evaluate/data/unknown.js";
import type { State } from "../evaluate/effects/claims.js";
import { type Machine, REGIONS } from "../evaluate/machine.js";
import type { Call, Effect, Point } from "../evaluate/trace.js";
import { MAX_LENGTH } from "../evaluate/values/lists.js";
import { exactly, join } from "../evaluate/values/shapes.js";
import type { Shape, Value } from "../evaluate/values/types.js";
import { NOTHING } from "../evaluate/values/value.js";
import { fresh, type Term, TRUE, variable, ZERO } from "../smt/term.js";
import { Reader } from "./reader.js";

export const ARBITRARY = "arbitrary";

export const anything = (shape: Shape): Value =>
  unknown(shape, fresh(ARBITRARY, "Int", [], { role: "handle" }), REGIONS.frozen);

export const anyIndex = (): Term => variable("element", "Int", 0, MAX_LENGTH);

export const beforeTheRun = (m: Machine, span = m.span): Point => ({
  path: new Path(),
  scope: [],
  heap: m.initialHeap,
  span,
});

/** Any value and any key, as a claim about the state is given them. */
export function arbitraryEntryOf({ initial }: State): Value[] {
  const kind = initial[0]!.alt.kind as "boolean" | "string" | "number";
  return [anything(shapeOfType({ kind })), anything(shapeOfType({ kind: "string" }))];
}

function arbitraryCall(m: Machine, effect: Effect): Call {
  const { elements, required } = effect.params;
  const args = elements.map((type, i) =>
    anything(join(shapeOfType(type), i < required ? [] : [exactly({ kind: "undefined" })])),
  );
  const point = beforeTheRun(m, effect.span);
  const outcome = { started: TRUE, succeeds: TRUE, ensured: TRUE, result: anything(shapeOfType(effect.result)) };
  return { kind: "call", ...point, ...outcome, effect, site: "", args, time: ZERO, settled: ZERO, blocks: true };
}

/** A reader of the run that makes just these calls and returns. */
export function readerOf(m: Machine, effects: readonly Effect[]): Reader {
  const steps = effects.map((effect, order) => ({ step: arbitraryCall(m, effect), loops: [], order }));
  const returns = { reached: TRUE, time: ZERO };
  return new Reader(m, { inputs: NOTHING, steps, returns, throws: returns }, true);
}
