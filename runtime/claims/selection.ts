// The steps by which a claim picks its items from calls.
import { selects } from "../adopted/paths.js";
import type { Args, Callback, EffectRecord, Selection } from "../model.js";
import { broken } from "./common.js";

type Step = (item: Args, visit: (item: Args) => void) => void;

export const callsOf = (effect: EffectRecord): Selection => ({
  effects: [effect],
  isPlain: true,
  open: () => (call, visit) => selects(effect, call.effect) && visit(call.args),
});

/** `open` makes the step for one run. */
export const through = (of: Selection, open: () => Step): Selection => ({
  ...of,
  isPlain: false,
  open() {
    const [feed, step] = [of.open(), open()];
    return (call, visit) => feed(call, (item) => step(item, visit));
  },
});

/** The methods that `Calls` and `Results` share. `wrap` makes one of those from a selection. */
export const steps = <T>(
  of: Selection,
  wrap: (of: Selection) => T,
): Record<"where" | "map" | "flatMap", (fn: Callback) => T> => ({
  where: (test) => wrap(through(of, () => (item, visit) => test(...item) && visit(item))),
  map: (select) => wrap(through(of, () => (item, visit) => visit([select(...item)]))),
  flatMap: (select) =>
    wrap(
      through(of, () => (item, visit) => {
        const values = select(...item);
        if (!Array.isArray(values)) broken("`flatMap` did not get an array");
        for (const value of values) visit([value]);
      }),
    ),
});

export const both = (first: Selection, second: Selection): Selection => ({
  effects: [...first.effects, ...second.effects],
  isRunning: first.isRunning || second.isRunning,
  open() {
    const feeds = [first.open(), second.open()];
    return (call, visit) => feeds.forEach((feed) => feed(call, visit));
  },
});

export function summand(select: Callback, item: Args): number {
  const value = select(...item);
  return typeof value === "number" ? value : broken(`it adds a value of type ${typeof value}`);
}

export const withTotals = (of: Selection, select: Callback, keyOf?: Callback): Selection =>
  through({ ...of, isRunning: true }, () => {
    const totals = new Map<unknown, number>();
    return (item, visit) => {
      const key = keyOf?.(...item);
      const total = (totals.get(key) ?? 0) + summand(select, item);
      totals.set(key, total);
      visit([total, ...item]);
    };
  });
