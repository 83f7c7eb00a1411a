import type { Source } from "../model.js";
import type { Claim } from "../types.js";
import { broken, itemClaim } from "./common.js";

export interface None {
  /** Safety: there is no such call. */
  none(): Claim;
}

export const none = (sources: Source[]): None => ({
  none: () => itemClaim(sources, () => () => broken("no such call is allowed")),
});
