import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Callable, Claim } from "../types.js";
import { broken, claimOf, watching } from "./common.js";
import { histories } from "./history.js";

export interface AfterLatest<A extends unknown[]> {
  /** Safety: of the calls of `earlier` for which `same` holds, one has returned, and the last to do so matches. */
  afterLatest<B extends unknown[], R>(
    earlier: Callable<B, R>,
    same: (args: A, earlier: { args: B }) => boolean,
    match: (args: A, earlier: { args: B; result: Awaited<R> }) => boolean,
  ): Claim;
}

export const afterLatest = (of: Selection): AfterLatest<Args> => ({
  afterLatest: (earlier, same, match) =>
    claimOf(rule(of, unseal("effect", earlier), same as Callback, match as Callback)),
});

function rule(of: Selection, earlier: EffectRecord, same: Callback, match: Callback): Rule {
  const newHistory = histories<Pick<Call, "args" | "result">>(same, { side: 1, throwBreaks: true });
  return {
    ...watching(of, earlier),
    keeps: earlier,
    open() {
      const feed = of.open();
      const returned = newHistory();
      const check = (item: Args): void => {
        const latest = returned.candidates(item).findLast(({ value: { args } }) => same(item, { args }))?.value;
        if (!latest) broken(`no call of ${earlier.name} about the same thing has returned`);
        if (!match(item, latest)) broken(`the latest call of ${earlier.name} about the same thing does not match`);
      };
      return {
        start: (call) => feed(call, check),
        settle({ effect, outcome, args, result }) {
          if (selects(earlier, effect) && outcome === "returned") returned.add({ args, result }, { args });
        },
      };
    },
  };
}
