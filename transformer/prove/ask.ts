// Puts questions about one run to the solver, with the facts and the invariants that they depend on.
//
// Sound because a formula is only called impossible if it is false outright, or unsatisfiable together with facts
// that are true and guesses that have been shown to be inductive.
import { LimitExceeded, LIMITS } from "../limit.js";
import { type Answer, check, type Question } from "../smt/check.js";
import { factsFor } from "../smt/instantiate.js";
import { any } from "../smt/logic.js";
import type { Solver } from "../smt/solver.js";
import { type Fact, FALSE, numberOf, subterms, type Sym, type Term, TRUE } from "../smt/term.js";

/** A formula that may hold at the start of every round of a loop. */
export interface Guess {
  /** That a round which starts with the formula true ends with it false. */
  readonly broken: Term;
  /** Guesses with one `group` are tried together. */
  readonly group: object;
  /** The counters of the loop and those around it, if the guess is about the program's own variables. */
  readonly open?: readonly Term[];
  holds?: boolean;
  /** It failed under the deep search, so there is no point in trying it again. */
  hopeless?: boolean;
}

/** Makes guesses about the unknowns that a query has come to depend on. */
export type Guesser = (symbols: ReadonlySet<Sym>, deep: boolean) => boolean;

const STRING_OPERATORS = ["concat", "substr", "prefix", "suffix", "contains", "indexOf", "matches"];
/** A guess is not worth the whole of the solver's effort. */
const GUESS_EFFORT = 0.25;

export const usesStrings = (formulas: readonly Term[]): boolean =>
  [...subterms(formulas, (term) => term.op !== "forall")].some((term) => STRING_OPERATORS.includes(term.op));

export class Asker {
  guesser: Guesser = () => false;
  private queries = 0;

  constructor(private readonly solver: Solver) {}

  check(formulas: readonly Term[], question: Question): Answer {
    if (this.queries++ > LIMITS.queries) throw new LimitExceeded(`the proof needs more than ${LIMITS.queries} queries`);
    return check(this.solver, formulas, question);
  }

  /** The facts about `goals`, with only the guesses that are known to hold. */
  known(goals: readonly Term[], deep: boolean): Term[] {
    return factsFor(goals, { deep, admits: ({ guess }) => !guess || (guess as Guess).holds === true });
  }

  /** Whether `goal` can hold, by the facts and the guesses settled so far. */
  quickly(goal: Term, deep = false, read?: readonly Term[]): Answer {
    if (goal === FALSE) return { is: "unsat" };
    if (goal === TRUE && !read) return { is: "sat", model: new Map() };
    return this.check([goal, ...this.known([goal], deep)], { strings: false, precise: deep, read });
  }

  /** Whether `goal` can hold, by every means. `deep` tries the costlier ones. */
  thoroughly(goal: Term, deep: boolean): Answer {
    if (goal === TRUE || goal === FALSE) return this.quickly(goal);
    let answer = this.quickly(goal, deep);
    if (answer.is !== "unsat" && this.settle([goal], deep)) answer = this.quickly(goal, deep);
    return answer.is === "unsat" ? answer : (this.withStrings(goal, deep) ?? answer);
  }

  /** The answer in the theory of strings, if that could make a difference. */
  withStrings(goal: Term, deep: boolean): Answer | undefined {
    const formulas = [goal, ...this.known([goal], deep)];
    return usesStrings(formulas) ? this.check(formulas, { strings: true, precise: deep }) : undefined;
  }

  /** Decides every guess that `goals` depend on. Says whether any was newly found to hold. */
  settle(goals: readonly Term[], deep: boolean): boolean {
    const open = this.openGuesses(goals, deep);
    // The program's own invariants stand alone. Those of a claim's total may rest on them.
    for (const own of [true, false]) {
      const guesses = open.filter((guess) => (guess.open !== undefined) === own);
      for (const guess of guesses) guess.holds = undefined;
      this.keepInductive(guesses, deep);
    }
    return open.some((guess) => guess.holds);
  }

