import type { Args, Callback, Rule, Source } from "../model.js";
import { unseal } from "../registry.js";
import type { Claim, Key } from "../types.js";
import { broken, claimOf, eachItem, overReturned, watching } from "./common.js";
import type { Calls } from "./index.js";

export interface SharesValue<A extends unknown[]> {
  /** Completion: one of these calls has the same key as one of `other`. */
  sharesValue(other: Calls<A>, key: (...args: A) => Key): Claim;
}

export const sharesValue = (sources: Source[]): SharesValue<Args> => ({
  sharesValue: (other, key) => claimOf(rule(sources, unseal("calls", other), key)),
});

function rule(left: Source[], right: Source[], keyOf: Callback): Rule {
  return {
    watches: watching([...left, ...right]),
    open() {
      const leftKeys = new Set<unknown>();
      const rightKeys = new Set<unknown>();
      return overReturned(
        (call) => {
          eachItem(left, call, (item) => leftKeys.add(keyOf(...item)));
          eachItem(right, call, (item) => rightKeys.add(keyOf(...item)));
        },
        () => [...leftKeys].some((key) => rightKeys.has(key)) || broken("the calls that returned share no value"),
      );
    },
  };
}
