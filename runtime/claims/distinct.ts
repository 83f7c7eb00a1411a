import type { Args, Callback, Rule, Selection } from "../model.js";
import type { Claim, Key } from "../types.js";
import { show } from "../values.js";
import { broken, claimOf, itemRule } from "./common.js";

export interface Distinct<A extends unknown[]> {
  /** Safety: no two calls have the same key. */
  distinct(key: (...args: A) => Key): Claim;
}

export const distinct = (of: Selection): Distinct<Args> => ({
  distinct: (keyOf) =>
    claimOf({ ...rule(of, keyOf), isPerRun: true, bound: { kind: "distinct", of, select: () => 1, keyOf, limit: 1 } }),
});

function rule(of: Selection, keyOf: Callback): Rule {
  return itemRule(of, () => {
    const seen = new Set<unknown>();
    return (item) => {
      const key = keyOf(...item);
      if (seen.has(key)) broken(`${show(key)} was used before`);
      seen.add(key);
    };
  });
}
