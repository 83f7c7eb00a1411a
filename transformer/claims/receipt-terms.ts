// What a receipt must record for the runtime to hold a run to its proof: the types that it checks, and the assumptions.
//
// Sound because it covers every call that the kernel has not shown to be impossible.
import { selects } from "../../runtime/adopted/paths.js";
import { checkedArguments, checkedResult } from "../evaluate/door/looked.js";
import { checkedTypes } from "../evaluate/effects/adopted/checks.js";
import { doorOf } from "../evaluate/injection/door.js";
import type { Call, Effect } from "../evaluate/trace.js";
import { known } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";
import { placeOf } from "../ir/spelling.js";
import type { Kernel } from "../kernel/kernel.js";
import type { Proof, ReachedEffect } from "../kernel/proof.js";
import type { Goals } from "./goals.js";

type Terms = Pick<Proof, "takes" | "assumptions" | "door" | "marks" | "reads">;

export const possibleCalls = ({ reader }: Goals, kernel: Kernel): Call[] =>
  reader.calls.map(({ step }) => step).filter(({ path }) => !kernel.isImpossible(path.term));

export const callsOf = (effect: Effect, calls: readonly Call[]): Call[] =>
  calls.filter((call) => selects(effect, call.effect));

export const sitesOf = (calls: readonly Call[]): Span[] => [
  ...new Map(calls.map(({ span }) => [placeOf(span), span])).values(),
];

/** Sorted by name. */
export const effectsIn = (calls: readonly Call[]): Effect[] =>
  [...new Map(calls.map(({ effect }) => [effect.name, effect])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));

export function reachedEffects(
  { reader: { m } }: Goals,
  calls: readonly Call[],
  coverageOf: (effect: Effect) => ReachedEffect["coverage"],
): ReachedEffect[] {
  return effectsIn(calls).map((effect) => {
    const { name, params, benign } = effect;
    const [coverage, own] = [coverageOf(effect), callsOf(effect, calls)];
    const async = effect.async === "yes" || undefined;
    const types = effect.adopted ? checkedTypes(m, own) : { result: checkedResult(m, effect), async };
    return { name, params, benign, coverage, sites: sitesOf(own), ...types };
  });
}

function assumptionsOf({ reader, goals }: Goals, calls: readonly Call[]): string[] {
  const layers = new Set(calls.flatMap(({ effect }) => (effect.unmonitored ? [] : effect.span.file)));
  const states = goals.flatMap(({ claims }) => claims.flatMap(({ state }) => state ?? []));
  const initials = states.map(
    ({ name, initial }) =>
      `a key of ${name} that this run writes held ${JSON.stringify(known(initial)!.value)} before; nothing is claimed of the other keys`,
  );
  return [
    ...[...layers].sort().map((file) => `the trusted layer ${file} does only what its effects declare`),
    ...[...reader.m.assumptions].sort(),
    ...new Set(initials),
    "nothing outside the run changes its arguments while it runs",
    "JavaScript's built-ins are unmodified",
  ];
}

/** Ask this last: whatever is evaluated on the machine may add to it. */
export function termsOf(goals: Goals, calls: readonly Call[]): Terms {
  const { m } = goals.reader;
  return {
    takes: checkedArguments(m),
    assumptions: assumptionsOf(goals, calls),
    ...doorOf(m),
    reads: m.globalReads.all(),
  };
}
