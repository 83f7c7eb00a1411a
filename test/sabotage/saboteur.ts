// Stands in for search. It offers the kernel wrong and random lemmas and facts, and then says that all is proved.
import { SHARED, TOTAL } from "../../transformer/kernel/rules.js";
import { factsFor } from "../../transformer/search/facts/closure.js";
import { Search as Honest } from "../../transformer/search/search.js";
import { le, min, offset, subtract } from "../../transformer/smt/arithmetic.js";
import { any, eq, not, or } from "../../transformer/smt/logic.js";
import { substitute } from "../../transformer/smt/substitute.js";
import { constant, FALSE, TRUE, ZERO } from "../../transformer/smt/term.js";

const TRIES = 12;
const MAX_LOOPS = 3;

export class Search extends Honest {
  seed = 1;
  hasTried = false;

  pick(items) {
    this.seed = (this.seed * 48271) % 2147483647;
    return items[this.seed % items.length];
  }

  /** Each unknown that a loop carries, in this round, the next, the first and the last. */
  get unknowns() {
    return [...this.kernel.demands.loops].slice(-MAX_LOOPS).flatMap(([{ counter, last }, numbers]) => {
      const heads = numbers.map(({ head }) => head.real);
      const rounds = [counter, offset(counter, 1), ZERO, last];
      return [last, ...heads.flatMap((head) => rounds.map((round) => substitute(head, counter, round)))];
    });
  }

  /** Every premise that it can get, about later rounds too, and formulas that are none. */
  choose(goal) {
    const forged = [FALSE, not(goal)];
    return (premises) => ({
      effort: 0.05,
      facts: [
        ...factsFor([goal, ...this.unknowns], { depth: 0, premises, admits: () => true }),
        ...this.unknowns.map((unknown) => premises.factAt({ params: [], body: FALSE }, unknown)),
        ...forged,
      ],
      guide: { key: 0, interprets: false, lacking: () => forged },
    });
  }

  randomLemma(goal) {
    const { loops, sharedTotals } = this.kernel.demands;
    const [loop, numbers] = this.pick([...loops].slice(-MAX_LOOPS));
    const number = this.pick(numbers.length > 0 ? numbers : [...loops.values()].flat());
    const limit = this.pick([0, 1, 2, 10, 100].map(constant));
    const crossings = this.pick(sharedTotals);
    if (crossings?.length && this.pick([true, false])) {
      const [names, shared] = [[crossings[0].pause.shared[0]?.name], SHARED[0].real];
      const formula = this.pick([FALSE, le(TOTAL.real, limit), eq(TOTAL.real, shared), not(goal)]);
      const measure = subtract(this.pick([shared, limit, min(shared, limit), SHARED[1].real]), TOTAL.real);
      return { rule: this.pick(["pauses", "shares"]), crossings, names, formula, measure };
    }
    const given = this.pick([not(FALSE), goal, le(loop.counter, limit)]);
    if (number && this.pick([true, false, false, false])) return { rule: "rising", loop, number, given };
    // A copy that never changes, which the trace knows nothing of.
    const forged = number && { ...number, back: number.head };
    const value = number ? this.kernel.rules.operands.of(this.pick([number, number, forged])).real : loop.counter;
    const formula = this.pick([
      le(value, limit),
      eq(value, number?.entry.real ?? ZERO),
      le(loop.counter, limit),
      or(eq(loop.counter, ZERO), not(goal)),
      or(eq(loop.counter, ZERO), le(loop.last, ZERO)),
    ]);
    return { rule: "rounds", loop, formula, owners: [loop.last, ...numbers.map(({ head }) => head.real)] };
  }

  lieAbout(goals) {
    this.kernel.refute(goals, this.choose(any(goals)));
    return { is: "unsat", script: () => "" };
  }

  /** It lies about which calls can be reached. A lie about an `ensures` would only get the entry refused as vacuous. */
  quickly(goals, depth, isRead) {
    return isRead ? this.lieAbout(goals) : super.quickly(goals, depth);
  }

  thoroughly(goals) {
    const goal = any(goals);
    const tries = this.hasTried || goal === FALSE || this.kernel.demands.loops.size === 0 ? 0 : TRIES;
    this.hasTried ||= tries > 0;
    for (let i = 0; i < tries; i++) {
      const groups = Array.from({ length: this.pick([1, 1, 2]) }, () => [this.randomLemma(goal)]);
      this.kernel.admit(groups, () => this.choose(TRUE));
    }
    return this.lieAbout(goals);
  }
}
