import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Callable, Claim } from "../types.js";
import { broken, claimOf, watching } from "./common.js";

export interface NotAfter<A extends unknown[]> {
  /** Safety: no call starts once a matching call of `earlier` has started. */
  notAfter<B extends unknown[], R>(earlier: Callable<B, R>, match?: (args: A, earlier: { args: B }) => boolean): Claim;
}

export const notAfter = (of: Selection): NotAfter<Args> => ({
  notAfter: (earlier, match) => claimOf(rule(of, unseal("effect", earlier), match as Callback)),
});

function rule(of: Selection, earlier: EffectRecord, match: Callback | undefined): Rule {
  return {
    ...watching(of, earlier),
    open() {
      const feed = of.open();
      const started: Pick<Call, "args">[] = [];
      const check = (item: Args): unknown =>
        started.some((call) => !match || match(item, call)) && broken(`a matching call of ${earlier.name} has started`);
      return {
        start(call) {
          feed(call, check);
          if (selects(earlier, call.effect)) started[match ? started.length : 0] = { args: call.args };
        },
      };
    },
  };
}
