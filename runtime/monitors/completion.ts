// Completion claims count only the calls that returned, and are judged only if the entry returns too.
import type { Args, Call, Callback, Monitor, Rule } from "../model.js";
import type { Source } from "../registry.js";
import { holds } from "../values.js";
import { broken, eachItem, summand, watching } from "./items.js";

/** Gives `count` each call that returns. What it throws is kept for the end, since the entry may never return. */
function overReturned(count: (call: Call) => void, judge: () => void): Required<Omit<Monitor, "start">> {
  let fault: { error: unknown } | undefined;
  return {
    settle(call) {
      try {
        if (call.outcome === "returned") count(call);
      } catch (error) {
        fault ??= { error };
      }
    },
    end(entryThrew) {
      if (entryThrew) return;
      if (fault) throw fault.error;
      judge();
    },
  };
}

export function some(sources: Source[], test: Callback): Rule {
  return {
    watches: watching(sources),
    open() {
      let found = false;
      return overReturned(
        (call) => eachItem(sources, call, (item) => (found ||= holds(test, item))),
        () => found || broken("no such call has returned"),
      );
    },
  };
}

export function sharesValue(left: Source[], right: Source[], keyOf: Callback): Rule {
  return {
    watches: watching([...left, ...right]),
    open() {
      const leftKeys = new Set<unknown>();
      const rightKeys = new Set<unknown>();
      return overReturned(
        (call) => {
          eachItem(left, call, (item) => leftKeys.add(keyOf(...item)));
          eachItem(right, call, (item) => rightKeys.add(keyOf(...item)));
        },
        () => [...leftKeys].some((key) => rightKeys.has(key)) || broken("the calls that returned share no value"),
      );
    },
  };
}

/** `ordered` is for sums: rounding makes the order matter, and calls may return in another than they started in. */
export function atLeast(sources: Source[], select: Callback, limit: number, ordered: boolean): Rule {
  return {
    watches: watching(sources),
    open() {
      let total = 0;
      const add = (item: Args): number => (total += summand(select, item));
      const monitor = overReturned(
        (call) => eachItem(sources, call, add),
        () => total >= limit || broken(`total ${total}`),
      );
      return ordered ? inStartOrder(monitor) : monitor;
    },
  };
}

interface Link {
  call: Call;
  next?: Link;
}

/** Holds a call back until those before it have settled, so it keeps only what started since the oldest pending one. */
function inStartOrder(monitor: Required<Omit<Monitor, "start">>): Monitor {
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
