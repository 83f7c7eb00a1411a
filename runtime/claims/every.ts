import type { Args, Selection } from "../model.js";
import type { Claim } from "../types.js";
import { broken, claimOf, itemRule } from "./common.js";

export interface Every<A extends unknown[]> {
  /** Safety: each call passes `test`. */
  every(test: (...args: A) => boolean): Claim;
}

export const every = (of: Selection): Every<Args> => ({
  every: (test) => claimOf(itemRule(of, () => (item) => test(...item) || broken("its arguments are not allowed"))),
});
