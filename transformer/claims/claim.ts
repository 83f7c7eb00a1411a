// What the prover must know of a claim. Each kind has one file in kinds/, and is listed in kinds/index.ts.
//
// Sound if each kind's violations are true of every run on which its monitor, in runtime/claims, would refuse.
import type { Origin, Selection, State, Subject, Total } from "../evaluate/effects/claims.js";
import type { Machine } from "../evaluate/machine.js";
import type { Effect } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import { type Term, TRUE } from "../smt/term.js";
import type { Occurrence, Violation } from "./occurrences.js";
import type { Reader } from "./reader.js";
import type { Tally } from "./tally.js";

export interface Breaches {
  /** The claim holds if none of these is possible, and none of those that `tallies` have. */
  readonly violations: readonly Violation[];
  readonly tallies?: readonly Tally[];
  /** The same total in the order in which tasks really run. It may stand in for `tallies`. */
  readonly interleaved?: Tally;
}

/** A claim as read against a few arbitrary calls: that it ranges over one of them, and that they break it. */
export interface Sample {
  readonly reader: Reader;
  readonly ranges: Term;
  readonly breaks: Term;
}

export interface Claim {
  breaches(reader: Reader): Breaches;
  /** One sentence, made from what its predicates really test. */
  says(m: Machine): string;

  /** The effects that it names, or else the state that it is about. */
  readonly effects: readonly Effect[];
  readonly state?: State;
  /** The layer's functions that it calls. */
  readonly predicates: readonly Value[];
  /** The values of calls that it ranges over. */
  range(reader: Reader): readonly Occurrence[];
  /** The calls that it puts a bound on, and the effects that it admits to leaving without one. */
  readonly bounds?: Selection;
  readonly waives?: readonly Effect[];
  /** It judges each call alone, whatever the others are. */
  readonly isPerCall?: boolean;
  /** The constant that it holds a total to, after every call. */
  readonly ceiling?: { readonly total: Total; readonly most: number };
  /** It is only about runs that return. */
  readonly needsReturn?: boolean;
  /** It bounds one run's calls, where a reader might take it to bound all. */
  readonly isPerRun?: boolean;
  /** It is about where information goes. No monitor can hold a run to that. */
  readonly flow?: Origin & { readonly sink: Selection | "logged" | "returned"; readonly isIndependence: boolean };
  /** The runtime holds it, and no proof does. */
  readonly isEnforced?: boolean;
  /** It is meant to range over no call. */
  readonly isAbsence?: boolean;
  /** The calls that it takes to break it, given one of each effect that it is about. */
  sample?(effects: readonly Effect[]): readonly Effect[];
  /** A formula that is impossible if the claim would hold of any program. */
  matters(sample: Sample): Term;
}

/** Makes a claim from a call of its method. It throws a `Misuse`, by `need`, at arguments that it cannot read. */
export type Kind<S extends Subject["is"]> = (subject: Subject & { is: S }, ...args: Value[]) => Claim;

type Basics = Omit<Claim, "breaches" | "says">;

function over(selections: readonly Selection[], predicates: readonly (Value | undefined)[]): Omit<Basics, "matters"> {
  const sources = selections.flat();
  const stages = sources.flatMap((source) => source.stages);
  const keys = stages.flatMap((stage) => (stage.op === "running" ? [stage.total.key] : []));
  return {
    isPerRun: keys.length > 0,
    effects: sources.map(({ effect }) => effect),
    predicates: [...stages.map(({ fn }) => fn), ...keys, ...predicates].filter((each) => each !== undefined),
    range: (reader) => selections.flatMap((of) => reader.select(of).occurrences),
  };
}

/** The usual answers for a claim that must hold at each call. */
export const safety = (of: Selection, ...predicates: (Value | undefined)[]): Basics => ({
  ...over([of], predicates),
  bounds: of,
  matters: ({ breaks }) => breaks,
});

/** The same for one that must hold when the entry returns. */
export const completion = (selections: readonly Selection[], ...predicates: (Value | undefined)[]): Basics => ({
  ...over(selections, predicates),
  needsReturn: true,
  matters: () => TRUE,
});

/** Every way to break it, as the calls are evaluated. */
export const violationsIn = ({ violations, tallies = [] }: Breaches): Violation[] => [
  ...violations,
  ...tallies.flatMap((tally) => tally.violations),
];
