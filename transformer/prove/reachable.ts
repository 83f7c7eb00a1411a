// Which calls can happen, for reports and warnings. One that is not shown to be impossible counts.
import type { Point } from "../evaluate/trace.js";
import { all, any } from "../smt/logic.js";
import { FALSE, subterms, type Term } from "../smt/term.js";
import type { Asker } from "./ask.js";

const MAX_QUERIES = 10;

/** Nothing but the outcomes of calls decides it, so it is true if they all go well, or else has been folded away. */
const isEvident = (formula: Term): boolean =>
  [...subterms([formula], (term) => !term.symbol)].every(({ op }) => op === "and" || op === "not" || op === "const");

export class Reachability {
  private readonly known = new Map<Term, boolean>([[FALSE, false]]);

  constructor(private readonly asker: Asker) {}

  filter<T>(items: readonly T[], pointOf: (item: T) => Point): T[] {
    const conditions = [...new Set(items.map((item) => pointOf(item).path.term))].filter(
      (term) => !this.known.has(term),
    );
    if (!isEvident(all(conditions)) || all(conditions) === FALSE) this.decide(conditions);
    return items.filter((item) => this.known.get(pointOf(item).path.term) !== false);
  }

  private decide(conditions: Term[]): void {
    // Outside loops a query is small, so it can afford to know about strings.
    const depth = conditions.every(({ free }) => free.length === 0) ? 1 : 0;
    const together = conditions.length > 1 && this.asker.quickly(all(conditions), depth).is === "sat";
    let open = together ? [] : conditions;
    for (let i = 0; i < MAX_QUERIES && open.length > 0; i++) {
      const answer = this.asker.quickly(any(open), depth, open);
      if (answer.is === "unsat") for (const condition of open) this.known.set(condition, false);
      open = answer.is === "sat" ? open.filter((condition) => answer.model.get(condition) !== true) : [];
    }
    for (const condition of conditions) if (!this.known.has(condition)) this.known.set(condition, true);
  }
}
