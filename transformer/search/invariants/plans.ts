// For code that keeps to a budget while it builds a list, and pays the list in a later loop.
//
// `upTo(n)` is the sum of what the paying loop's first n rounds would add, leaving out what is negative. Sound
// because that is a definition, by which it never falls. That the builder's own number bounds it, and that it is the
// claim's total, are guesses like any other.
import type { Machine } from "../../evaluate/machine.js";
import type { Loop, Quantity } from "../../evaluate/trace.js";
import * as numbers from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { le, lt, max, negate, offset } from "../../smt/arithmetic.js";
import { and, eq, implies, ite } from "../../smt/logic.js";
import { substitute } from "../../smt/substitute.js";
import { define, FALSE, fresh, subterms, type Term, TRUE, ZERO } from "../../smt/term.js";
import { change, guess, type Moment, type Statement, valid } from "./loops.js";

const SUM = { low: 0, role: "double" } as const;
const double = (real: Term): Num => ({ nan: FALSE, real });

type Sum = (rounds: Term) => Term;

/** `stepped` is the same function, with its last step as a fact. Only one has that, or it would lead on for ever. */
function sumsOf({ scope, counter }: Loop, amount: Term): { upTo: Sum; stepped: Sum } {
  const [plain, unfolded] = ["sum", "stepped sum"].map((name) => fresh(name, "Real", [...scope, counter], SUM));
  const next = numbers.add(() => FALSE, double(plain!), double(max(ZERO, amount)));
  const previous = substitute(next.real, counter, offset(counter, -1));
  define(plain!, implies(eq(counter, ZERO), eq(plain!, ZERO)));
  define(unfolded!, and(eq(unfolded!, plain!), eq(plain!, ite(lt(ZERO, counter), previous, ZERO))));
  return {
    upTo: (rounds) => substitute(plain!, counter, rounds),
    stepped: (rounds) => substitute(unfolded!, counter, rounds),
  };
}

/** Not one that a table holds for each key. */
const isOwnNumber = ({ scope }: Loop, { role, owner }: Quantity): boolean =>
  role === "number" && owner?.args.length === scope.length + 1;

/** The sum for the list so far, as an unknown of the building loop, with guesses that its numbers bound it. */
function plannedIn(builder: Loop, length: Quantity, { upTo, stepped }: ReturnType<typeof sumsOf>): Term {
  const planned = fresh("planned", "Real", [...builder.scope, builder.counter], SUM);
  const built = substitute(length.head.real, builder.counter, builder.last);
  const isDefined = eq(planned, upTo(length.head.real));
  define(planned, isDefined);
  const sumAt = (at: Moment): Term => (at === "back" ? stepped : upTo)(length[at].real);
  const relations = builder.quantities
    .filter((q) => isOwnNumber(builder, q))
    .flatMap((q) => [
      (at: Moment): Term => and(valid(q[at]), eq(sumAt(at), q[at].real)),
      (at: Moment): Term => and(valid(q[at]), le(sumAt(at), negate(change(q, at)))),
    ]);
  // Both are true of a round that goes on. Saying so brings in what is known of the last round, and the guesses.
  const goesOn = (at: Moment): Term => (at === "back" ? and(lt(builder.counter, builder.last), isDefined) : TRUE);
  for (const relation of [...relations, (at: Moment): Term => numbers.isInteger(double(sumAt(at)))]) {
    const statement: Statement = (at) => implies(goesOn(at), and(le(length[at].real, built), relation(at)));
    guess(builder, [planned], statement, { group: length });
  }
  return substitute(planned, builder.counter, builder.last);
}

/** `amount` is what one round of `loop` adds to `total`. */
export function matchPlans(m: Machine, loop: Loop, total: Record<Moment, Num>, amount: Term): Statement[] {
  const mentioned = subterms([loop.back.term]);
  const builders = m.loops.filter(
    ({ scope, counter }) =>
      scope.length === loop.scope.length &&
      scope.every((outer, i) => loop.scope[i] === outer) &&
      !loop.scope.includes(counter),
  );
  return builders.flatMap((builder) =>
    builder.quantities.flatMap((length): Statement[] => {
      const built = substitute(length.head.real, builder.counter, builder.last);
      if (
        length.role !== "size" ||
        !length.owner ||
        !mentioned.has(built) ||
        !builder.quantities.some((q) => isOwnNumber(builder, q))
      )
        return [];
      const sums = sumsOf(loop, amount);
      const [next, planned] = [offset(loop.counter, 1), plannedIn(builder, length, sums)];
      // On the total, which no query about the builder mentions: it speaks of the builder's last round.
      const rising = implies(le(next, built), le(sums.stepped(next), planned));
      define(total.head.real, rising, { depth: 1 });
      return [(at, rounds) => numbers.same(total[at], double((at === "back" ? sums.stepped : sums.upTo)(rounds)))];
    }),
  );
}
