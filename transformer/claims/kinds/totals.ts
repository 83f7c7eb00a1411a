// `atMost` and `atLeast`, on a count or a sum: broken by a total past the limit, or by an amount that is no number.
import { need } from "../../evaluate/effects/builders.js";
import type { Total } from "../../evaluate/effects/claims.js";
import { isKind } from "../../evaluate/language/convert.js";
import type { Machine } from "../../evaluate/machine.js";
import { returned, stepsOfKind } from "../../evaluate/trace.js";
import type { Value } from "../../evaluate/values/types.js";
import { knownNumber, numeral } from "../../evaluate/values/value.js";
import { and, not, or } from "../../smt/logic.js";
import { FALSE, fresh, TRUE } from "../../smt/term.js";
import { type Breaches, completion, type Kind, safety } from "../claim.js";
import { itself, settledBy } from "../occurrences.js";
import { numberIn, type Reader } from "../reader.js";
import { type Addend, type Bound, talliesOf, Tally } from "../tally.js";
import { nounFor, wordsFor } from "../wording.js";

/** For `atLeast`, which counts only the calls that have returned. */
function onceReturned({ m, trace }: Reader, { isSum }: Bound, addend: Addend): Addend {
  const { of, path } = addend;
  // A call that is not known to have settled may have all the same, and its amount may be negative.
  const mayHave = isSum && !m.mode.script ? fresh("settled", "Bool", of.point.scope) : FALSE;
  return { ...addend, path: path.assume(and(returned(of.call), or(settledBy(itself(of), trace.returns), mayHave))) };
}

/** The addends and the pauses between them, if overlapping tasks may keep the limit by a number that they share. */
function withPauses({ m, trace }: Reader, addends: readonly Addend[]): Addend[] | undefined {
  const all = stepsOfKind(trace.steps, "pause");
  const numbers = all.flatMap(({ step }) => step.shared.filter(({ after, owner }) => owner && after.is !== FALSE));
  if (numbers.length === 0 || m.mode.rounds !== undefined || addends.length === 0) return undefined;
  // Code that is evaluated before any call, and before tasks share a number, has no part in the total. A task's pause
  // lasts while later code runs, so it is left out only with the whole of its task.
  const holders = new Set(numbers.map(({ holder }) => holder));
  const matters = ({ step, order, loops }: (typeof all)[number]): boolean =>
    step.changed.some((address) => holders.has(address)) ||
    addends.some(({ of }) => of.order < order || loops.some((loop) => of.loops.includes(loop)));
  const first = all.slice(0, all.findIndex(matters)).findLastIndex(({ step }) => !step.isInTask) + 1;
  const pauses = all.slice(first).map(({ step, loops, order }): Addend => {
    const of = { ...addends[0]!.of, point: step, loops, order };
    return { of, path: step.path, amount: numeral(0), pause: step };
  });
  const merged = [...addends, ...pauses].sort((a, b) => a.of.order - b.of.order);
  return merged.some(({ of }) => of.loops.some((loop) => loop.recursive)) ? undefined : merged;
}

function breachesOf(reader: Reader, total: Total, bound: Bound): Breaches {
  const violations = [...reader.select(total.of).broken];
  const all = reader.addends(total, violations);
  const addends = bound.kind === "atMost" ? all : all.map((each) => onceReturned(reader, bound, each));
  const mayPause = bound.kind === "atMost" && !total.key && Number.isFinite(knownNumber(bound.limit) ?? 0);
  const paused = mayPause ? withPauses(reader, addends) : undefined;
  const tallies = talliesOf(reader.trace, bound, addends);
  return { violations, tallies, interleaved: paused && new Tally(reader.trace, bound, paused) };
}

/** Nothing is within a limit that is no number, as nothing is within NaN. */
function boundOf(kind: Bound["kind"], { select }: Total, given: Value): Bound {
  const { nan, real } = numberIn(given);
  return { kind, isSum: select !== undefined, limit: { nan: or(nan, not(isKind(given, "number"))), real } };
}

function wordsOf(m: Machine, { of, select, key }: Total): { each: string; total: string; calls: string } {
  const { units, calls, value } = wordsFor(m, of, select ?? key);
  return {
    each: key ? `For each ${value(key, "key")}, the` : "The",
    total: select ? `sum of ${value(select, "the amounts")} over the` : "number of",
    calls: `${units} ${calls}`,
  };
}

export const atMost: Kind<"total"> = (subject, given) => {
  const bound = boundOf("atMost", subject, given);
  const limit = knownNumber(bound.limit);
  return {
    ...safety(subject.of, subject.select, subject.key),
    isAbsence: limit !== undefined && limit <= 0,
    isPerRun: true,
    ceiling: Number.isFinite(limit) ? { total: subject, most: limit! } : undefined,
    matters: ({ ranges }) => (limit === Infinity ? FALSE : ranges),
    breaches: (reader) => breachesOf(reader, subject, bound),
    says(m) {
      const { each, total, calls } = wordsOf(m, subject);
      return `${each} ${total} ${calls} is at most ${nounFor(m, given, "the contract's limit")}`;
    },
  };
};

export const atLeast: Kind<"total"> = (subject, given) => {
  need(subject.key ? undefined : subject, "to be a method of what it is called on");
  const bound = boundOf("atLeast", subject, given);
  const limit = knownNumber(bound.limit) ?? Infinity;
  return {
    ...completion([subject.of], subject.select),
    matters: () => (limit === -Infinity || (!bound.isSum && limit <= 0) ? FALSE : TRUE),
    breaches: (reader) => breachesOf(reader, subject, bound),
    says(m) {
      const { total, calls } = wordsOf(m, subject);
      return `If the entry returns, the ${total} completed ${calls} is at least ${nounFor(m, given, "the contract's limit")}`;
    },
  };
};
