// Which calls can happen, for reports and warnings. One that is not shown to be impossible counts.
import type { Call, Point } from "../evaluate/trace.js";
import { lt } from "../smt/arithmetic.js";
import { all, and, any } from "../smt/logic.js";
import { holdInASample } from "./sample.js";
import { type Depth, FALSE, subterms, type Term, ZERO } from "../smt/term.js";
import type { Asker } from "./search.js";

const MAX_QUERIES = 10;

/** Nothing but the outcomes of calls decides it, so it is true if they all go well, or else has been folded away. */
const isEvident = (formula: Term): boolean =>
  [...subterms([formula], (term) => !term.symbol)].every(({ op }) => op === "and" || op === "not" || op === "const");

/** Whether the `ensures` loops over something that it leaves no room for, so that only an empty array meets it. */
function admitsNoElement({ path, ensured }: Call, asker: Asker): boolean {
  const rounds = [...subterms([ensured])].filter(({ symbol }) => symbol?.name === "last");
  return rounds.some((last) => asker.about(and(ensured, lt(ZERO, last)), path.term).is === "unsat");
}

export class Reachability {
  private readonly known = new Map<Term, boolean>([[FALSE, false]]);
  /** Only the deepest facts show that a loop over such an array has no round, and they cost too much to use always. */
  private readonly needsDepth: boolean;

  constructor(
    private readonly asker: Asker,
    calls: readonly Call[],
  ) {
    const oneOfEach = new Map(calls.map((call) => [call.effect.name, call]));
    this.needsDepth = [...oneOfEach.values()].some((call) => admitsNoElement(call, asker));
  }

  filter<T>(items: readonly T[], pointOf: (item: T) => Point): T[] {
    const conditions = [...new Set(items.map((item) => pointOf(item).path.term))].filter(
      (term) => !this.known.has(term),
    );
    if (!isEvident(all(conditions)) || all(conditions) === FALSE) this.decide(conditions);
    return items.filter((item) => this.known.get(pointOf(item).path.term) !== false);
  }

  private depthFor(conditions: readonly Term[]): Depth {
    if (this.needsDepth) return 2;
    // Outside loops a query is small, so it can afford to know about strings.
    return conditions.every(({ free }) => free.length === 0) ? 1 : 0;
  }

  private decide(conditions: Term[]): void {
    const depth = this.depthFor(conditions);
    const everyOne = all(conditions);
    const sampled = depth < 2 && holdInASample([everyOne, ...this.asker.known([everyOne], 1)]);
    const together = sampled || (conditions.length > 1 && this.asker.quickly(everyOne, depth).is === "sat");
    let open = together ? [] : conditions;
    for (let i = 0; i < MAX_QUERIES && open.length > 0; i++) {
      const answer = this.asker.quickly(any(open), depth, open);
      if (answer.is === "unsat") for (const condition of open) this.known.set(condition, false);
      open = answer.is === "sat" ? open.filter((condition) => answer.model.get(condition) !== true) : [];
    }
    for (const condition of conditions) if (!this.known.has(condition)) this.known.set(condition, true);
  }
}
