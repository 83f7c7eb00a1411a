// The language in which layers write claims. Each claim becomes the rules that monitor it.
import type { Args, Callback, Rule, Write } from "./model.js";
import * as completion from "./monitors/completion.js";
import { broken } from "./monitors/items.js";
import * as safety from "./monitors/safety.js";
import { finalState } from "./monitors/state.js";
import { reserveName, seal, unseal, type Source } from "./registry.js";
import type { Callable, Calls, Claim, Key, State, StateWrite, Total } from "./types.js";

/** The calls that one run makes to an effect, in the order in which they start. */
export function calls<A extends unknown[], R>(target: Callable<A, R>): Calls<A> {
  return callsFrom([{ effect: unseal("effect", target), each: (args, visit) => visit(args) }]) as unknown as Calls<A>;
}

/** Holds when each of the claims does. */
export function allOf(...claims: [Claim, ...Claim[]]): Claim {
  return claimOf(...claims.flatMap((claim) => unseal("claim", claim)));
}

/**
 * A keyed piece of the world's state, which effects write through `sets`. Claims are about the keys that a run writes.
 * Each is assumed to have held `initial` before, and the receipt says so.
 */
export function state<V extends Key>(name: string, initial: V): State<V> {
  reserveName("state", name);
  const record = { name, initial };
  return Object.freeze<State<V>>({
    set: (key, value) => ({ state: record, key, value }) satisfies Write as unknown as StateWrite,
    onReturn: (test) => claimOf(finalState(record, test as Callback, false)),
    onExit: (test) => claimOf(finalState(record, test as Callback, true)),
  });
}

function claimOf(...rules: Rule[]): Claim {
  return seal("claim", rules);
}

const one = (): number => 1;

function callsFrom(sources: Source[]): Calls<Args> {
  const through = <A extends Args>(step: Source["each"]): Calls<A> =>
    callsFrom(
      sources.map(({ effect, each }) => ({ effect, each: (args, visit) => each(args, (item) => step(item, visit)) })),
    ) as unknown as Calls<A>;
  const total = (select: Callback): Total => ({
    atMost: (limit) => claimOf(safety.atMost(sources, select, limit)),
    atLeast: (limit) => claimOf(completion.atLeast(sources, select, limit, select !== one)),
  });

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

    every: (test) => claimOf(safety.every(sources, test)),
    none: () => claimOf(safety.none(sources)),
    distinct: (key) => claimOf(safety.distinct(sources, key)),
    after: (earlier, match) => claimOf(safety.after(sources, unseal("effect", earlier), match as Callback)),
    notAfter: (earlier, match) => claimOf(safety.notAfter(sources, unseal("effect", earlier), match as Callback)),

    some: (test) => claimOf(completion.some(sources, test)),
    sharesValue: (other, key) => claimOf(completion.sharesValue(sources, unseal("calls", other), key)),

    count: () => total(one),
    sum: total,
    groupBy(key) {
      const sum = (select: Callback): Pick<Total, "atMost"> => ({
        atMost: (limit) => claimOf(safety.atMostForEach(sources, key, select, limit)),
      });
      return { count: () => sum(one), sum };
    },
  } satisfies Calls<Args>);
}
