// Proves one entry: evaluate it, state what must be impossible, let search propose, and have the kernel conclude.
import { type Task, taskOf } from "../claims/demands.js";
import { type Goals, goalsOf } from "../claims/goals.js";
import { callsOf, effectsIn, possibleCalls, reachedEffects, termsOf } from "../claims/receipt-terms.js";
import { unseenActs } from "../claims/unseen.js";
import { Refinements, Restart } from "../evaluate/control/refinements.js";
import { type Run, runEntry } from "../evaluate/run.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { Kernel } from "../kernel/kernel.js";
import { type ContractUse, type Problem, type Proof, unproved } from "../kernel/proof.js";
import { LimitExceeded, limitReached, LIMITS } from "../limit.js";
import { Coverage } from "../meaning/coverage.js";
import { leftFree } from "../meaning/free.js";
import { vacuity } from "../meaning/vacuity.js";
import { Counterexamples } from "../search/counterexamples.js";
import { loopProposer } from "../search/invariants/loops.js";
import { failureOf } from "../search/obligations.js";
import { everyObstacle, outliving, reachableGaps } from "../search/obstacles.js";
import { Search } from "../search/search.js";
import { newFinding } from "../search/solver/finder.js";
import { Session } from "../smt/session.js";
import type { Solver } from "../smt/solver.js";
import { resetTerms, termUses } from "../smt/term.js";
import { withTighter } from "./tighter.js";

export interface Stages {
  readonly run: Run;
  readonly goals: Goals;
  readonly task: Task;
  readonly kernel: Kernel;
}

export interface ProveOptions {
  /** Without it, no counterexample is looked for, so what would be refuted is `unknown`; nor which way is tighter. */
  readonly explain?: boolean;
  /** Whether to work out what the guarantees leave free of each effect. */
  readonly findsFree?: boolean;
  /** Is shown what the proof went through, while its terms are still valid. */
  inspect?(stages: Stages): void;
}

/** What fails the entry whatever its obligations. Each check is only worth making if those before it found nothing. */
function problemsOf(entry: Entry, program: Program, stages: Stages, search: Search, explain: boolean): Problem[] {
  const { run, goals, task } = stages;
  const first = reachableGaps(task.gaps, search);
  const obstacles = explain && first.length > 0 ? everyObstacle(entry, program, search, first) : first;
  const problems = [...goals.problems, ...obstacles];
  if (problems.length === 0) problems.push(...unseenActs(entry, program, run));
  if (problems.length === 0) problems.push(...outliving(task.strays, search));
  if (problems.length === 0) problems.push(...vacuity(goals, search, entry.span));
  return problems;
}

function examine(entry: Entry, program: Program, stages: Stages, options: ProveOptions): Proof {
  const { explain = true, findsFree } = options;
  const { goals: found, task, kernel } = stages;
  const search = new Search(kernel);
  search.candidates.proposer = loopProposer(search, task, found.goals);
  const problems = problemsOf(entry, program, stages, search, explain);
  const isJudged = problems.every(({ verdict }) => verdict === "unknown");

  const coverage = new Coverage(found, search);
  const calls = possibleCalls(found, kernel);
  const goals = found.goals.filter(({ effect }) => !effect || callsOf(effect, calls).length > 0);
  const counterexamples = explain ? new Counterexamples(entry, program, search) : undefined;
  const obligations = goals.map((goal) => ({
    id: goal.id,
    ...coverage.describe(goal),
    ...(isJudged ? failureOf(goal, stages, search, counterexamples) : { failure: "unknown" as const }),
  }));
  const unread = reachableGaps(found.reader.gaps, search);
  const [warnings, preflight] = [isJudged ? coverage.warnings() : [], coverage.preflight()];
  // This comes after all other queries, since it may use up the solver's effort.
  const isSettled = problems.length + unread.length === 0 && obligations.every(({ failure }) => !failure);
  const free = findsFree && isSettled ? leftFree(found, search, effectsIn(calls)) : undefined;
  const usesOf = (kind: string): Proof["contracts"] =>
    goals.filter((goal) => goal.kind === kind).map(({ stated }) => stated!.use);
  return kernel.conclude({
    entry: entry.span,
    problems: [...problems, ...unread],
    // What rests on a predicate that could not be read was neither proved nor refuted.
    obligations:
      unread.length > 0
        ? obligations.map((each) => ({ ...each, failure: "unknown", counterexample: undefined }))
        : obligations,
    warnings,
    contracts: found.problems.length > 0 ? [] : usesOf("guarantee"),
    policies: [...new Map(usesOf("policy").map((use) => [JSON.stringify(use), use])).values()],
    effects: reachedEffects(found, calls, (effect) => coverage.of(effect)).map((effect) =>
      free?.has(effect.name) ? { ...effect, free: free.get(effect.name) } : effect,
    ),
    preflight,
    ...termsOf(found, calls),
    globals: [],
  });
}

