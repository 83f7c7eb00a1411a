// Candidates for code that keeps to a budget while it builds a list, and pays the list in a later loop: that the
// builder's own number bounds what the list so far would cost, and that the claim's total is that cost.
import type { LoopTotal } from "../../claims/tally.js";
import type { Loop, Quantity } from "../../evaluate/trace.js";
import { isInteger, same } from "../../evaluate/values/numbers.js";
import { double } from "../../kernel/recurrences.js";
import { le, negate, offset } from "../../smt/arithmetic.js";
import { and, eq } from "../../smt/logic.js";
import { substitute } from "../../smt/substitute.js";
import { subterms, type Term } from "../../smt/term.js";
import type { Search } from "../search.js";
import { change, operandOf, valid } from "./loops.js";

/** Not one that a table holds for each key. */
const isOwnNumber = ({ scope }: Loop, { role, owner }: Quantity): boolean =>
  role === "number" && owner?.args.length === scope.length + 1;

const isBeside = (a: Loop, b: Loop): boolean =>
  a.scope.length === b.scope.length && a.scope.every((outer, i) => b.scope[i] === outer);

/** `amount` is what one round adds to `total`. Gives the candidates about the total, and proposes those that they need. */
export function matchPlans(search: Search, loops: readonly Loop[], total: LoopTotal, amount: Term): Term[] {
  const { candidates, kernel } = search;
  const { loop } = total;
  const mentioned = subterms([loop.back.term]);
  const builders = loops.filter((other) => isBeside(other, loop));
  return builders.flatMap((builder) =>
    builder.quantities.flatMap((length) => {
      const built = substitute(length.head.real, builder.counter, builder.last);
      const budgets = builder.quantities.filter((q) => isOwnNumber(builder, q)).map((q) => operandOf(search, q));
      if (length.role !== "size" || !length.owner || !mentioned.has(built) || budgets.length === 0) return [];
      const sum = kernel.rules.runningSum(loop)(amount);
      const size = operandOf(search, length).real;
      const cost = substitute(sum, loop.counter, size);
      const relations = budgets.flatMap((budget) => [
        and(valid(budget), eq(cost, budget.real)),
        and(valid(budget), le(cost, negate(change(budget)))),
      ]);
      // They are told of the total, which no query about the builder mentions.
      const owner = total.head.real;
      for (const relation of [...relations, isInteger(double(cost))]) {
        const formula = and(le(size, built), relation);
        candidates.propose({ rule: "rounds", loop: builder, formula, owners: [owner] }, { group: length });
      }
      const from = offset(loop.counter, 1);
      candidates.propose({ rule: "sum", loop, amount, from, to: built, owner }, { group: sum, isOwn: true });
      return [same(operandOf(search, total), double(sum))];
    }),
  );
}
