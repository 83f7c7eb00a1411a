// The language in which layers write claims. Each has a file here, with its type, its builder and its monitor.
// A claim about calls is listed twice: its type in `Calls`, and its builder in `callsFrom`.
import type { Args, Callback, Selection } from "../model.js";
import { seal, unseal } from "../registry.js";
import type { Callable, Key } from "../types.js";
import { after, type After } from "./after.js";
import { afterLatest, type AfterLatest } from "./after-latest.js";
import { distinct, type Distinct } from "./distinct.js";
import { every, type Every } from "./every.js";
import { SINK, type Sink } from "./flows.js";
import { followedBy, type FollowedBy } from "./followed-by.js";
import { none, type None } from "./none.js";
import { notAfter, type NotAfter } from "./not-after.js";
import { both, callsOf, steps, withTotals } from "./selection.js";
import { sharesValue, type SharesValue } from "./shares-value.js";
import { some, type Some } from "./some.js";
import { totals, type Totals } from "./totals.js";

export { acrossRuns } from "./across-runs.js";
export { allOf } from "./all-of.js";
export { type FlowOptions, logged, returned, type Sink } from "./flows.js";
export { onlyEffects } from "./only-effects.js";
export { state, type State } from "./state.js";
export type { Total } from "./totals.js";

/**
 * The calls that one run makes, in the order in which they start. A call counts even if it throws.
 *
 * Safety claims hold at every step of every run, however it ends. Completion claims hold whenever the entry returns
 * normally, and count only the calls that had done so too. A callback that throws breaks the claim.
 */
export interface Calls<A extends unknown[]>
  extends Every<A>, None, Distinct<A>, After<A>, AfterLatest<A>, NotAfter<A>, Some<A>, SharesValue<A>, Totals<A>, Sink {
  /** The calls that pass `test`. */
  where(test: (...args: A) => boolean): Calls<A>;
  /** One value for each call. */
  map<V>(select: (...args: A) => V): Calls<[V]>;
  /** Any number of values for each call. `select` must return an array. */
  flatMap<V>(select: (...args: A) => readonly V[]): Calls<[V]>;
  /** The calls of both, still in the order in which they start. */
  concat(other: Calls<A>): Calls<A>;
  /** Puts before each call's values the sum so far, this call included: over all calls, or over those with its key. */
  running(select: (...args: A) => number, key?: (...args: A) => Key): Calls<[total: number, ...A]>;
}

/** What an effect gave back in one run. */
export interface Results<A extends unknown[]> extends FollowedBy<A> {
  /** The results that pass `test`. */
  where(test: (...values: A) => boolean): Results<A>;
  /** One value for each result. */
  map<V>(select: (...values: A) => V): Results<[V]>;
  /** Any number of values for each result. `select` must return an array. */
  flatMap<V>(select: (...values: A) => readonly V[]): Results<[V]>;
}

/** The calls that one run makes to an effect, in the order in which they start. */
export function calls<A extends unknown[], R>(target: Callable<A, R>): Calls<A> {
  return callsFrom(callsOf(unseal("effect", target))) as Calls<A>;
}

/** What an effect gave back: `[result, ...args]` for each call that returned normally. */
export function results<A extends unknown[], R>(target: Callable<A, R>): Results<[Awaited<R>, ...A]> {
  return resultsFrom(callsOf(unseal("effect", target))) as Results<[Awaited<R>, ...A]>;
}

function resultsFrom(of: Selection): unknown {
  return Object.freeze({ ...steps(of, resultsFrom), ...followedBy(of) } satisfies Record<keyof Results<Args>, unknown>);
}

function callsFrom(of: Selection): unknown {
  return seal("calls", of, {
    ...steps(of, callsFrom),
    concat: (other: unknown) => callsFrom(both(of, unseal("calls", other))),
    running: (select: Callback, key?: Callback) => callsFrom(withTotals(of, select, key)),

    ...every(of),
    ...none(of),
    ...distinct(of),
    ...after(of),
    ...afterLatest(of),
    ...notAfter(of),
    ...some(of),
    ...sharesValue(of),
    ...totals(of),
    ...SINK,
  } satisfies Record<keyof Calls<Args>, unknown>);
}
