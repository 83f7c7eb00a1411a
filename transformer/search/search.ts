// Puts questions about one run to the solver, with the facts and the invariants that they depend on.
//
// Sound because a formula is only called impossible if it is false outright, or unsatisfiable together with facts
// that are true and guesses that have been shown to be inductive. Less depth only means fewer of them.
import { LimitExceeded, LIMITS } from "../limit.js";
import { type Answer, check, type Question } from "../smt/check.js";
import { factsFor } from "./facts/closure.js";
import { and, any } from "../smt/logic.js";
import type { Solver } from "../smt/solver.js";
import { type Depth, type Fact, FALSE, numberOf, subterms, type Sym, type Term, TRUE } from "../smt/term.js";
import { groundTerms } from "../smt/valuation.js";

/** A formula that may hold at the start of every round of a loop. */
export interface Guess {
  /** That a round which starts with the formula true ends with it false. */
  readonly broken: Term;
  /** Guesses with one `group` are tried together. */
  readonly group: object;
  /** The counters of the loop and those around it, if the guess is about the program's own variables. */
  readonly open?: readonly Term[];
  holds?: boolean;
  /** The greatest depth at which it could not be shown. */
  failedAt?: Depth;
}

/** Makes guesses about the unknowns that a query has come to depend on. Says whether it made any. */
export type Guesser = (symbols: ReadonlySet<Sym>, depth: Depth) => boolean;

const STRING_OPERATORS = ["concat", "substr", "prefix", "suffix", "contains", "indexOf", "matches"];
/** A guess is not worth the whole of the solver's effort. */
const GUESS_EFFORT = 0.15;

export const usesStrings = (formulas: readonly Term[]): boolean =>
  [...groundTerms(formulas)].some((term) => STRING_OPERATORS.includes(term.op));

/** By depth: how far a guide follows facts. */
const REACH: Record<Depth, number> = [0, 6, 24];
/** The same, for a question that is about one call and not about what led to it. */
const NEARBY = 12;
/** A query starts with all the facts of depth 1 if they come to no more terms than this. */
const FEW_TERMS = 600;

type Admits = (fact: Fact) => boolean;
const established: Admits = ({ guess }) => !guess || (guess as Guess).holds === true;

export class Asker {
  guesser: Guesser = () => false;
  private readonly answers = new Map<string, Answer>();
  /** Goes up whenever the guesses that a query may use change. */
  private revision = 0;
  private work = 0;
  private guessingWork = 0;

  constructor(private readonly solver: Solver) {}

  check(formulas: readonly Term[], question: Question): Answer {
    const { read = [], guide, ...options } = question;
    const ids = [formulas, read, guide?.roots ?? []].map((terms) => terms.map(({ id }) => id));
    const key = JSON.stringify([ids, options, guide && [guide.reach, this.revision]]);
    if (!this.answers.has(key)) {
      if (this.work > LIMITS.solverWork)
        throw new LimitExceeded(`its queries take more than ${LIMITS.solverWork} units of the solver's effort`);
      const { answer, work } = check(this.solver, formulas, question);
      this.work += work;
      this.answers.set(key, answer);
    }
    return this.answers.get(key)!;
  }

  /** The facts about `goals`, with only the guesses that are known to hold. */
  known(goals: readonly Term[], depth: 0 | 1): Term[] {
    return factsFor(goals, { depth, admits: established });
  }

  /** Whether `goal` can hold. The facts are about `roots`, which it implies one of. */
  private ask(
    goal: Term,
    roots: readonly Term[],
    depth: Depth,
    admits: Admits,
    question: Question,
    reach = REACH[depth],
  ): Answer {
    const plain = (): Term[] => factsFor([goal, ...roots], { depth: 0, admits });
    if (depth === 0) return this.check([goal, ...plain()], question);
    const deeper = factsFor([goal, ...roots], { depth: 1, admits });
    const facts = subterms(deeper).size <= FEW_TERMS ? deeper : plain();
    const guide = {
      roots,
      reach,
      interprets: depth === 2,
      admits: (fact: Fact) => (fact.depth ?? 0) <= depth && admits(fact),
    };
    return this.check([goal, ...facts], { ...question, guide });
  }

  /** Whether `goal` can hold, by the facts and the guesses settled so far. */
  quickly(goal: Term, depth: Depth = 0, read?: readonly Term[]): Answer {
    if (goal === FALSE) return { is: "unsat" };
    if (goal === TRUE && !read) return { is: "sat", model: new Map() };
    return this.ask(goal, read ?? [goal], depth, established, {
      strings: depth > 0,
      read,
      effort: depth === 2 ? 2 : 1,
    });
  }

