// Candidates for a count that only goes up at a few known keys, in a loop over the keys of an object. Each comes once.
import { POSITION } from "../../evaluate/language/enumerate.js";
import type { Loop } from "../../evaluate/trace.js";
import type { Num } from "../../evaluate/values/types.js";
import { add, le, subtract, within } from "../../smt/arithmetic.js";
import { ite } from "../../smt/logic.js";
import { rebuild } from "../../smt/substitute.js";
import { isConstant, ONE, subterms, type Term, ZERO } from "../../smt/term.js";
import type { Search } from "../search.js";

const MAX_KEYS = 12;

/** `conditions` decide whether a round adds to `count`. */
export function oncePerKey(
  search: Search,
  loop: Loop,
  count: Num & { entry: Num },
  conditions: readonly Term[],
): Term[] {
  const tests = [...subterms(conditions, (term) => term.free.includes(loop.counter))].filter(({ op }) => op === "eq");
  const sides = tests.flatMap(({ args }) => args.flatMap((side) => (side.op === "key" ? side.args : side)));
  const keys = [...new Set(sides.filter((side) => side.sort === "String" && isConstant(side)))];
  if (keys.length === 0 || keys.length > MAX_KEYS) return [];
  const near = subterms(search.known(tests, 1));
  const listings = new Map(
    [...near].filter(({ symbol }) => symbol?.name === POSITION).map((each) => [each.symbol, each]),
  );
  return [...listings.values()].flatMap((position) => {
    const places = keys.map((key) => rebuild(position, position.args.with(-1, key)));
    if (!places.every(({ free }) => free.every((counter) => loop.scope.includes(counter)))) return [];
    const passed = places.reduce((sum, place) => add(sum, ite(within(place, loop.counter), ONE, ZERO)), ZERO);
    return le(subtract(count.real, count.entry.real), passed);
  });
}
