// Safety claims are judged as each call starts, before anything is known of its outcome.
import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule } from "../model.js";
import type { Source } from "../registry.js";
import { holds, show } from "../values.js";
import { broken, eachItem, summand, watching } from "./items.js";

/** A rule that looks at nothing but the items, one by one. `open` makes the check for one run. */
function itemRule(sources: Source[], open: () => (item: Args) => void): Rule {
  return {
    watches: watching(sources),
    open() {
      const check = open();
      return { start: (call) => eachItem(sources, call, check) };
    },
  };
}

export function every(sources: Source[], test: Callback): Rule {
  return itemRule(sources, () => (item) => test(...item) || broken("its arguments are not allowed"));
}

export function none(sources: Source[]): Rule {
  return itemRule(sources, () => () => broken("no such call is allowed"));
}

export function distinct(sources: Source[], keyOf: Callback): Rule {
  return itemRule(sources, () => {
    const seen = new Set<unknown>();
    return (item) => {
      const key = keyOf(...item);
      if (seen.has(key)) broken(`${show(key)} was used before`);
      seen.add(key);
    };
  });
}

export function atMost(sources: Source[], select: Callback, limit: number): Rule {
  return itemRule(sources, () => {
    let total = 0;
    return (item) => (total += summand(select, item)) <= limit || broken(`total ${total}`);
  });
}

export function atMostForEach(sources: Source[], keyOf: Callback, select: Callback, limit: number): Rule {
  return itemRule(sources, () => {
    const totals = new Map<unknown, number>();
    return (item) => {
      const key = keyOf(...item);
      const total = (totals.get(key) ?? 0) + summand(select, item);
      totals.set(key, total);
      if (!(total <= limit)) broken(`total ${total} for ${show(key)}`);
    };
  });
}

export function after(sources: Source[], earlier: EffectRecord, match: Callback | undefined): Rule {
  return {
    watches: watching(sources, earlier),
    keeps: match && earlier,
    open() {
      const returned: Pick<Call, "args" | "result">[] = [];
      // The witness is most often the latest call.
      const check = (item: Args): unknown =>
        returned.findLast((call) => !match || holds(match, [item, call])) ??
        broken(`no matching call of ${earlier.name} has returned`);
      return {
        start: (call) => eachItem(sources, call, check),
        settle({ effect, outcome, args, result }) {
          if (selects(earlier, effect) && outcome === "returned")
            returned[match ? returned.length : 0] = { args, result };
        },
      };
    },
  };
}

export function notAfter(sources: Source[], earlier: EffectRecord, match: Callback | undefined): Rule {
  return {
    watches: watching(sources, earlier),
    open() {
      const started: Pick<Call, "args">[] = [];
      const check = (item: Args): unknown =>
        started.some((call) => !match || match(item, call)) && broken(`a matching call of ${earlier.name} has started`);
      return {
        start(call) {
          eachItem(sources, call, check);
          if (selects(earlier, call.effect)) started[match ? started.length : 0] = { args: call.args };
        },
      };
    },
  };
}

export function onlyEffects(allowed: EffectRecord[]): Rule {
  return {
    watches: (effect) => !allowed.some((target) => selects(target, effect)),
    open: () => ({ start: () => broken("it is not listed") }),
  };
}
