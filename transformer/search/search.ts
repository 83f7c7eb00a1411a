// Puts questions about one run to the kernel, with the facts and the invariants that they seem to need.
// Nothing in this folder is trusted: a poor choice, or a bug, can only cost a proof.
import type { Kernel } from "../kernel/kernel.js";
import type { Answer } from "../smt/check.js";
import { and, any } from "../smt/logic.js";
import { type Depth, numberOf, subterms, type Term, TRUE } from "../smt/term.js";
import { chooser } from "./facts/chooser.js";
import { factsFor } from "./facts/closure.js";
import { Candidates } from "./invariants/candidates.js";

/** How far facts are followed for a question that is about one call, and not about what led to it. */
const NEARBY = 12;

export class Search {
  readonly candidates: Candidates;
  /** The goals that follow one item through the run. */
  readonly ofItems = new Set<Term>();

  constructor(readonly kernel: Kernel) {
    this.candidates = new Candidates(kernel);
  }

  /** The facts about `goals`, with the invariants that have been accepted. */
  known(goals: readonly Term[], depth: 0 | 1): Term[] {
    return factsFor(goals, { depth, premises: this.kernel.premises(), admits: () => true });
  }

  /** Whether one of `goals` can hold, by what has been accepted so far. With `isRead`, a model says which. */
  quickly(goals: readonly Term[], depth: Depth = 0, isRead = false): Answer {
    const goal = any(goals);
    if (goal === TRUE && !isRead) return { is: "sat", model: new Map() };
    const question = { strings: depth > 0, read: isRead ? goals : undefined, effort: depth === 2 ? 2 : 1 };
    const followsItem = goals.some((each) => this.ofItems.has(each)) || undefined;
    return this.kernel.refute(goals, chooser({ goal, roots: isRead ? goals : [goal], depth, followsItem }, question));
  }

  /** Whether `subject` can hold where `context` does, by the facts near to `subject`. */
  about(subject: Term, context: Term): Answer {
    const goal = and(context, subject);
    const choose = chooser({ goal, roots: [subject], depth: 2, reach: NEARBY }, { strings: true, effort: 2 });
    return this.kernel.refute([goal], choose);
  }

  /** As `quickly`, once the candidate invariants that they depend on are settled. */
  thoroughly(goals: readonly Term[], depth: Depth): Answer {
    const goal = any(goals);
    // The deepest query may take the solver's whole effort to find what an invariant would rule out.
    if (depth === 2) this.candidates.settle(goal, depth);
    const answer = this.quickly(goals, depth);
    const hasMore = answer.is !== "unsat" && goal !== TRUE && this.candidates.settle(goal, depth);
    return hasMore ? this.quickly(goals, depth) : answer;
  }

  /** Tries at every depth. */
  rulesOut(goals: readonly Term[]): boolean {
    return ([0, 1, 2] as const).some((depth) => this.thoroughly(goals, depth).is === "unsat");
  }

  /** The least whole number up to `cap` that `tooSmall` is impossible for. It is impossible for all above that. */
  least(tooSmall: (bound: number) => Term, cap: number, depth: Depth): number | undefined {
    const enough = (bound: number): boolean => this.candidates.seemsImpossible(tooSmall(bound), depth);
    if (!enough(cap)) return undefined;
    let [low, high] = [-1, cap];
    const narrow = (probe: number): void => void (enough(probe) ? (high = probe) : (low = probe));
    // The bound is usually one of the constants that the question mentions.
    const mentioned = [...subterms([tooSmall(0), ...this.known([tooSmall(0)], 1)])].flatMap(
      (term) => numberOf(term) ?? [],
    );
    const likely = [...new Set([1, ...mentioned.map(Math.ceil)])].sort((a, b) => a - b);
    for (let open = likely; (open = open.filter((each) => low < each && each < high)).length > 0;) {
      narrow(open[open.length >> 1]!);
    }
    if (high - low > 1) narrow(high - 1);
    while (high - low > 1) narrow(Math.floor((low + high) / 2));
    return high;
  }
}
