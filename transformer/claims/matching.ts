// For claims about order: the layer's test of whether an earlier call is the one that a later call is about.
import { copyOf } from "../evaluate/data/copy.js";
import { listOf } from "../evaluate/values/lists.js";
import type { Value } from "../evaluate/values/types.js";
import { UNDEFINED } from "../evaluate/values/value.js";
import { and } from "../smt/logic.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import type { Instance, Occurrence, Reader } from "./occurrences.js";

/** Runs `match` on a call and an earlier one, given that `context` holds of that one. */
export function matching(
  reader: Reader,
  match: Value | undefined,
  now: Occurrence,
  earlier: Instance,
  context: Term,
  withResult: boolean,
): { holds: Term; returns: Term } {
  if (!match || context === FALSE) return { holds: TRUE, returns: TRUE };
  const { m } = reader;
  const { call } = earlier.of;
  const copies = reader.inspect(call, () =>
    [call.result, ...call.args].map((value) =>
      copyOf(m, value, { rename: earlier.rename, keepsClasses: !!call.effect.adopted, reject: () => {} }),
    ),
  );
  const point = {
    ...now.point,
    path: now.point.path.assume(and(earlier.reached, context)),
    scope: [...now.point.scope, ...earlier.counters],
  };
  return reader.evaluate(point, () => {
    const [result, ...args] = copies;
    const seen = m.newRecord([
      ["args", m.newList(listOf(args))],
      ...(withResult ? [["result", result!] as const] : []),
    ]);
    return m.call(match, UNDEFINED, listOf([m.newList(listOf(now.values)), seen]));
  });
}