/** An entry whose evaluation takes more uses of terms than this is too large to be worth trying without Z3. */
const SMALL = 100_000;

/** Nothing unless the entry is proved, and every question on the way is decided in process. */
function examineInProcess(examineWith: (session: Session) => Proof): Proof | undefined {
  let needsZ3 = false;
  const run = (): never => {
    needsZ3 = true;
    throw new Error("A question needs Z3.");
  };
  try {
    const proof = examineWith(new Session({ reset() {}, run }, newFinding()));
    return proof.verdict === "proved" && !needsZ3 ? proof : undefined;
  } catch (error) {
    if (error instanceof Restart) throw error;
    // Any other cause will be met again.
    return undefined;
  }
}

/**
 * A layer's predicate can refine the model too, and then everything starts again. So it does if a `quick` try fails:
 * search follows the models that it is given, and that try must not cost a proof that Z3's would have led to.
 */
function examineUntilSettled(
  entry: Entry,
  program: Program,
  solver: Solver,
  options: ProveOptions,
  quick = true,
): Proof {
  const refinements = new Refinements();
  for (let pass = 0; pass < LIMITS.passes; pass++) {
    resetTerms();
    solver.reset();
    try {
      const run = runEntry(entry, program, refinements);
      const goals = goalsOf(run, entry);
      const task = taskOf(goals);
      if (refinements.changed) continue;
      let stages!: Stages;
      const examineWith = (session: Session, more?: ProveOptions): Proof => {
        stages = { run, goals, task, kernel: new Kernel(session, task.demands) };
        return examine(entry, program, stages, { ...options, ...more });
      };
      const proof =
        quick && termUses() <= SMALL
          ? examineInProcess((session) => examineWith(session, { explain: false }))
          : examineWith(new Session(solver));
      if (!proof) return examineUntilSettled(entry, program, solver, options, false);
      if (refinements.changed) continue;
      options.inspect?.(stages);
      return proof;
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
  throw new LimitExceeded(`what the layers' predicates do had not settled after ${LIMITS.passes} passes`);
}

export function prove(entry: Entry, program: Program, solver: Solver, options: ProveOptions = {}): Proof {
  if (entry.malformed) return unproved({ verdict: "malformed", ...entry.malformed });
  const globals = new Set<GlobalId>();
  const recording: Program = { global: (id) => (globals.add(id), program.global(id)) };
  let proof: Proof;
  try {
    proof = examineUntilSettled(entry, recording, solver, options);
  } catch (error) {
    proof = unproved({ verdict: "unknown", message: limitReached(error), span: entry.span });
  }
  if (proof.verdict === "proved" && options.explain !== false) {
    const ordered = (uses: ContractUse[]): ContractUse[] => uses.map((use) => withTighter(use, program, solver));
    proof = { ...proof, contracts: ordered(proof.contracts), policies: ordered(proof.policies) };
  }
  return { ...proof, globals: [...globals].sort() };
}
