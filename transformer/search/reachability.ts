// Tries to show that calls cannot happen, so that reports and receipts can leave them out.
import type { Call, Point } from "../evaluate/trace.js";
import { lt } from "../smt/arithmetic.js";
import { all, and } from "../smt/logic.js";
import { type Depth, FALSE, subterms, type Term, ZERO } from "../smt/term.js";
import { holdInASample } from "./sample.js";
import type { Search } from "./search.js";

const MAX_QUERIES = 10;

/** Nothing but the outcomes of calls decides it, so it is true if they all go well, or else has been folded away. */
const isEvident = (formula: Term): boolean =>
  [...subterms([formula], (term) => !term.symbol)].every(({ op }) => op === "and" || op === "not" || op === "const");

/** Whether the `ensures` loops over something that it leaves no room for, so that only an empty array meets it. */
function admitsNoElement({ path, ensured }: Call, search: Search): boolean {
  const rounds = [...subterms([ensured])].filter(({ symbol }) => symbol?.name === "last");
  return rounds.some((last) => search.about(and(ensured, lt(ZERO, last)), path.term).is === "unsat");
}

export class Reachability {
  private readonly tried = new Set<Term>([FALSE]);
  /** Only the deepest facts show that a loop over such an array has no round, and they cost too much to use always. */
  private readonly needsDepth: boolean;

  constructor(
    private readonly search: Search,
    calls: readonly Call[],
  ) {
    const oneOfEach = new Map(calls.map((call) => [call.effect.name, call]));
    this.needsDepth = [...oneOfEach.values()].some((call) => admitsNoElement(call, search));
  }

  tryToRuleOut(points: readonly Point[]): void {
    const conditions = [...new Set(points.map(({ path }) => path.term))].filter((term) => !this.tried.has(term));
    const everyOne = all(conditions);
    if (!isEvident(everyOne) || everyOne === FALSE) this.decide(conditions, everyOne);
  }

  private depthFor(conditions: readonly Term[]): Depth {
    if (this.needsDepth) return 2;
    // Outside loops a query is small, so it can afford to know about strings.
    return conditions.every(({ free }) => free.length === 0) ? 1 : 0;
  }

  private decide(conditions: Term[], everyOne: Term): void {
    const depth = this.depthFor(conditions);
    const sampled = depth < 2 && holdInASample([everyOne, ...this.search.known([everyOne], 1)]);
    const together = sampled || (conditions.length > 1 && this.search.quickly([everyOne], depth).is === "sat");
    let open = together ? [] : conditions;
    for (let i = 0; i < MAX_QUERIES && open.length > 0; i++) {
      const answer = this.search.quickly(open, depth, true);
      open = answer.is === "sat" ? open.filter((condition) => answer.model.get(condition) !== true) : [];
    }
    for (const condition of conditions) this.tried.add(condition);
  }
}
