// What fails an entry whatever its obligations: code that cannot be followed, work that outlives the run, and
// assumptions that cannot hold.
import { shapeOfType } from "../evaluate/data/declared.js";
import type { Claim } from "../evaluate/effects/claims.js";
import type { Run } from "../evaluate/run.js";
import { type Call, type Effect, type Gap, stepsOfKind } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import { sole } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";
import { LimitExceeded } from "../limit.js";
import type { Answer } from "../smt/check.js";
import { and, any, not } from "../smt/logic.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import type { Asker } from "../search/search.js";
import type { Goal, Goals } from "../claims/goals.js";
import type { Reader } from "../claims/occurrences.js";
import { anything, beforeTheRun } from "./probe.js";
import type { Problem } from "../kernel/proof.js";

export const placeOf = ({ file, start, length }: Span): string => `${file}:${start}+${length}`;

const impossible = (asker: Asker, formula: Term): boolean =>
  ([0, 1, 2] as const).some((depth) => asker.thoroughly(formula, depth).is === "unsat");

/** A gap that the solver has no effort left for is still the thing to report. */
function outOfReach(asker: Asker, reached: Term, hasFailed: boolean): boolean {
  try {
    // Once the entry has failed, the rest are only worth a quick look.
    return hasFailed ? asker.quickly(reached).is === "unsat" : impossible(asker, reached);
  } catch (error) {
    if (error instanceof LimitExceeded) return false;
    throw error;
  }
}

/** One problem for each gap that is not shown to be out of reach. */
export function reachableGaps(gaps: readonly Gap[], asker: Asker, hasFailed = false): Problem[] {
  const alike = new Map<string, Gap[]>();
  for (const gap of gaps) {
    const key = placeOf(gap.span) + gap.message;
    if (!alike.has(key)) alike.set(key, []);
    alike.get(key)!.push(gap);
  }
  const problems: Problem[] = [];
  for (const group of alike.values()) {
    const { verdict, message, span } = group[0]!;
    const reached = any(group.map(({ path }) => path.term));
    if (!outOfReach(asker, reached, hasFailed || problems.length > 0))
      problems.push({ verdict, message: message.trim(), span });
  }
  return problems;
}

/** The calls that a task may make after an `await`, while nothing waits for that task. */
export function outliving(run: Run, asker: Asker): Problem[] {
  const joins = stepsOfKind(run.steps, "join").map(({ step }) => step);
  const awaited = (site: string, through: readonly string[]): Term => {
    if (through.includes(site)) return FALSE;
    const waits = joins.filter(({ tasks }) => tasks.includes(site));
    return any(
      waits.map(({ path, scope, by }) =>
        and(scope.length > 0 ? TRUE : path.term, by ? awaited(by, [...through, site]) : TRUE),
      ),
    );
  };
  for (const { step } of stepsOfKind(run.steps, "call")) {
    if (step.deferredIn === undefined) continue;
    const waited = awaited(step.deferredIn, []);
    if (impossible(asker, and(step.path.term, waited === FALSE ? TRUE : run.returns.reached, not(waited)))) continue;
    const message = `${step.effect.name} may be called after the run has ended, because nothing awaits the function that calls it. Await it, or collect the promises and await \`Promise.all\`.`;
    return [{ verdict: "unsupported", message, span: step.span }];
  }
  return [];
}

function ignoresArguments(ensures: Value): boolean {
  const alt = sole(ensures);
  return alt?.kind === "closure" && alt.fn.params.length <= 1 && !alt.fn.rest;
}

/** That some result meets an `ensures` which ignores the arguments, wherever the call is. */
function someResultMeets(reader: Reader, { result }: Effect, ensures: Value): Term {
  return reader.apply(ensures, { point: beforeTheRun(reader.run.m), values: [anything(shapeOfType(result))] }).holds;
}

function ensuresProblem({ effect, span }: Call, answer: Answer): Problem {
  const subject = `\`ensures\` of ${effect.name}`;
  const related = { message: `the ${subject} is declared here`, span: effect.span };
  if (answer.is === "unknown") {
    const message = `It is not known whether the ${subject} can hold at this call: ${answer.why}. Simplify the \`ensures\`.`;
    return { verdict: "unknown", message, span, related };
  }
  const message = `The ${subject} can never hold at this call, so anything at all could be proved of the code after it. Correct the \`ensures\`, or these arguments.`;
  return { verdict: "vacuous", message, span, related };
}

/** One problem for each call site that can be reached, and where the `ensures` is not shown to be able to hold. */
function contradictions(reader: Reader, asker: Asker): Problem[] {
  const satisfiable = new Set<string>();
  const problems = new Map<string, Problem>();
  for (const { step: call } of reader.calls) {
    const { name, ensures } = call.effect;
    const place = placeOf(call.span);
    if (!ensures || call.ensured === TRUE || satisfiable.has(name)) continue;
    if (problems.get(place)?.verdict === "vacuous") continue;
    const everywhere = ignoresArguments(ensures);
    const answer = everywhere
      ? asker.quickly(someResultMeets(reader, call.effect, ensures), 2)
      : asker.about(call.succeeds, call.path.term);
    if (answer.is === "sat" && everywhere) satisfiable.add(name);
    if (answer.is !== "sat" && !impossible(asker, call.path.term)) problems.set(place, ensuresProblem(call, answer));
    // Each undecided query takes the solver's whole effort, and one is enough to fail the entry.
    if (problems.get(place)?.verdict === "unknown") break;
  }
  return [...problems.values()];
}

const COMPLETION: readonly Claim["kind"][] = ["some", "sharesValue", "atLeast", "onReturn"];

/** A claim about the runs that return says nothing if there are none. */
function neverReturning(run: Run, goals: readonly Goal[], asker: Asker, entry: Span): Problem[] {
  const goal = goals.find(({ stated }) => stated?.claims.some(({ kind }) => COMPLETION.includes(kind)));
  if (!goal) return [];
  // The details of a whole run may be more than the solver can take in, and then fewer of them have to do.
  const detailed = asker.quickly(run.returns.reached, 1);
  const answer = detailed.is === "unknown" ? asker.quickly(run.returns.reached, 0) : detailed;
  if (answer.is === "sat") return [];
  const related = { message: "the guarantee is stated here", span: goal.span };
  if (answer.is === "unknown") {
    const message = `It is not known whether the entry can return, which ${goal.text} needs in order to say anything: ${answer.why}.`;
    return [{ verdict: "unknown", message, span: entry, related }];
  }
  const message = `The entry can never return, so ${goal.text}, which is about runs that do, says nothing. Give it a way to finish.`;
  return [{ verdict: "vacuous", message, span: entry, related }];
}

export function vacuity({ reader, goals }: Goals, asker: Asker, entry: Span): Problem[] {
  const problems = contradictions(reader, asker);
  return problems.length > 0 ? problems : neverReturning(reader.run, goals, asker, entry);
}
