// What search may propose. A lemma is data, and the kernel believes none until its rule has been checked (rules.ts).
import type { Carried, Loop } from "../evaluate/trace.js";
import type { Term } from "../smt/term.js";
import type { Crossing } from "./demands.js";

/** If `formula` holds on entry to the loop, it holds at the start of every round. */
export interface Invariant {
  readonly rule: "rounds";
  readonly loop: Loop;
  /** The loop's counter stands for the rounds so far, and each of its `operands` for a number that it carries. */
  readonly formula: Term;
  /** The unknowns whose mention makes the lemma relevant. */
  readonly owners: readonly Term[];
}

/** The term of such a lemma is arithmetic on `TOTAL`, `SHARED` and the limit alone. */
export interface AboutPauses {
  readonly crossings: readonly Crossing[];
  /** The shared numbers that `SHARED` stand for. */
  readonly names: readonly string[];
}

/** `formula` holds wherever a task resumes. */
export interface Relation extends AboutPauses {
  readonly rule: "pauses";
  readonly formula: Term;
}

/** Wherever a task resumes, `measure` is at least what that task has itself added to it. */
export interface Shares extends AboutPauses {
  readonly rule: "shares";
  readonly measure: Term;
}

/** In a run of which `given` is true, no round makes `number` smaller, so its prefix sums never exceed what it ends as. */
export interface Rising {
  readonly rule: "rising";
  readonly loop: Loop;
  readonly number: Carried;
  readonly given: Term;
}

/** The `runningSum` of `amount` over `from` rounds is at most that over `to`, if those are no fewer. */
export interface SumBound {
  readonly rule: "sum";
  readonly loop: Loop;
  readonly amount: Term;
  readonly from: Term;
  readonly to: Term;
  readonly owner: Term;
}

export type Lemma = Invariant | Relation | Shares | Rising | SumBound;

/** One thing that the kernel has accepted, and the unsatisfiable queries that showed it, as SMT-LIB. */
export type Step = ({ readonly lemmas: readonly Lemma[] } | { readonly impossible: readonly Term[] }) & {
  readonly queries: readonly (() => string)[];
};

/** In the order of acceptance. A step rests only on those before it. */
export type Certificate = readonly Step[];
