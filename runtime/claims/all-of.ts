import { unseal } from "../registry.js";
import type { Claim } from "../types.js";
import { claimOf } from "./common.js";

/** Holds when each of the claims does. */
export function allOf(...claims: [Claim, ...Claim[]]): Claim {
  return claimOf(...claims.flatMap((claim) => unseal("claim", claim)));
}
