import type { Args, Source } from "../model.js";
import type { Claim } from "../types.js";
import { broken, itemClaim } from "./common.js";

export interface Every<A extends unknown[]> {
  /** Safety: each call passes `test`. */
  every(test: (...args: A) => boolean): Claim;
}

export const every = (sources: Source[]): Every<Args> => ({
  every: (test) => itemClaim(sources, () => (item) => test(...item) || broken("its arguments are not allowed")),
});
