// What it takes to break each kind of claim, as formulas. A claim holds if none of them can.
//
// Sound because each formula is true of any run on which the monitor would refuse, as runtime/ defines that.
import { selects } from "../../../runtime/adopted/paths.js";
import { copyOf } from "../../evaluate/data/copy.js";
import { keyTerm } from "../../evaluate/data/memory.js";
import { expand } from "../../evaluate/data/unknown.js";
import type { Claim } from "../../evaluate/effects/claims.js";
import { isPrimitive } from "../../evaluate/language/convert.js";
import { type Effect, returned } from "../../evaluate/trace.js";
import { listOf } from "../../evaluate/values/lists.js";
import type { Value } from "../../evaluate/values/types.js";
import { UNDEFINED, when } from "../../evaluate/values/value.js";
import { lt } from "../../smt/arithmetic.js";
import { and, any, eq, not, or } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";
import type { Asker } from "../../search/search.js";
import {
  another,
  evaluatedBefore,
  type Instance,
  itself,
  mayBeLate,
  none,
  type Occurrence,
  type Reader,
  settledBefore,
  settledBy,
  type Violation,
} from "../occurrences.js";
import { stateViolations } from "./states.js";
import { totalViolations } from "../tally.js";

type Keyed = Occurrence & { readonly key: Term; readonly primitive: Term };

const reached = (each: Occurrence): Term => each.point.path.term;

/** Where `test` does not hold of a call. */
export const failing = (reader: Reader, list: readonly Occurrence[], test: Value): Violation[] =>
  list.map((each) => ({ formula: and(reached(each), not(reader.apply(test, each).holds)), call: each.call }));

function withKeys(reader: Reader, list: readonly Occurrence[], fn: Value, broken: Violation[]): Keyed[] {
  return list.map((each) => {
    const { value, end, returns } = reader.apply(fn, each);
    broken.push({ formula: and(reached(each), not(returns)), call: each.call, note: () => "the claim's key throws" });
    const key = reader.inspect(end, () => keyTerm(reader.run.m, value));
    return { ...each, key, primitive: when(expand(value), isPrimitive) };
  });
}

const keyOf = (each: Instance): Term => each.rename((each.of as Keyed).key);

function repeats(list: readonly Keyed[]): Violation[] {
  const isKnown = ({ key }: Keyed): boolean => key.op === "key" && key.args.every(({ op }) => op === "const");
  const byKey = new Map<Term, Keyed[]>();
  for (const each of list.filter(isKnown)) if (!byKey.get(each.key)?.push(each)) byKey.set(each.key, [each]);
  const unknown = list.filter((each) => !isKnown(each));
  return list.map((later) => {
    const clashes: Term[] = [];
    for (const rival of isKnown(later) ? byKey.get(later.key)!.concat(unknown) : list) {
      const earlier = another(rival);
      const before = evaluatedBefore(earlier, itself(later), true);
      if (before !== FALSE) clashes.push(and(earlier.reached, before, eq(keyOf(earlier), later.key)));
      // A replay may send one value thousands of times, and one certain clash is enough.
      if (clashes.at(-1) === TRUE) break;
    }
    return { formula: and(reached(later), any(clashes)), call: later.call, note: () => "a repeat" };
  });
}

