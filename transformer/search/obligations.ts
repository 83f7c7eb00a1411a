// Works on one obligation, by turns trying harder for a proof and looking further for a counterexample.
import { type Breaches, violationsIn } from "../claims/claim.js";
import type { Task } from "../claims/demands.js";
import type { Goal } from "../claims/goals.js";
import type { Violation } from "../claims/occurrences.js";
import type { Tally } from "../claims/tally.js";
import type { Run } from "../evaluate/run.js";
import type { Obligation } from "../kernel/proof.js";
import { LimitExceeded, limitReached } from "../limit.js";
import { memoised } from "../memoised.js";
import type { Answer } from "../smt/check.js";
import { and } from "../smt/logic.js";
import { type Depth, FALSE, type Term } from "../smt/term.js";
import { type Advice, adviceFor } from "./advice.js";
import type { Counterexamples, Refutation } from "./counterexamples.js";
import { proposeAcrossPauses } from "./invariants/pauses.js";
import { findReservations } from "./invariants/reservations.js";
import { TotalCandidates } from "./invariants/totals.js";
import { failureOfLeak } from "./leaks.js";
import type { Search } from "./search.js";

export type Failure = Pick<Obligation, "at" | "reason" | "counterexample" | "path"> & {
  failure: "refuted" | "unknown";
};

/** More violations than this are asked about together. */
const BATCHES = 8;

interface Open {
  readonly violation: Violation;
  readonly answer: Answer;
}

/** The first violation that is not shown to be impossible. */
function firstOpen(search: Search, violations: readonly Violation[], depth: Depth): Open | undefined {
  const live = violations.filter(({ formula }) => formula !== FALSE);
  const size = Math.ceil(live.length / BATCHES);
  for (let i = 0; i < live.length; i += size) {
    const batch = live.slice(i, i + size);
    const answer = search.thoroughly(
      batch.map(({ formula }) => formula),
      depth,
    );
    if (answer.is === "unsat") continue;
    const open = batch.length === 1 ? { violation: batch[0]!, answer } : firstOpen(search, batch, depth);
    if (open) return open;
  }
  return undefined;
}

function reasonFor({ m, trace }: Run, { violation, answer }: Open, { loss, guard }: Advice = {}): string {
  if (violation.advice) return violation.advice;
  const loops = trace.steps.find(({ step }) => step === violation.call)?.loops ?? [];
  const check = "Check the claim's own condition just before the call, on the very values that are passed.";
  // Only a guard that works shows that the loss is the whole cause.
  const saying = (cause: string, remedy: string): string =>
    (guard ? [loss ?? cause, guard] : [cause, ...(loss ? [loss] : []), remedy]).join(" ");
  const { call, formula } = violation;
  if (call && formula === call.path.term) {
    const { name, unmonitored } = call.effect;
    const subject = unmonitored
      ? `This read of \`process.env\` counts as a call of ${name}. It`
      : `This call of ${name}`;
    return `${subject} breaks the claim whenever it is reached, and it was not shown to be out of reach. Remove it, or state a guarantee that allows it.`;
  }
  if (answer.is === "unknown") return saying(`Neither proved nor refuted: ${answer.why}.`, check);
  if (loops.some((loop) => loop.recursive)) {
    return saying(
      "The call is in a recursion of unknown depth, where totals and order are not followed.",
      "Write it as a loop, or pass it a constant depth.",
    );
  }
  if (m.raced.size > 0) {
    return saying(
      "Tasks that overlap share state here, and it may change at any `await`.",
      "Check and update it before the task's first `await`, or keep it local.",
    );
  }
  if (loops.length > 0) {
    return saying(
      `No invariant of the loop at line ${loops.at(-1)!.span.line} shows it, and no run was found that breaks it.`,
      `${check} For a limit, keep a running total.`,
    );
  }
  return saying(
    "It depends on a value that the prover does not model exactly, and replay did not confirm the run that seemed to break it.",
    check,
  );
}

/** The lengths of loops that are searched after each depth of proof has failed. */
const ROUNDS = [1, 2, 4] as const;
/** And the work, in steps, that has by then gone into trying inputs. */
const TRIALS = [4000, 60_000, 300_000] as const;
/** Before the deepest proof, trials keep pace with the solver: a step for so many units of its effort. */
const EFFORT_PER_STEP = 4;

/** The candidate invariants about the totals of one obligation. */
class Totals {
  private readonly of = memoised(
    (tally: Tally) => new TotalCandidates(this.search, [...this.task.demands.loops.keys()], tally),
  );

  constructor(
    private readonly search: Search,
    private readonly task: Task,
    private readonly running: readonly Tally[],
  ) {}

  /** Proposes what costs no query. Both give the violations that are left to rule out. */
  plainly(breaches: Breaches): Violation[] {
    for (const tally of [...(breaches.tallies ?? []), ...this.running]) this.of(tally).propose(false);
    return violationsIn(breaches);
  }

