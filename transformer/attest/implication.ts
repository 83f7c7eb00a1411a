// Whether one use of a contract implies another. The build has shown from the claims which way each argument tightens.
import { canonicalJson, type Datum } from "../../runtime/datum.js";
import type { Tighter } from "../../runtime/receipt.js";

interface Use {
  name: string;
  args: Datum[];
}

const isEqual = (a: Datum, b: Datum): boolean => canonicalJson(a) === canonicalJson(b);

function isWithin(part: Datum[], whole: Datum[]): boolean {
  const members = new Set(whole.map(canonicalJson));
  return part.every((item) => members.has(canonicalJson(item)));
}

/** `shownFor` is the argument of the type that the way was shown for. */
function isTighter(way: Tighter | null | undefined, a: Datum, b: Datum, shownFor: Datum): boolean {
  if (typeof a === "number" && typeof b === "number") return way === "lower" ? a < b : way === "higher" && a > b;
  if (!Array.isArray(a) || !Array.isArray(b) || !Array.isArray(shownFor)) return false;
  if (![...a, ...b].every((item) => typeof item === typeof (shownFor[0] ?? ""))) return false;
  return way === "subset" ? isWithin(a, b) : way === "superset" && isWithin(b, a);
}

/** Both must be of one definition of the contract. `proved` is whichever of them a build has recorded. */
export function implies(a: Use, b: Use, proved: Use & { tighter?: (Tighter | null)[] }): boolean {
  if (a.name !== b.name) return false;
  if (a.name === "onlyEffects") return isWithin(a.args, b.args);
  const fits = (arg: Datum, i: number): boolean =>
    isEqual(arg, b.args[i]!) || isTighter(proved.tighter?.[i], arg, b.args[i]!, proved.args[i]!);
  return a.args.length === b.args.length && a.args.every(fits);
}
