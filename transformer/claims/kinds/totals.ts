// `atMost` and `atLeast`, on a count or a sum: broken by a total past the limit, or by an amount that is no number.
import { keyTerm } from "../../evaluate/data/memory.js";
import { expand } from "../../evaluate/data/unknown.js";
import { need } from "../../evaluate/effects/builders.js";
import type { Total } from "../../evaluate/effects/claims.js";
import { isKind } from "../../evaluate/language/convert.js";
import type { Machine } from "../../evaluate/machine.js";
import { returned, stepsOfKind } from "../../evaluate/trace.js";
import type { Num, Value } from "../../evaluate/values/types.js";
import { known, numeral } from "../../evaluate/values/value.js";
import { and, key, not, or } from "../../smt/logic.js";
import { FALSE, fresh, subterms, type Term, TRUE } from "../../smt/term.js";
import { type Breaches, completion, type Kind, safety } from "../claim.js";
import { isKnownKey } from "../keys.js";
import { itself, mayBeLate, reached, type Reader, settledBy, type Violation } from "../occurrences.js";
import { type Addend, type Bound, type Group, Tally } from "../tally.js";
import { wordsFor } from "../wording.js";

function addendsOf(reader: Reader, total: Total, { kind }: Bound, broken: Violation[]): Addend[] {
  const { m, trace } = reader;
  return reader.select(total.of).occurrences.map((of) => {
    const unless = (holds: Term, note: string): unknown =>
      broken.push({ formula: and(reached(of), not(holds)), call: of.call, note: () => note });
    let [amount, group]: [Num, Term?] = [numeral(1)];
    if (total.select) {
      const { value, returns } = reader.apply(total.select, of);
      unless(and(returns, isKind(value, "number")), "the amount is not a number");
      // Anything else has just been shown to break the claim.
      const alts = expand(value).map(({ alt }) => alt);
      amount = alts.find((alt) => alt.kind === "number") ?? numeral(NaN);
    }
    if (total.key) {
      const { value, end, returns } = reader.apply(total.key, of);
      unless(returns, "the claim's key throws");
      group = reader.inspect(end, () => keyTerm(m, value));
    }
    // A call that is not known to have settled may have all the same, and its amount may be negative.
    const mayHave = total.select && !m.mode.script ? fresh("settled", "Bool", of.point.scope) : FALSE;
    const hasSettled = or(settledBy(itself(of), trace.returns), mayHave);
    const counts = kind === "atMost" ? TRUE : and(returned(of.call), hasSettled);
    return { of, path: of.point.path.assume(counts), amount, group };
  });
}

/** The keys to follow: each one, if all are known, and otherwise an arbitrary one. */
function groupsOf(addends: readonly Addend[]): Group[] {
  const keys = [...new Set(addends.map(({ group }) => group!))];
  const [name, parts] = [fresh("group", "String", []), subterms(keys)];
  if (keys.every(isKnownKey)) return keys.map((each) => ({ key: each, name, parts }));
  const isText = keys.every((each) => each.value === "string");
  return [{ key: isText ? key("string", [name]) : fresh("group", "Int", []), name, parts }];
}

/** The addends and the pauses between them, if overlapping tasks may keep the limit by a number that they share. */
function withPauses({ m, trace }: Reader, addends: readonly Addend[]): Addend[] | undefined {
  const all = stepsOfKind(trace.steps, "pause");
  // Until there is something to share, and a task that could be running, nothing can happen during a pause.
  const first = all.find(({ step }) => step.shared.some(({ after }) => after.is !== FALSE));
  if (!first || m.mode.rounds !== undefined || !addends.some(({ of }) => mayBeLate(of))) return undefined;
  const precedes = ({ order, loops }: (typeof all)[number]): boolean =>
    addends.every(({ of }) => order < of.order && !loops.some((loop) => of.loops.includes(loop)));
  const pauses = all
    .filter((each) => each.order >= first.order || !precedes(each))
    .map(({ step, loops, order }): Addend => {
      const of = { ...addends[0]!.of, point: step, loops, order };
      return { of, path: step.path, amount: numeral(0), pause: step };
    });
  const merged = [...addends, ...pauses].sort((a, b) => a.of.order - b.of.order);
  return merged.some(({ of }) => of.loops.some((loop) => loop.recursive)) ? undefined : merged;
}

function breachesOf(reader: Reader, total: Total, bound: Bound): Breaches {
  const violations = [...reader.select(total.of).broken];
  const addends = addendsOf(reader, total, bound, violations);
  const tally = (own: readonly Addend[], group?: Group): Tally => new Tally(reader.trace, bound, own, group);
  if (total.key) {
    const ownOf = ({ key }: Group): Addend[] => addends.filter(({ group }) => !isKnownKey(key) || group === key);
    return { violations, tallies: groupsOf(addends).map((group) => tally(ownOf(group), group)) };
  }
  const paused = bound.kind === "atMost" && Number.isFinite(bound.limit) ? withPauses(reader, addends) : undefined;
  return { violations, tallies: [tally(addends)], interleaved: paused && tally(paused) };
}

function boundOf(kind: Bound["kind"], { select }: Total, given: Value): Bound {
  const limit = known(given)?.value;
  return {
    kind,
    isSum: select !== undefined,
    limit: need(typeof limit === "number" ? limit : undefined, "a constant number"),
  };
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
  return {
    ...safety(subject.of, subject.select, subject.key),
    isAbsence: bound.limit <= 0,
    matters: ({ ranges }) => (bound.limit === Infinity ? FALSE : ranges),
    breaches: (reader) => breachesOf(reader, subject, bound),
    says(m) {
      const { each, total, calls } = wordsOf(m, subject);
      return `${each} ${total} ${calls} is at most ${bound.limit}`;
    },
  };
};

export const atLeast: Kind<"total"> = (subject, given) => {
  need(subject.key ? undefined : subject, "to be a method of what it is called on");
  const bound = boundOf("atLeast", subject, given);
  return {
    ...completion([subject.of], subject.select),
    matters: () => (bound.limit === -Infinity || (!bound.isSum && bound.limit <= 0) ? FALSE : TRUE),
    breaches: (reader) => breachesOf(reader, subject, bound),
    says(m) {
      const { total, calls } = wordsOf(m, subject);
      return `If the entry returns, the ${total} completed ${calls} is at least ${bound.limit}`;
    },
  };
};