/** Runs `match` on a call and an earlier one, given that `context` holds of that one. */
function matching(
  reader: Reader,
  match: Value | undefined,
  now: Occurrence,
  earlier: Instance,
  context: Term,
  withResult: boolean,
): { holds: Term; returns: Term } {
  if (!match || context === FALSE) return { holds: TRUE, returns: TRUE };
  const { m } = reader.run;
  const { call } = earlier.of;
  const copies = reader.inspect(call, () =>
    [call.result, ...call.args].map((value) => copyOf(m, value, { rename: earlier.rename, keepsClasses: !!call.effect.adopted, reject: () => {} })),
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

function unpreceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const witnesses = reader
    .callsOf(earlier)
    .filter((each) => each.order < Math.floor(now.order) || each.loops.some((loop) => now.loops.includes(loop)));
  const precedes = (each: Instance): Term => {
    // A call is not earlier than its own values.
    const done = and(
      each.rename(returned(each.of.call)),
      settledBefore(each, itself({ ...now, order: Math.floor(now.order) })),
    );
    return and(done, matching(reader, match, now, each, done, true).holds);
  };
  const note = (): string => `no matching ${earlier.name} has returned`;
  return { formula: and(reached(now), none(witnesses, [itself(now)], precedes)), call: now.call, note };
}

function preceded(reader: Reader, now: Occurrence, earlier: Effect, match: Value | undefined): Violation {
  const own = itself({ ...now, order: Math.floor(now.order) });
  const found = reader
    .callsOf(earlier)
    .map(another)
    .map((each) => {
      const overtakes = mayBeLate(now)
        ? and(evaluatedBefore(own, each, true), not(lt(now.call.time, each.rename(each.of.call.time))))
        : FALSE;
      const before = or(evaluatedBefore(each, own, true), overtakes);
      const { holds, returns } = matching(reader, match, now, each, before, false);
      return and(each.reached, before, or(holds, not(returns)));
    });
  return {
    formula: and(reached(now), any(found)),
    call: now.call,
    note: () => `a matching ${earlier.name} has started`,
  };
}

/** With `asker`, it spends queries on better guesses about totals. */
export function violationsOf(reader: Reader, claim: Claim, asker?: Asker): Violation[] {
  const { returns } = reader.run;
  if (claim.kind === "unconstrained") return [];
  if ("effects" in claim) {
    const unlisted = reader.calls.filter(({ step }) => !claim.effects.some((listed) => selects(listed, step.effect)));
    return unlisted.map(({ step }) => ({ formula: step.path.term, call: step }));
  }
  if ("state" in claim) return stateViolations(reader, claim);

  const { occurrences, broken: thrown } = reader.select(claim.of);
  const broken = [...thrown];
  const completed = (each: Instance): Term => and(each.rename(returned(each.of.call)), settledBy(each, returns));
  const unmet = (formula: Term, note: string): Violation[] => [
    ...broken,
    { formula: and(returns.reached, formula), ending: "returns", note: () => note },
  ];
  switch (claim.kind) {
    case "every":
      return [...broken, ...failing(reader, occurrences, claim.test)];
    case "none":
      return [...broken, ...occurrences.map((each) => ({ formula: reached(each), call: each.call }))];
    case "distinct": {
      const found = repeats(withKeys(reader, occurrences, claim.key, broken));
      return [...broken, ...found];
    }
    case "after":
    case "notAfter":
      return [
        ...broken,
        ...occurrences.map((each) =>
          (claim.kind === "after" ? unpreceded : preceded)(reader, each, claim.earlier, claim.match),
        ),
      ];
    case "some": {
      const passes = (each: Instance): Term =>
        and(completed(each), each.rename(reader.apply(claim.test, each.of).holds));
      return unmet(none(occurrences, [], passes), "no matching call has returned");
    }
    case "sharesValue": {
      const other = reader.select(claim.other);
      broken.push(...other.broken);
      const [left, right] = [occurrences, other.occurrences].map((list) => withKeys(reader, list, claim.key, broken));
      // The monitor sees a copy of each call's arguments, so one object is not one key.
      const shared = (a: Instance): Term =>
        and(
          completed(a),
          a.rename((a.of as Keyed).primitive),
          not(none(right!, [a], (b) => and(completed(b), eq(keyOf(a), keyOf(b))))),
        );
      return unmet(none(left!, [], shared), "no value is shared");
    }
    case "atMost":
    case "atLeast":
      return [...broken, ...totalViolations(reader, claim, asker)];
  }
}
