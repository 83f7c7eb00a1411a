// Decides small queries without Z3. Values that satisfy the clauses may still give a whole number a fraction, or a
// function two results. The problem is then told so, and solved again.
import type { Finder, Finding } from "../../smt/clauses/in-process.js";
import type { Linear } from "../../smt/clauses/clauses.js";
import type { Meaning, OpenProblem } from "../../smt/clauses/problem.js";
import { floorOf, keyOf, nearestDouble, plus, type Rational, times, whole } from "../../smt/clauses/rational.js";
import type { Step } from "../../smt/clauses/witness.js";
import type { Constant } from "../../smt/term.js";
import { Learner } from "./learner.js";

/** In the learner's steps: what one query may take before Z3 is likely to be quicker, and what all of an entry's may. */
const QUERY_WORK = 150_000;
const ENTRY_WORK = 500_000;

/** For the queries of one entry, which come one after another. */
export function newFinding(): Finding {
  let left = ENTRY_WORK;
  let learner: Learner | undefined;
  return (problem) => {
    left -= learner?.work ?? 0;
    learner = new Learner(problem.clauses, Math.min(left, QUERY_WORK));
    return new LinearFinder(problem, learner);
  };
}

class LinearFinder implements Finder {
  constructor(
    private readonly problem: OpenProblem,
    private readonly learner: Learner,
  ) {}

  find(): "sat" | "unknown" | Step[] {
    for (;;) {
      const found = this.learner.solve();
      if (found !== "sat" || !(this.splitFractions() || this.relateApplications())) return found;
    }
  }

  valueOf(meaning: Meaning): Constant {
    return typeof meaning === "number" ? this.learner.holds(meaning) : nearestDouble(this.exactValueOf(meaning));
  }

  private exactValueOf({ parts, offset }: Linear): Rational {
    let total = offset;
    for (const [unknown, by] of parts) total = plus(total, times(by, this.learner.simplex.valueOf(unknown)));
    return total;
  }

  /** Whichever way the new bound is decided, the fraction is ruled out. */
  private splitFractions(): boolean {
    const { clauses } = this.problem;
    const before = clauses.bounds.length;
    for (const unknown of clauses.quantities.filter(({ isWhole, parts }) => isWhole && !parts)) {
      const value = this.learner.simplex.valueOf(unknown);
      if (value.bottom !== 1n) clauses.below(unknown, whole(floorOf(value)), false);
    }
    return clauses.bounds.length > before;
  }

  private relateApplications(): boolean {
    const show = (meaning: Meaning): unknown =>
      typeof meaning === "number" ? this.learner.holds(meaning) : keyOf(this.exactValueOf(meaning));
    const tables = new Map<unknown, Map<string, number>>();
    const { applications } = this.problem;
    const pairs = applications.flatMap(({ identity, args, result }, index) => {
      if (!tables.has(identity)) tables.set(identity, new Map());
      const [table, at] = [tables.get(identity)!, args.map(show).join()];
      const earlier = table.get(at);
      if (earlier === undefined) table.set(at, index);
      return earlier === undefined || show(applications[earlier]!.result) === show(result) ? [] : [[earlier, index]];
    });
    for (const [earlier, later] of pairs) this.problem.relate(earlier!, later!);
    return pairs.length > 0;
  }
}
