import type { Args, Source } from "../model.js";
import type { Claim, Key } from "../types.js";
import { show } from "../values.js";
import { broken, itemClaim } from "./common.js";

export interface Distinct<A extends unknown[]> {
  /** Safety: no two calls have the same key. */
  distinct(key: (...args: A) => Key): Claim;
}

export const distinct = (sources: Source[]): Distinct<Args> => ({
  distinct: (keyOf) =>
    itemClaim(sources, () => {
      const seen = new Set<Key>();
      return (item) => {
        const key = keyOf(...item);
        if (seen.has(key)) broken(`${show(key)} was used before`);
        seen.add(key);
      };
    }),
});
