import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Callable, Claim } from "../types.js";
import { holds } from "../values.js";
import { broken, claimOf, watching } from "./common.js";
import { histories } from "./history.js";

export interface FollowedBy<A extends unknown[]> {
  /** Completion: for each one, a matching call of `later` started after it, and returned normally. */
  followedBy<B extends unknown[], R>(later: Callable<B, R>, match?: (values: A, later: B) => boolean): Claim;
}

export const followedBy = (of: Selection): FollowedBy<Args> => ({
  followedBy: (later, match) => claimOf(rule(of, unseal("effect", later), match as Callback)),
});

function rule(of: Selection, later: EffectRecord, match: Callback | undefined): Rule {
  const newHistory = histories<Args>(match, { side: 0, throwBreaks: false });
  return {
    ...watching(of, later),
    keeps: of.effects[0],
    open() {
      const feed = of.open();
      /** The items that nothing has followed yet. */
      const waiting = newHistory();
      /** For each pending call of `later`, how many items came before it. */
      const started = new Map<Call, number>();
      let fault: { error: unknown } | undefined;
      return {
        start(call) {
          if (selects(later, call.effect)) started.set(call, waiting.added);
        },
        settle(call) {
          const before = started.get(call) ?? 0;
          started.delete(call);
          if (call.outcome !== "returned") return;
          if (before > 0) waiting.remove(call.args, before, (item) => !match || holds(match, [item, call.args]));
          try {
            feed({ effect: call.effect, args: [call.result, ...call.args] }, (item) => waiting.add(item));
          } catch (error) {
            fault ??= { error };
          }
        },
        end(entryThrew) {
          if (entryThrew) return;
          if (fault) throw fault.error;
          if (waiting.size > 0)
            broken(`no matching call of ${later.name} had followed ${waiting.size} of ${waiting.added}`);
        },
      };
    },
  };
}