  private openGuesses(goals: readonly Term[], deep: boolean): Guess[] {
    const found = new Set<Guess>();
    const admits = (fact: Fact): boolean => {
      const guess = fact.guess as Guess | undefined;
      if (!guess || guess.holds) return true;
      if (guess.hopeless || (guess.holds === false && !deep)) return false;
      found.add(guess);
      return true;
    };
    for (let size = -1; size !== found.size;) {
      size = found.size;
      const roots = [...goals, ...[...found].map(({ broken }) => broken)];
      const terms = subterms([...roots, ...factsFor(roots, { deep, admits })], (term) => term.op !== "forall");
      if (this.guesser(new Set([...terms].flatMap(({ symbol }) => symbol ?? [])), deep)) size = -1;
    }
    return [...found];
  }

  /**
   * Houdini: assume them all, and drop each that some round can break, until none can. What is left holds, because at
   * the first moment in a run that one failed, all would have held so far. Facts about what comes later are left out.
   */
  private keepInductive(guesses: readonly Guess[], deep: boolean): void {
    const standing = new Set(guesses);
    const drop = (guess: Guess): void => {
      standing.delete(guess);
      Object.assign(guess, { holds: false, hopeless: deep });
    };
    const breakable = (batch: readonly Guess[]): Guess[] => {
      const read = batch.map(({ broken }) => broken);
      const admits = ({ guess, closes }: Fact): boolean =>
        !(closes && batch[0]!.open?.includes(closes)) &&
        (!guess || (guess as Guess).holds === true || standing.has(guess as Guess));
      const question = { strings: false, precise: deep, read, effort: GUESS_EFFORT };
      const answer = this.check([any(read), ...factsFor(read, { deep, admits })], question);
      if (answer.is === "unsat") return [];
      const shown = answer.is === "sat" ? batch.filter(({ broken }) => answer.model.get(broken) === true) : [];
      if (shown.length > 0 || batch.length === 1) return shown.length > 0 ? shown : [...batch];
      const half = batch.length >> 1;
      return [...breakable(batch.slice(0, half)), ...breakable(batch.slice(half))];
    };
    const groups = [...new Set(guesses.map(({ group }) => group))];
    for (let i = 0, intact = 0; intact < groups.length;) {
      const batch = [...standing].filter(({ group }) => group === groups[i]);
      const broken = batch.length > 0 ? breakable(batch) : [];
      broken.forEach(drop);
      intact = broken.length > 0 ? 0 : intact + 1;
      if (broken.length === 0) i = (i + 1) % groups.length;
    }
    for (const guess of standing) guess.holds = true;
  }

  /** The least whole number up to `cap` that `tooSmall` is impossible for. It is impossible for all above that. */
  least(tooSmall: (bound: number) => Term, cap: number): number | undefined {
    const enough = (bound: number): boolean =>
      this.check([tooSmall(bound), ...this.known([tooSmall(bound)], false)], {
        strings: false,
        precise: true,
        effort: GUESS_EFFORT,
      }).is === "unsat";
    if (!enough(cap)) return undefined;
    let [low, high] = [-1, cap];
    const narrow = (probe: number): void => void (enough(probe) ? (high = probe) : (low = probe));
    // The bound is usually one of the constants that the question mentions.
    const mentioned = [...subterms([tooSmall(0), ...this.known([tooSmall(0)], false)])].flatMap(
      (term) => numberOf(term) ?? [],
    );
    const likely = [...new Set([1, ...mentioned.map(Math.ceil)])].sort((a, b) => a - b);
    for (let open = likely; (open = open.filter((each) => low < each && each < high)).length > 0;)
      narrow(open[open.length >> 1]!);
    if (high - low > 1) narrow(high - 1);
    while (high - low > 1) narrow(Math.floor((low + high) / 2));
    return high;
  }
}
