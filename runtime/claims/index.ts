// The language in which layers write claims. Each has a file here, with its type, its builder and its monitor.
// A claim about calls is listed twice: its type in `Calls`, and its builder in `callsFrom`.
import type { Args, Source } from "../model.js";
import { seal, unseal } from "../registry.js";
import type { Callable } from "../types.js";
import { after, type After } from "./after.js";
import { broken } from "./common.js";
import { distinct, type Distinct } from "./distinct.js";
import { every, type Every } from "./every.js";
import { none, type None } from "./none.js";
import { notAfter, type NotAfter } from "./not-after.js";
import { sharesValue, type SharesValue } from "./shares-value.js";
import { some, type Some } from "./some.js";
import { totals, type Totals } from "./totals.js";

export { allOf } from "./all-of.js";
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
  extends Every<A>, None, Distinct<A>, After<A>, NotAfter<A>, Some<A>, SharesValue<A>, Totals<A> {
  /** The calls that pass `test`. */
  where(test: (...args: A) => boolean): Calls<A>;
  /** One value for each call. */
  map<V>(select: (...args: A) => V): Calls<[V]>;
  /** Any number of values for each call. `select` must return an array. */
  flatMap<V>(select: (...args: A) => readonly V[]): Calls<[V]>;
  /** The calls of both, still in the order in which they start. */
  concat(other: Calls<A>): Calls<A>;
}

/** The calls that one run makes to an effect, in the order in which they start. */
export function calls<A extends unknown[], R>(target: Callable<A, R>): Calls<A> {
  return callsFrom([{ effect: unseal("effect", target), each: (args, visit) => visit(args) }]) as unknown as Calls<A>;
}

function callsFrom(sources: Source[]): Calls<Args> {
  const through = <A extends Args>(step: Source["each"]): Calls<A> =>
    callsFrom(
      sources.map(({ effect, each }) => ({ effect, each: (args, visit) => each(args, (item) => step(item, visit)) })),
    ) as unknown as Calls<A>;

  return seal("calls", sources, {
    where: (test) => through((item, visit) => test(...item) && visit(item)),
    map: (select) => through((item, visit) => visit([select(...item)])),
    flatMap: (select) =>
      through((item, visit) => {
        const values = select(...item);
        if (!Array.isArray(values)) broken("`flatMap` did not get an array");
        for (const value of values) visit([value]);
      }),
    concat: (other) => callsFrom([...sources, ...unseal("calls", other)]),

    ...every(sources),
    ...none(sources),
    ...distinct(sources),
    ...after(sources),
    ...notAfter(sources),
    ...some(sources),
    ...sharesValue(sources),
    ...totals(sources),
  } satisfies Calls<Args>);
}
