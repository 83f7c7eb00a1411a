// Proves one entry: evaluate it, read its obligations, rule out what would make a proof meaningless, judge each.
import { Lessons, Restart } from "../evaluate/control/lessons.js";
import { checkedArguments } from "../evaluate/door/looked.js";
import { doorOf } from "../evaluate/injection/door.js";
import { runEntry } from "../evaluate/run.js";
import { stepsOfKind } from "../evaluate/trace.js";
import { known } from "../evaluate/values/value.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { LimitExceeded, LIMITS } from "../limit.js";
import type { Solver } from "../smt/solver.js";
import { resetTerms } from "../smt/term.js";
import { Asker } from "../search/search.js";
import { unseenActs } from "../claims/unseen.js";
import { Search } from "../search/counterexamples.js";
import { type Goal, type Goals, goalsOf } from "../claims/goals.js";
import { guesserFor } from "../search/invariants/loops.js";
import { judge, type Judgement } from "../search/obligations.js";
import { everyObstacle } from "../search/obstacles.js";
import { outliving, reachableGaps, vacuity } from "../meaning/vacuity.js";
import { type Problem, type Proof, VERDICTS } from "../kernel/proof.js";
import { Survey } from "../meaning/coverage.js";

type Findings = Omit<Proof, "verdict" | "globals">;

const NOTHING_FOUND: Findings = {
  problems: [],
  obligations: [],
  warnings: [],
  contracts: [],
  policies: [],
  effects: [],
  preflight: [],
  assumptions: [],
};
const MAX_HINTS = 4;

function assumptionsOf({ reader, goals }: Goals, survey: Survey): string[] {
  const layers = new Set(survey.calls.flatMap(({ effect }) => (effect.unmonitored ? [] : effect.span.file)));
  const states = goals
    .flatMap(({ stated }) => stated?.claims ?? [])
    .flatMap((claim) => ("state" in claim ? [claim.state] : []));
  const initials = states.map(
    ({ name, initial }) =>
      `a key of ${name} that this run writes held ${JSON.stringify(known(initial)!.value)} before; nothing is claimed of the other keys`,
  );
  return [
    ...[...layers].sort().map((file) => `the trusted layer ${file} does only what its effects declare`),
    ...[...reader.run.m.assumptions].sort(),
    ...new Set(initials),
    "nothing outside the run changes its arguments while it runs",
    "JavaScript's built-ins are unmodified",
  ];
}

function limitReached(error: unknown): string {
  if (error instanceof LimitExceeded)
    return `The prover stopped because ${error.message}. Split the entry, or move code that makes no effects to an \`effectFree\` file.`;
  if (error instanceof RangeError && /call stack/.test(error.message))
    return limitReached(new LimitExceeded("expressions and calls nest deeper than its stack allows"));
  throw error;
}

function examine(entry: Entry, program: Program, asker: Asker, lessons: Lessons, explain: boolean): Findings {
  const run = runEntry(entry, program, lessons);
  const found = goalsOf(run, entry);
  const hints = found.goals.flatMap(({ stated }) => stated?.use.args ?? []).filter((arg) => typeof arg === "number");
  asker.guesser = guesserFor(run.m, asker, [...new Set(hints)].slice(0, MAX_HINTS));

  const gaps = stepsOfKind(run.steps, "gap").map(({ step }) => step);
  const first = reachableGaps(gaps, asker);
  const obstacles = explain && first.length > 0 ? everyObstacle(entry, program, asker, first) : first;
  const problems: Problem[] = [...found.problems, ...obstacles];
  if (problems.length === 0) problems.push(...unseenActs(entry, program, run));
  if (problems.length === 0) problems.push(...outliving(run, asker));
  if (problems.length === 0) problems.push(...vacuity(found, asker, entry.span));
  const judged = problems.every(({ verdict }) => verdict === "unknown");

  const survey = new Survey(found, asker);
  const goals = found.goals.filter(({ effect }) => !effect || survey.reaches(effect));
  const search = explain ? new Search(entry, program, asker) : undefined;
  const decide = (goal: Goal): Judgement => {
    try {
      return judged ? judge(goal, run, asker, search) : { verdict: "unknown" };
    } catch (error) {
      if (!(error instanceof LimitExceeded) || run.m.count.nesting > 0) throw error;
      return { verdict: "unknown", reason: limitReached(error) };
    }
  };
  const obligations = goals.map((goal) => ({ ...survey.describe(goal), ...decide(goal) }));
  const unread = reachableGaps(found.reader.gaps, asker);
  const usesOf = (kind: Goal["kind"]): Proof["contracts"] =>
    goals.filter((goal) => goal.kind === kind).map(({ stated }) => stated!.use);
  return {
    problems: [...problems, ...unread],
    // What rests on a predicate that could not be read was not proved.
    obligations:
      unread.length > 0
        ? obligations.map((each) => ({ ...each, verdict: "unknown", counterexample: undefined }))
        : obligations,
    warnings: judged ? survey.warnings() : [],
    contracts: found.problems.length > 0 ? [] : usesOf("guarantee"),
    policies: [...new Map(usesOf("policy").map((use) => [JSON.stringify(use), use])).values()],
    effects: survey.effects(),
    preflight: survey.preflight(),
    takes: checkedArguments(run.m),
    assumptions: assumptionsOf(found, survey),
    ...doorOf(run.m),
    reads: run.m.globalReads.all(),
  };
}

/** A layer's predicate can teach a lesson too, and then everything starts again. */
function examineUntilSettled(entry: Entry, program: Program, solver: Solver, explain: boolean): Findings {
  const lessons = new Lessons();
  for (let pass = 0; pass < LIMITS.passes; pass++) {
    resetTerms();
    solver.reset();
    try {
      const findings = examine(entry, program, new Asker(solver), lessons, explain);
      if (!lessons.learned) return findings;
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
  throw new LimitExceeded(`what the layers' predicates do had not settled after ${LIMITS.passes} passes`);
}

/** Without `explain`, no counterexample is looked for, so what would be refuted is `unknown`. */
export function prove(entry: Entry, program: Program, solver: Solver, { explain = true } = {}): Proof {
  const globals = new Set<GlobalId>();
  const recording: Program = { global: (id) => (globals.add(id), program.global(id)) };
  let findings: Findings;
  try {
    findings = entry.malformed
      ? { ...NOTHING_FOUND, problems: [{ verdict: "malformed", ...entry.malformed }] }
      : examineUntilSettled(entry, recording, solver, explain);
  } catch (error) {
    findings = { ...NOTHING_FOUND, problems: [{ verdict: "unknown", message: limitReached(error), span: entry.span }] };
  }
  const verdicts = [...findings.problems, ...findings.obligations].map(({ verdict }) => verdict);
  return {
    verdict: VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? "proved",
    ...findings,
    globals: [...globals].sort(),
  };
}