  /** Whether `subject` can hold where `context` does, by the facts near to `subject`. */
  about(subject: Term, context: Term): Answer {
    return this.ask(and(context, subject), [subject], 2, established, { strings: true, effort: 2 }, NEARBY);
  }

  /** As `quickly`, once the guesses that it depends on are settled. */
  thoroughly(goal: Term, depth: Depth): Answer {
    // The deepest query may take the solver's whole effort to find what a guess would rule out.
    if (depth === 2) this.settle([goal], depth);
    const answer = this.quickly(goal, depth);
    return answer.is !== "unsat" && goal !== TRUE && this.settle([goal], depth) ? this.quickly(goal, depth) : answer;
  }

  /** Decides every guess that `goals` depend on. Says whether any was newly found to hold. */
  settle(goals: readonly Term[], depth: Depth): boolean {
    const open = this.openGuesses(goals, depth);
    // The program's own invariants stand alone. Those of a claim's total may rest on them.
    for (const own of [true, false]) {
      this.keepInductive(
        open.filter((guess) => (guess.open !== undefined) === own),
        depth,
      );
    }
    return open.some((guess) => guess.holds);
  }

  private openGuesses(goals: readonly Term[], depth: Depth): Guess[] {
    const found = new Set<Guess>();
    const admits = (fact: Fact): boolean => {
      const guess = fact.guess as Guess | undefined;
      if (!guess || guess.holds) return true;
      if ((guess.failedAt ?? -1) >= depth) return false;
      found.add(guess);
      return true;
    };
    for (let size = -1; size !== found.size;) {
      size = found.size;
      const roots = [...goals, ...[...found].map(({ broken }) => broken)];
      const terms = groundTerms([...roots, ...factsFor(roots, { depth: depth === 0 ? 0 : 1, admits })]);
      if (this.guesser(new Set([...terms].flatMap(({ symbol }) => symbol ?? [])), depth)) size = -1;
    }
    return [...found];
  }

  /** A query in the search for invariants. That search has a budget, past which it finds no more. */
  private speculate(goals: readonly Term[], depth: Depth, admits = established): Answer {
    if (this.guessingWork > LIMITS.solverWork / 3)
      return { is: "unknown", why: "the search for invariants reached its limit" };
    const before = this.work;
    const answer = this.ask(any(goals), goals, depth, admits, { read: goals, effort: GUESS_EFFORT });
    this.guessingWork += this.work - before;
    return answer;
  }

  /**
   * Houdini: assume them all, and drop each that some round can break, until none can. What is left holds, because at
   * the first moment in a run that one failed, all would have held so far. Facts about what comes later are left out.
   */
  private keepInductive(guesses: readonly Guess[], depth: Depth): void {
    const standing = new Set(guesses);
    const breakable = (batch: readonly Guess[], splits: number): readonly Guess[] => {
      this.revision++;
      const read = batch.map(({ broken }) => broken);
      const admits = ({ guess, closes }: Fact): boolean =>
        !(closes && batch[0]!.open?.includes(closes)) &&
        (!guess || (guess as Guess).holds === true || standing.has(guess as Guess));
      const answer = this.speculate(read, depth, admits);
      if (answer.is === "unsat") return [];
      const shown = batch.filter(({ broken }) => answer.model?.get(broken) === true);
      if (shown.length > 0 || batch.length === 1 || splits === 0) return shown.length > 0 ? shown : batch;
      const half = batch.length >> 1;
      return [...breakable(batch.slice(0, half), splits - 1), ...breakable(batch.slice(half), splits - 1)];
    };
    const groups = [...new Set(guesses.map(({ group }) => group))];
    for (let i = 0, intact = 0; intact < groups.length;) {
      const batch = [...standing].filter(({ group }) => group === groups[i]);
      const broken = batch.length > 0 ? breakable(batch, 1) : [];
      for (const guess of broken) {
        standing.delete(guess);
        guess.failedAt = depth;
      }
      intact = broken.length > 0 ? 0 : intact + 1;
      if (broken.length === 0) i = (i + 1) % groups.length;
    }
    for (const guess of standing) guess.holds = true;
    if (guesses.length > 0) this.revision++;
  }

  /** The least whole number up to `cap` that `tooSmall` is impossible for. It is impossible for all above that. */
  least(tooSmall: (bound: number) => Term, cap: number, depth: Depth): number | undefined {
    const enough = (bound: number): boolean => this.speculate([tooSmall(bound)], depth).is === "unsat";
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
