// `atMost` and `atLeast`, and the counts and sums that they bound.
import type { Args, Call, Callback, Monitor, Source } from "../model.js";
import type { Claim, Key } from "../types.js";
import { show } from "../values.js";
import { broken, claimOf, eachItem, itemClaim, overReturned, watching, type CompletionMonitor } from "./common.js";

export interface Totals<A extends unknown[]> {
  /** How many calls there are. */
  count(): Total;
  /** JavaScript's `+`, from 0, in call order. */
  sum(select: (...args: A) => number): Total;
  /** A separate total for each key. */
  groupBy(key: (...args: A) => Key): {
    count(): Pick<Total, "atMost">;
    sum(select: (...args: A) => number): Pick<Total, "atMost">;
  };
}

/** A running total over calls. */
export interface Total {
  /** Safety: `total <= limit` after every call. */
  atMost(limit: number): Claim;
  /** Completion: `total >= limit`. */
  atLeast(limit: number): Claim;
}

const one = (): number => 1;

export function totals(sources: Source[]): Totals<Args> {
  const total = (select: Callback): Total => ({
    atMost: (limit) => atMost(sources, select, limit),
    atLeast: (limit) => atLeast(sources, select, limit),
  });
  return {
    count: () => total(one),
    sum: total,
    groupBy(key) {
      const sum = (select: Callback): Pick<Total, "atMost"> => ({
        atMost: (limit) => atMostForEach(sources, key, select, limit),
      });
      return { count: () => sum(one), sum };
    },
  };
}

function summand(select: Callback, item: Args): number {
  const value = select(...item);
  return typeof value === "number" ? value : broken(`it adds a value of type ${typeof value}`);
}

function atMost(sources: Source[], select: Callback, limit: number): Claim {
  return itemClaim(sources, () => {
    let total = 0;
    return (item) => (total += summand(select, item)) <= limit || broken(`total ${total}`);
  });
}

function atMostForEach(sources: Source[], keyOf: Callback, select: Callback, limit: number): Claim {
  return itemClaim(sources, () => {
    const totals = new Map<unknown, number>();
    return (item) => {
      const key = keyOf(...item);
      const total = (totals.get(key) ?? 0) + summand(select, item);
      totals.set(key, total);
      if (!(total <= limit)) broken(`total ${total} for ${show(key)}`);
    };
  });
}

function atLeast(sources: Source[], select: Callback, limit: number): Claim {
  return claimOf({
    watches: watching(sources),
    open() {
      let total = 0;
      const add = (item: Args): number => (total += summand(select, item));
      const monitor = overReturned(
        (call) => eachItem(sources, call, add),
        () => total >= limit || broken(`total ${total}`),
      );
      // Rounding makes the order of a sum matter, and calls may return in another than they started in.
      return select === one ? monitor : inStartOrder(monitor);
    },
  });
}

interface Link {
  call: Call;
  next?: Link;
}

/** Holds a call back until those before it have settled, so it keeps only what started since the oldest pending one. */
function inStartOrder(monitor: CompletionMonitor): Monitor {
  let first: Link | undefined;
  let last: Link | undefined;
  return {
    start(call) {
      const link = { call };
      if (first) last!.next = link;
      else first = link;
      last = link;
    },
    settle() {
      for (; first && first.call.outcome !== "pending"; first = first.next) monitor.settle(first.call);
    },
    end(entryThrew) {
      for (; first; first = first.next) monitor.settle(first.call);
      monitor.end(entryThrew);
    },
  };
}