  deeply(breaches: Breaches): readonly Violation[] {
    const { interleaved } = breaches;
    if (interleaved?.isLate && this.holdsAcrossPauses(interleaved)) return breaches.violations;
    for (const tally of [...(breaches.tallies ?? []), ...this.running]) this.of(tally).propose(true);
    return violationsIn(breaches);
  }

  /** The violations of the totals that tasks are shown to keep by reserving, which is the dearest thing to try. */
  reserved({ interleaved, tallies = [] }: Breaches): Violation[] {
    const own = tallies.flatMap(({ violations }) => violations);
    if (!interleaved || own.every(({ formula }) => this.search.kernel.isImpossible(formula))) return [];
    const holds = ({ formula }: Violation): boolean => this.search.quickly([formula], 1).is === "unsat";
    return findReservations(this.search, interleaved) && interleaved.violations.every(holds) ? own : [];
  }

  /** Steers the search for a long run that shows the violation. */
  extremes({ tallies = [] }: Breaches, violation: Violation): Term[] {
    return tallies.flatMap((tally) => {
      const addend = tally.violations.find((each) => each === violation)?.addend;
      return addend ? this.of(tally).extremes(addend) : [];
    });
  }

  private holdsAcrossPauses(tally: Tally): boolean {
    this.of(tally).propose(false);
    proposeAcrossPauses(this.search, tally);
    return tally.violations.every(({ formula }) => this.search.thoroughly([formula], 1).is === "unsat");
  }
}

type Setting = { readonly run: Run; readonly task: Task };

function workOn(goal: Goal, { run, task }: Setting, search: Search, refuter?: Counterexamples): Failure | undefined {
  const { m } = run;
  const breaches = task.breaches.get(goal)!;
  if (breaches instanceof LimitExceeded) throw breaches;
  for (const [index, { violations }] of breaches.entries()) {
    const leak = violations[0]?.leak;
    if (leak) return failureOfLeak(goal, index, leak, run, refuter);
  }
  const hasLoops = m.loops.length > 0 || m.refinements.recursive.size > 0;
  const totals = new Totals(search, task, goal.claims.some(({ isPerRun }) => isPerRun) ? task.running : []);
  let violations = breaches.flatMap((each) => totals.plainly(each));
  for (const { formula, followsItem } of violations)
    if (followsItem && formula.free.length > 0) search.ofItems.add(formula);
  const { session } = search.kernel;
  const workBefore = session.work;
  let open: Open | undefined;
  for (const depth of [0, 1, 2] as const) {
    if (depth === 1 && (hasLoops || m.raced.size > 0)) violations = breaches.flatMap((each) => totals.deeply(each));
    const kept = depth === 2 ? breaches.flatMap((each) => totals.reserved(each)) : [];
    violations = violations.filter((violation) => !kept.includes(violation));
    open = firstOpen(search, violations, depth);
    if (!open) return undefined;
    const short = (): Refutation | undefined => refuter?.short(goal.id, ROUNDS[depth]);
    const earned = depth === 1 ? Math.min(TRIALS[2], (session.work - workBefore) / EFFORT_PER_STEP) : 0;
    const tried = (): Refutation | undefined => refuter?.tried(goal.id, Math.max(TRIALS[depth], earned));
    // Without loops the solver is quick, and misses little. With them, its shortest runs are the easiest to read.
    const ways = !hasLoops ? [[], [short], [tried]][depth]! : depth === 0 ? [short, tried] : [tried, short];
    for (const way of ways) {
      const found = way();
      if (found) return { failure: "refuted", ...found };
    }
  }
  const { violation } = open!;
  const { formula, call } = violation;
  const extreme = and(formula, ...breaches.flatMap((each) => totals.extremes(each, violation)));
  for (const each of hasLoops ? new Set([extreme, formula]) : []) {
    const long = refuter?.from(goal.id, run, each);
    if (long) return { failure: "refuted", ...long };
  }
  if (search.candidates.attemptPostponed() && !firstOpen(search, violations, 2)) return undefined;
  const advice = refuter && call && adviceFor(m, refuter.entry, goal, call, violations, search);
  return { failure: "unknown", at: call?.span, reason: reasonFor(run, open!, advice) };
}

/** Nothing if search believes that the kernel has all that it needs. Without `refuter`, nothing is refuted. */
export function failureOf(
  goal: Goal,
  setting: Setting,
  search: Search,
  refuter?: Counterexamples,
): Failure | undefined {
  try {
    return workOn(goal, setting, search, refuter);
  } catch (error) {
    if (!(error instanceof LimitExceeded) || setting.run.m.count.nesting > 0) throw error;
    const found = refuter?.tried(goal.id, TRIALS[2]);
    return found ? { failure: "refuted", ...found } : { failure: "unknown", reason: limitReached(error) };
  }
}
