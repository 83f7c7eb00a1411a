import type { Selection } from "../model.js";
import type { Claim } from "../types.js";
import { broken, claimOf, itemRule } from "./common.js";

export interface None {
  /** Safety: there is no such call. */
  none(): Claim;
}

export const none = (of: Selection): None => ({
  none: () => claimOf(itemRule(of, () => () => broken("no such call is allowed"))),
});
