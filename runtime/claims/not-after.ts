import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Callable, Claim } from "../types.js";
import { broken, claimOf, watching } from "./common.js";
import { histories } from "./history.js";

export interface NotAfter<A extends unknown[]> {
  /** Safety: no call starts once a matching call of `earlier` has started. */
  notAfter<B extends unknown[], R>(earlier: Callable<B, R>, match?: (args: A, earlier: { args: B }) => boolean): Claim;
}

export const notAfter = (of: Selection): NotAfter<Args> => ({
  notAfter: (earlier, match) => claimOf(rule(of, unseal("effect", earlier), match as Callback)),
});

function rule(of: Selection, earlier: EffectRecord, match: Callback | undefined): Rule {
  const newHistory = histories<Pick<Call, "args">>(match, { side: 1, throwBreaks: true });
  return {
    ...watching(of, earlier),
    open() {
      const feed = of.open();
      const started = newHistory();
      const check = (item: Args): unknown =>
        started.candidates(item).some(({ value }) => !match || match(item, value)) &&
        broken(`a matching call of ${earlier.name} has started`);
      return {
        start(call) {
          feed(call, check);
          if (selects(earlier, call.effect) && (match || started.size === 0)) started.add({ args: call.args });
        },
      };
    },
  };
}
