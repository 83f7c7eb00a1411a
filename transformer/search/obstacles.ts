// Tries to show that no obstacle can be reached and that no call outlives the run, and reports those that remain.
import { attempt } from "../attempt.js";
import type { Stray } from "../claims/demands.js";
import { Refinements } from "../evaluate/control/refinements.js";
import { HANDED_OVER } from "../evaluate/data/escape.js";
import { runEntry } from "../evaluate/run.js";
import { type Gap, stepsOfKind } from "../evaluate/trace.js";
import type { Entry, Program } from "../ir/program.js";
import { placeOf } from "../ir/spelling.js";
import type { Problem } from "../kernel/proof.js";
import { LimitExceeded, LIMITS } from "../limit.js";
import { type Term, withinTerms } from "../smt/term.js";
import type { Search } from "./search.js";

/** A gap that the solver has no effort left for is still the thing to report. */
function outOfReach(search: Search, reached: Term[], hasFailed: boolean): boolean {
  try {
    // Once the entry has failed, the rest are only worth a quick look.
    return hasFailed ? search.quickly(reached).is === "unsat" : search.rulesOut(reached);
  } catch (error) {
    if (error instanceof LimitExceeded) return false;
    throw error;
  }
}

/** One problem for each gap that is not shown to be out of reach. */
export function reachableGaps(gaps: readonly Gap[], search: Search, hasFailed = false): Problem[] {
  const alike = new Map<string, Gap[]>();
  for (const gap of gaps) {
    const key = placeOf(gap.span) + gap.message;
    if (!alike.has(key)) alike.set(key, []);
    alike.get(key)!.push(gap);
  }
  const problems: Problem[] = [];
  for (const group of alike.values()) {
    const { verdict, message, span } = group[0]!;
    const reached = group.map(({ path }) => path.term);
    if (!outOfReach(search, reached, hasFailed || problems.length > 0))
      problems.push({ verdict, message: message.trim(), span });
  }
  return problems;
}

export function outliving(strays: readonly Stray[], search: Search): Problem[] {
  const call = strays.find(({ formula }) => !search.rulesOut([formula]))?.call;
  if (!call) return [];
  const message = `${call.effect.name} may be called after the run has ended, because nothing awaits the function that calls it. Await it, or collect the promises and await \`Promise.all\`.`;
  return [{ verdict: "unsupported", message, span: call.span }];
}

/** `found`, and what evaluation meets if it takes each obstacle for code that is not read, and goes on. */
export function everyObstacle(entry: Entry, program: Program, search: Search, found: Problem[]): Problem[] {
  const run = attempt(() =>
    withinTerms(LIMITS.terms / 4, () => runEntry(entry, program, new Refinements(), { pastObstacles: true })),
  );
  const places = new Set(found.map(({ span }) => placeOf(span)));
  const further = stepsOfKind(run?.trace.steps ?? [], "gap")
    .map(({ step }) => step)
    // Whether a function is handed to code that is not read depends on how the first obstacle is mended.
    .filter(({ span, message }) => !places.has(placeOf(span)) && !message.includes(HANDED_OVER));
  return [...found, ...reachableGaps(further, search, true)];
}
