// For claims about order: the layer's test of whether two calls are about the same thing.
import { copyOf } from "../evaluate/data/copy.js";
import { listOf } from "../evaluate/values/lists.js";
import type { Value } from "../evaluate/values/types.js";
import { UNDEFINED } from "../evaluate/values/value.js";
import { and } from "../smt/logic.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import type { Instance, Occurrence } from "./occurrences.js";
import type { Reader } from "./reader.js";

/** How the test is given the other call: as `{ args }`, as `{ args, result }`, or as its arguments. */
export type Seen = "started" | "returned" | "arguments";

/** Runs `match` on a call and another, given that `context` holds of that one. */
export function matching(
  reader: Reader,
  match: Value | undefined,
  now: Occurrence,
  other: Instance,
  context: Term,
  seen: Seen,
): { holds: Term; returns: Term } {
  if (!match || context === FALSE) return { holds: TRUE, returns: TRUE };
  const { m } = reader;
  const { call } = other.of;
  const copies = reader.inspect(call, () =>
    [call.result, ...call.args].map((value) =>
      copyOf(m, value, { rename: other.rename, keepsClasses: !!call.effect.adopted, reject: () => {} }),
    ),
  );
  const point = {
    ...now.point,
    path: now.point.path.assume(and(other.reached, context)),
    scope: [...now.point.scope, ...other.counters],
  };
  return reader.evaluate(point, () => {
    const [result, ...args] = copies;
    const list = m.newList(listOf(args));
    const outcome = seen === "returned" ? [["result", result!] as const] : [];
    const given = seen === "arguments" ? list : m.newRecord([["args", list], ...outcome]);
    return m.call(match, UNDEFINED, listOf([m.newList(listOf(now.values)), given]));
  });
}
