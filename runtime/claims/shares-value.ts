import type { Args, Callback, Rule, Selection } from "../model.js";
import { unseal } from "../registry.js";
import type { Claim, Key } from "../types.js";
import { broken, claimOf, overReturned, watching } from "./common.js";
import type { Calls } from "./index.js";
import { both, through } from "./selection.js";

export interface SharesValue<A extends unknown[]> {
  /** Completion: one of these calls has the same key as one of `other`. */
  sharesValue(other: Calls<A>, key: (...args: A) => Key): Claim;
}

export const sharesValue = (of: Selection): SharesValue<Args> => ({
  sharesValue: (other, key) => claimOf(rule(of, unseal("calls", other), key)),
});

function rule(left: Selection, right: Selection, keyOf: Callback): Rule {
  const keyed = (side: Selection, index: number): Selection =>
    through(side, () => (item, visit) => visit([index, keyOf(...item)]));
  const of = both(keyed(left, 0), keyed(right, 1));
  return {
    ...watching(of),
    open() {
      const keys = [new Set<unknown>(), new Set<unknown>()] as const;
      return overReturned(
        of,
        ([side, key]) => keys[side as 0 | 1].add(key),
        () => [...keys[0]].some((key) => keys[1].has(key)) || broken("the calls that returned share no value"),
      );
    },
  };
}
