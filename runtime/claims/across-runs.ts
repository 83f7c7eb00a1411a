// A limit over all runs. It has no monitor: the gate reserves each call in the ledger.
import type { Rule } from "../model.js";
import { unseal } from "../registry.js";
import type { Claim } from "../types.js";
import { claimOf } from "./common.js";

/**
 * Holds an `atMost` or a `distinct`, or an `allOf` of them, over all runs, in all processes, that share the ledger
 * (`ts-surety/ledger`): for ever, or in any window of `seconds`. It is enforced, not proved: the call that would break
 * it is refused as `quota`, which the program may catch.
 *
 * @example
 * export const paidOnce = contract("bank.paidOnce", () => acrossRuns("invoices", calls(pay).distinct((id) => id)));
 */
export function acrossRuns(account: string, claim: Claim, window?: { seconds: number }): Claim {
  if (typeof account !== "string") throw new TypeError("acrossRuns takes the name of an account, then a claim.");
  const seconds = window === undefined ? Infinity : window?.seconds;
  if (typeof seconds !== "number" || !(seconds > 0)) {
    throw new TypeError("The window of acrossRuns needs `seconds`, above 0. Leave the window out for ever.");
  }
  const kinds: string[] = [];
  const across = ({ watches, bound }: Rule): Rule => {
    if (!bound) throw new TypeError("acrossRuns takes only `atMost` and `distinct` claims, or an `allOf` of them.");
    if (bound.of.isRunning) throw new TypeError("acrossRuns cannot take `running`, which is a total of one run.");
    // Nothing but its place tells a claim from another of its kind, from one deployment to the next.
    kinds.push(bound.kind);
    const place = kinds.filter((kind) => kind === bound.kind).length;
    const name = place === 1 ? bound.kind : `${bound.kind} ${place}`;
    return { watches, quota: { ...bound, account, claim: name, seconds }, open: () => ({}) };
  };
  return claimOf(...unseal("claim", claim).map(across));
}
