// Conflict-driven clause learning over truth values and linear bounds. It notes how it came by each clause.
import { type Clause, type Literal, opposite } from "../../smt/clauses/clauses.js";
import type { OpenProblem } from "../../smt/clauses/problem.js";
import type { Step } from "../../smt/clauses/witness.js";
import { type Clash, Simplex } from "./simplex.js";

interface Watched {
  readonly clause: Clause;
  /** The same literals. The first two are watched. */
  readonly literals: Literal[];
}

const truthOf = (literal: Literal): number => literal >> 1;

export class Learner {
  readonly simplex = new Simplex();
  private visits = 0;
  private readonly steps = new Map<Clause, Step>();
  /** How many of the problem's clauses it has taken in. */
  private taken = 0;

  // By literal.
  private readonly holding: boolean[] = [];
  private readonly watchers: Watched[][] = [];
  // By truth value.
  private readonly levels: number[] = [];
  private readonly reasons: (Clause | undefined)[] = [];
  private readonly lastHeld: Literal[] = [];

  private readonly trail: Literal[] = [];
  private propagated = 0;
  /** Where each decision found the trail and the bounds. */
  private readonly decisions: { trail: number; bounds: number }[] = [];
  /** Truth values are decided from the end of this, to which those of each conflict are moved. */
  private agenda: number[] = [];
  private undecided = 0;

  constructor(
    private readonly clauses: OpenProblem["clauses"],
    private readonly maxWork: number,
  ) {}

  get work(): number {
    return this.visits + this.simplex.work;
  }

  holds(literal: Literal): boolean {
    return this.holding[literal]!;
  }

  /** Satisfies every clause that the problem has by now, or refutes them, or runs out of work. */
  solve(): "sat" | "unknown" | Step[] {
    for (let conflict = this.takeIn() ?? this.propagate(); this.work <= this.maxWork; conflict = this.propagate()) {
      const learnt = conflict && this.learn(conflict);
      if (learnt?.length === 0) return this.stepsTo(learnt);
      if (!learnt && !this.decide()) return "sat";
    }
    return "unknown";
  }

  private takeIn(): Clause | undefined {
    const { all, bounds } = this.clauses;
    const added: number[] = [];
    for (let literal = this.holding.length; literal < bounds.length; literal += 2) {
      this.holding.push(false, false);
      this.watchers.push([], []);
      added.push(this.levels.push(0) - 1);
      this.reasons.push(undefined);
      this.lastHeld.push(opposite(literal));
    }
    // Operands come before the connectives, which then follow from them.
    this.agenda = [...added.reverse(), ...this.agenda];
    this.backtrack(0);
    this.visits += all.length - this.taken;
    for (; this.taken < all.length; this.taken++) {
      const clause = all[this.taken]!;
      const open = clause.filter((literal, i) => !this.holds(opposite(literal)) && clause.indexOf(literal) === i);
      if (open.length === 0) return clause;
      if (open.length > 1) this.watch({ clause, literals: open });
      else if (!this.holds(open[0]!)) this.assign(open[0]!, clause);
    }
    return undefined;
  }

  private watch(watched: Watched): void {
    this.watchers[watched.literals[0]!]!.push(watched);
    this.watchers[watched.literals[1]!]!.push(watched);
  }

  private assign(literal: Literal, reason?: Clause): void {
    const truth = truthOf(literal);
    this.holding[literal] = true;
    this.levels[truth] = this.decisions.length;
    this.reasons[truth] = reason;
    this.lastHeld[truth] = literal;
    this.trail.push(literal);
  }

  /** Gives a clause that has become false, if there is one. */
  private propagate(): Clause | undefined {
    const { trail, simplex } = this;
    while (this.propagated < trail.length) {
      const literal = trail[this.propagated++]!;
      const bound = this.clauses.bounds[literal];
      const conflict = this.visit(opposite(literal)) ?? this.denial(bound && simplex.assert(literal, bound));
      if (conflict) return conflict;
    }
    return this.denial(simplex.settle(this.maxWork));
  }

