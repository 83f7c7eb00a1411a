// `atMost` and `atLeast`, and the counts and sums that they bound.
import type { Args, Call, Callback, Monitor, Selection } from "../model.js";
import type { Claim, Key } from "../types.js";
import { show } from "../values.js";
import { broken, claimOf, itemRule, overReturned, watching } from "./common.js";
import { summand } from "./selection.js";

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

export function totals(of: Selection): Totals<Args> {
  const total = (select: Callback): Total => ({
    atMost: (limit) => atMost(of, select, undefined, limit),
    atLeast: (limit) => atLeast(of, select, limit),
  });
  return {
    count: () => total(one),
    sum: total,
    groupBy(key) {
      const sum = (select: Callback): Pick<Total, "atMost"> => ({
        atMost: (limit) => atMost(of, select, key, limit),
      });
      return { count: () => sum(one), sum };
    },
  };
}

/** Nothing is within a limit that is no number. */
const numeric = (limit: unknown): number => (typeof limit === "number" ? limit : NaN);

function atMost(of: Selection, select: Callback, keyOf: Callback | undefined, limit: number): Claim {
  const most = numeric(limit);
  // `withTotals` gives the same totals, but its array for each item would nearly double the cost of a call.
  const rule = itemRule(of, () => {
    let sum = 0;
    if (!keyOf && select === one) return () => ++sum <= most || broken(`total ${sum}`);
    if (!keyOf) return (item) => (sum += summand(select, item)) <= most || broken(`total ${sum}`);
    const totals = new Map<unknown, number>();
    return (item) => {
      const key = keyOf(...item);
      const total = (totals.get(key) ?? 0) + summand(select, item);
      totals.set(key, total);
      if (!(total <= most)) broken(`total ${total} for ${show(key)}`);
    };
  });
  const kind = `${keyOf ? "grouped " : ""}${select === one ? "count" : "sum"}` as const;
  const bound = { kind, of, select, keyOf, limit: most };
  return claimOf({ ...rule, isPerRun: true, bound });
}

function atLeast(of: Selection, select: Callback, limit: number): Claim {
  return claimOf({
    ...watching(of),
    open() {
      let total = 0;
      const monitor = overReturned(
        of,
        (item) => (total += summand(select, item)),
        () => total >= numeric(limit) || broken(`total ${total}`),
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
function inStartOrder(monitor: Required<Monitor>): Monitor {
  let first: Link | undefined;
  let last: Link | undefined;
  return {
    start(call) {
      monitor.start(call);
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
