// What the claims have in common. A safety claim is judged as each call starts, before anything is known of its
// outcome. A completion claim counts only the calls that returned, and is judged only if the entry returns too.
import { selects } from "../adopted/paths.js";
import type { Args, Call, EffectRecord, Monitor, Rule, Selection } from "../model.js";
import { seal } from "../registry.js";
import type { Claim } from "../types.js";

export function claimOf(...rules: Rule[]): Claim {
  return seal("claim", rules);
}

/** Stops a monitor. The run words it as a refusal, as it does anything that a layer's callback throws. */
export function broken(note: string): never {
  throw new Error(note);
}

/** The part of a rule that says which calls it is shown: those of the selection, and of `others`. */
export function watching({ effects, isRunning }: Selection, ...others: EffectRecord[]): Omit<Rule, "open"> {
  const watched = [...effects, ...others];
  return { watches: (effect) => watched.some((each) => selects(each, effect)), isPerRun: isRunning };
}

/** A safety rule that looks at nothing but the items, one by one. `open` makes the check for one run. */
export function itemRule(of: Selection, open: () => (item: Args) => void): Rule {
  return {
    ...watching(of),
    open() {
      const check = open();
      if (of.isPlain) return { start: (call) => check(call.args) };
      const feed = of.open();
      return { start: (call) => feed(call, check) };
    },
  };
}

/** What a call gave a completion claim: its items, or else what the selection threw. */
type Taken = { items: Args[] } | { error: unknown };

/** Gives `count` the items of each call that returns. What is thrown is kept for the end: the entry may never return. */
export function overReturned(of: Selection, count: (item: Args) => void, judge: () => void): Required<Monitor> {
  const feed = of.open();
  const pending = new Map<Call, Taken>();
  let fault: { error: unknown } | undefined;
  return {
    start(call) {
      const items: Args[] = [];
      try {
        feed(call, (item) => items.push(item));
        pending.set(call, { items });
      } catch (error) {
        pending.set(call, { error });
      }
    },
    settle(call) {
      const taken = pending.get(call)!;
      pending.delete(call);
      if (call.outcome !== "returned") return;
      if ("error" in taken) return void (fault ??= taken);
      try {
        for (const item of taken.items) count(item);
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