  private denial(clash: Clash | undefined): Clause | undefined {
    if (!clash) return undefined;
    const clause = clash.map(([literal]) => opposite(literal));
    this.steps.set(clause, { clause, multipliers: clash.map(([, multiplier]) => multiplier) });
    return clause;
  }

  /** Each clause that watches `failed` finds another literal to watch, or else needs its last one. */
  private visit(failed: Literal): Clause | undefined {
    const { holding } = this;
    const watchers = this.watchers[failed]!;
    this.visits += 1 + watchers.length;
    for (let i = watchers.length - 1; i >= 0; i--) {
      const watched = watchers[i]!;
      const { literals } = watched;
      const other = literals[literals[0] === failed ? 1 : 0]!;
      if (holding[other]) continue;
      let next = 2;
      while (next < literals.length && holding[opposite(literals[next]!)]) next++;
      if (next < literals.length) {
        literals[0] = other;
        literals[1] = literals[next]!;
        literals[next] = failed;
        this.watchers[literals[1]]!.push(watched);
        watchers[i] = watchers.at(-1)!;
        watchers.pop();
      } else if (holding[opposite(other)]) return watched.clause;
      else this.assign(other, watched.clause);
    }
    return undefined;
  }

  /** A bound is decided as the present values have it, which costs no pivot. Says whether anything was left. */
  private decide(): boolean {
    while (this.undecided > 0) {
      const last = this.lastHeld[this.agenda[--this.undecided]!]!;
      if (this.holds(last)) continue;
      const bound = this.clauses.bounds[last];
      this.decisions.push({ trail: this.trail.length, bounds: this.simplex.mark });
      this.assign(!bound || this.simplex.meets(bound) ? last : opposite(last));
      return true;
    }
    return false;
  }

  private backtrack(level: number): void {
    this.undecided = this.agenda.length;
    const [undone] = this.decisions.splice(level);
    if (!undone) return;
    for (const literal of this.trail.splice(undone.trail)) this.holding[literal] = false;
    this.propagated = undone.trail;
    this.simplex.undo(undone.bounds);
  }

  /** Resolves until one literal of the conflict's level is left, or none if no decision is to blame, and acts on it. */
  private learn(conflict: Clause): Clause {
    const levelOf = (literal: Literal): number => this.levels[truthOf(literal)]!;
    const level = Math.max(0, ...conflict.map(levelOf));
    const [seen, clause, from] = [new Set<number>(), [] as Literal[], [] as Clause[]];
    let open = 0;
    const resolve = (reason: Clause): void => {
      from.push(reason);
      for (const literal of reason) {
        if (seen.has(truthOf(literal))) continue;
        seen.add(truthOf(literal));
        if (levelOf(literal) === level) open++;
        else clause.push(literal);
      }
    };
    resolve(conflict);
    for (let i = this.trail.length - 1; open > 0; i--) {
      const literal = this.trail[i]!;
      if (!seen.has(truthOf(literal))) continue;
      if (--open === 0 && level > 0) clause.push(opposite(literal));
      else resolve(this.reasons[truthOf(literal)]!);
    }
    this.steps.set(clause, { clause, from: from.reverse() });
    if (level === 0) return clause;

    const literals = clause.toSorted((a, b) => levelOf(b) - levelOf(a));
    this.agenda = [...this.agenda.filter((truth) => !seen.has(truth)), ...seen];
    this.visits += seen.size + (this.agenda.length >> 3);
    this.backtrack(literals.length > 1 ? levelOf(literals[1]!) : 0);
    if (literals.length > 1) this.watch({ clause, literals });
    this.assign(literals[0]!, clause);
    return clause;
  }

  /** Only those that the last one rests on. */
  private stepsTo(last: Clause): Step[] {
    const needed = new Set([last]);
    for (const clause of needed) {
      const step = this.steps.get(clause);
      if (step && "from" in step) for (const premise of step.from) needed.add(premise);
    }
    return [...this.steps.values()].filter(({ clause }) => needed.has(clause));
  }
}
