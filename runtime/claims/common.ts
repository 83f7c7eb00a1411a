// What the claims have in common. A safety claim is judged as each call starts, before anything is known of its
// outcome. A completion claim counts only the calls that returned, and is judged only if the entry returns too.
import { selects } from "../adopted/paths.js";
import type { Args, Call, EffectRecord, Monitor, Rule, Source } from "../model.js";
import { seal } from "../registry.js";
import type { Claim } from "../types.js";

export function claimOf(...rules: Rule[]): Claim {
  return seal("claim", rules);
}

/** Stops a monitor. The run words it as a refusal, as it does anything that a layer's callback throws. */
export function broken(note: string): never {
  throw new Error(note);
}

export function watching(sources: Source[], other?: EffectRecord): (effect: EffectRecord) => boolean {
  return (effect) =>
    (other !== undefined && selects(other, effect)) || sources.some((source) => selects(source.effect, effect));
}

export function eachItem(sources: Source[], call: Call, visit: (item: Args) => void): void {
  for (const source of sources) if (selects(source.effect, call.effect)) source.each(call.args, visit);
}

/** A safety claim that looks at nothing but the items, one by one. `open` makes the check for one run. */
export function itemClaim(sources: Source[], open: () => (item: Args) => void): Claim {
  return claimOf({
    watches: watching(sources),
    open() {
      const check = open();
      return { start: (call) => eachItem(sources, call, check) };
    },
  });
}

export type CompletionMonitor = Required<Omit<Monitor, "start">>;

/** Gives `count` each call that returns. What it throws is kept for the end, since the entry may never return. */
export function overReturned(count: (call: Call) => void, judge: () => void): CompletionMonitor {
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
