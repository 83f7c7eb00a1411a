import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Callable, Claim } from "../types.js";
import { holds } from "../values.js";
import { broken, claimOf, watching } from "./common.js";
import { histories } from "./history.js";

export interface After<A extends unknown[]> {
  /** Safety: each call starts after a matching call of `earlier` has returned (or resolved) normally. */
  after<B extends unknown[], R>(
    earlier: Callable<B, R>,
    match?: (args: A, earlier: { args: B; result: Awaited<R> }) => boolean,
  ): Claim;
}

export const after = (of: Selection): After<Args> => ({
  after: (earlier, match) => claimOf(rule(of, unseal("effect", earlier), match as Callback)),
});

function rule(of: Selection, earlier: EffectRecord, match: Callback | undefined): Rule {
  const newHistory = histories<Pick<Call, "args" | "result">>(match, { side: 1, throwBreaks: false });
  return {
    ...watching(of, earlier),
    keeps: match && earlier,
    open() {
      const feed = of.open();
      const returned = newHistory();
      // The witness is most often the latest call.
      const check = (item: Args): unknown =>
        returned.candidates(item).findLast(({ value }) => !match || holds(match, [item, value])) ??
        broken(`no matching call of ${earlier.name} has returned`);
      return {
        start: (call) => feed(call, check),
        settle({ effect, outcome, args, result }) {
          if (selects(earlier, effect) && outcome === "returned" && (match || returned.size === 0))
            returned.add({ args, result });
        },
      };
    },
  };
}
