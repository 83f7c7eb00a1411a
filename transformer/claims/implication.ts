// When the claims of a contract at some arguments imply its claims at others.
//
// Sound because the two must be the same but for the parts in the table below, each of which is compared for any call
// of its type. A method that has no row is only implied by itself.
import { type ClaimCall, meaningOf, type Selection, type Source, type Stage } from "../evaluate/effects/claims.js";
import type { Evaluated } from "../evaluate/effects/predicates.js";
import { isKind } from "../evaluate/language/convert.js";
import type { Machine } from "../evaluate/machine.js";
import type { Effect } from "../evaluate/trace.js";
import { atMost } from "../evaluate/values/numbers.js";
import type { Value } from "../evaluate/values/types.js";
import { known, sole } from "../evaluate/values/value.js";
import { and, any, not, or } from "../smt/logic.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import { readerOf } from "./arbitrary.js";
import { matching, type Seen } from "./matching.js";
import { itself, type Occurrence, reached } from "./occurrences.js";
import { numberIn, type Reader } from "./reader.js";

/** No layer's function is taken to tell more arguments apart. */
const MAX_REST = 4;

/** A test that may be easier to pass in the weaker claim. A pair's test is also given a call of the first argument. */
interface Test {
  readonly at: number;
  readonly seen?: Seen;
  /** Passing it is what breaks the claim. */
  readonly forbids?: boolean;
}

/** What may differ in the weaker claim: it may select `fewer` calls, or have an easier `test` or `limit`. */
const LEEWAY: Record<string, { fewer?: boolean; test?: Test; limit?: "higher" | "lower" }> = {
  every: { fewer: true, test: { at: 0 } },
  none: { fewer: true },
  distinct: { fewer: true },
  after: { fewer: true, test: { at: 1, seen: "returned" } },
  afterLatest: { fewer: true, test: { at: 2, seen: "returned" } },
  notAfter: { fewer: true, test: { at: 1, seen: "started", forbids: true } },
  followedBy: { fewer: true, test: { at: 1, seen: "arguments" } },
  some: { test: { at: 0 } },
  atMost: { limit: "higher" },
  atLeast: { limit: "lower" },
};

/** A function is the same if its code and all that it has captured are. */
function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  const [x, y] = [sole(a), sole(b)];
  if (x?.kind === "token" && y?.kind === "token") return x.id === y.id;
  if (x?.kind !== "closure" || y?.kind !== "closure")
    return !!known(a) && !!known(b) && Object.is(known(a)!.value, known(b)!.value);
  return (
    x.fn === y.fn &&
    [...x.env].every(([id, own]) => {
      const other = y.env.get(id);
      return typeof own === "number" || typeof other === "number" ? own === other : isSame(own, other);
    })
  );
}

const unless = (holds: boolean): Term => (holds ? FALSE : TRUE);

const pairwise = <T>(a: readonly T[], b: readonly T[], compare: (a: T, b: T, i: number) => Term): Term =>
  a.length === b.length ? any(a.map((each, i) => compare(each, b[i]!, i))) : TRUE;

type Outcome = Pick<Evaluated, "holds" | "returns">;

/** That `b` throws where `a` does not, or passes where `a` plainly fails. */
const passesMore = (a: Outcome, b: Outcome): Term => and(a.returns, or(not(b.returns), and(b.holds, not(a.holds))));

/** An arbitrary call has only the arguments that its type lists. */
function withRestListed(effect: Effect): Effect {
  const { elements, rest } = effect.params;
  const more = Array.from({ length: rest ? MAX_REST : 0 }, () => rest!);
  return { ...effect, params: { ...effect.params, elements: [...elements, ...more] } };
}

/** That `differs` holds of some value that the source selects. The reader also has a call of `other`, if that is given. */
function somewhere(
  m: Machine,
  source: Source,
  other: Value | undefined,
  differs: (reader: Reader, each: Occurrence) => Term,
): Term {
  const second = other && meaningOf(other, "effect");
  const reader = readerOf(m, [source.effect, ...(second ? [second] : [])].map(withRestListed));
  const own = reader.select([source]).occurrences.filter(({ call }) => call === reader.calls[0]!.step);
  const found = any(own.map((each) => and(reached(each), differs(reader, each))));
  return or(found, ...reader.gaps.map(({ path }) => path.term));
}

function selectionsDiffer(m: Machine, strong: Selection, weak: Selection, maySelectFewer: boolean): Term {
  return pairwise(strong, weak, (source, other) => {
    const { stages } = source;
    const differ = (a: Stage, b: Stage, i: number): Term => {
      if (a.op === "running" && b.op === "running")
        return or(
          unless(isSame(a.fn, b.fn) && isSame(a.total.key, b.total.key) && a.source === b.source),
          selectionsDiffer(m, a.total.of, b.total.of, false),
        );
      if (a.op !== b.op || isSame(a.fn, b.fn)) return unless(a.op === b.op);
      if (a.op !== "where" || !maySelectFewer) return TRUE;
      return somewhere(m, { ...source, stages: stages.slice(0, i) }, undefined, (reader, each) =>
        passesMore(reader.apply(a.fn, each), reader.apply(b.fn, each)),
      );
    };
    return or(unless(source.effect.name === other.effect.name), pairwise(stages, other.stages, differ));
  });
}

function isHarder(m: Machine, { subject, args }: ClaimCall, { at, seen, forbids }: Test, weak: Value): Term {
  if (!("of" in subject)) return TRUE;
  const differs = (reader: Reader, each: Occurrence): Term => {
    const [a, b] = [args[at]!, weak].map((test) =>
      seen ? matching(reader, test, each, itself(reader.occurrences[1]!), TRUE, seen) : reader.apply(test, each),
    ) as [Outcome, Outcome];
    return forbids ? passesMore(a, b) : and(a.holds, not(b.holds));
  };
  return any(subject.of.map((source) => somewhere(m, source, seen && args[0], differs)));
}

function mayNotImply(m: Machine, strong: ClaimCall, weak: ClaimCall): Term {
  const [a, b] = [strong.subject, weak.subject];
  if (strong.method !== weak.method || a.is !== b.is) return TRUE;
  const { fewer = false, test, limit } = LEEWAY[strong.method] ?? {};
  const args = pairwise(strong.args, weak.args, (x, y, i) => {
    if (isSame(x, y)) return FALSE;
    if (test?.at === i) return isHarder(m, strong, test, y);
    if (!limit) return TRUE;
    const [low, high] = limit === "higher" ? [x, y] : [y, x];
    return not(and(isKind(x, "number"), isKind(y, "number"), atMost(numberIn(low), numberIn(high))));
  });
  if (a.is === "claim" && b.is === "claim") return or(args, mayNotAllImply(m, a.claims, b.claims));
  if (!("of" in a && "of" in b)) return or(args, unless(a.is === "state" && b.is === "state" && a.name === b.name));
  if (a.is !== "total" || b.is !== "total") return or(args, selectionsDiffer(m, a.of, b.of, fewer));
  const isCount = limit === "higher" && !a.select;
  return or(args, unless(isSame(a.select, b.select) && isSame(a.key, b.key)), selectionsDiffer(m, a.of, b.of, isCount));
}

/** If this is impossible, a run that keeps all of `strong` keeps all of `weak`. */
export const mayNotAllImply = (m: Machine, strong: readonly ClaimCall[], weak: readonly ClaimCall[]): Term =>
  pairwise(strong, weak, (a, b) => mayNotImply(m, a, b));
