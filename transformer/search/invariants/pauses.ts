// Candidates for a total that overlapping tasks keep within its limit by shared variables, as in
// `if (sent++ >= 30) return`. The total is then as arbitrary after each `await` as the variables are.
import type { Tally } from "../../claims/tally.js";
import { atMost, isInteger, same } from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { numeral } from "../../evaluate/values/value.js";
import { SHARED, TOTAL } from "../../kernel/rules.js";
import { add, floor, le } from "../../smt/arithmetic.js";
import { and } from "../../smt/logic.js";
import { FALSE, type Term, ZERO } from "../../smt/term.js";
import type { Search } from "../search.js";
import { valid } from "./loops.js";

export function relationsUnder(limit: Num, total: Num, shared: Num): Term[] {
  const withinLimit = (a: Num): Term => atMost(a, limit);
  return [
    and(withinLimit(total), le(ZERO, total.real)),
    same(total, shared),
    atMost(total, shared),
    and(valid(total, shared), le(add(total.real, shared.real), floor(limit.real))),
    and(isInteger(total), valid(shared)),
    isInteger(shared),
    atMost(numeral(0), shared),
    withinLimit(shared),
  ];
}

export function sharedNames({ crossings }: Tally): string[] {
  const shared = crossings.flatMap(({ pause }) => pause.shared).filter(({ after }) => after.is !== FALSE);
  return [...new Set(shared.map(({ name }) => name))];
}

export function proposeAcrossPauses({ candidates }: Search, tally: Tally): void {
  const { crossings, bound } = tally;
  for (const name of sharedNames(tally)) {
    for (const formula of relationsUnder(bound.limit, TOTAL, SHARED[0]))
      candidates.propose({ rule: "pauses", crossings, names: [name], formula }, { group: crossings });
  }
}
