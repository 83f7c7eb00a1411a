// The obstacles that stand behind the first one on a path. They only add to the report of an entry that has failed.
import { attempt } from "../attempt.js";
import { Lessons } from "../evaluate/control/lessons.js";
import { HANDED_OVER } from "../evaluate/data/escape.js";
import { runEntry } from "../evaluate/run.js";
import { stepsOfKind } from "../evaluate/trace.js";
import type { Entry, Program } from "../ir/program.js";
import { LIMITS } from "../limit.js";
import { withinTerms } from "../smt/term.js";
import type { Asker } from "./search.js";
import { placeOf, reachableGaps } from "../meaning/vacuity.js";
import type { Problem } from "../kernel/proof.js";

/** `found`, and what evaluation meets if it takes each obstacle for code that is not read, and goes on. */
export function everyObstacle(entry: Entry, program: Program, asker: Asker, found: Problem[]): Problem[] {
  const run = attempt(() =>
    withinTerms(LIMITS.terms / 4, () => runEntry(entry, program, new Lessons(), { pastObstacles: true })),
  );
  const places = new Set(found.map(({ span }) => placeOf(span)));
  const further = stepsOfKind(run?.steps ?? [], "gap")
    .map(({ step }) => step)
    // Whether a function is handed to code that is not read depends on how the first obstacle is mended.
    .filter(({ span, message }) => !places.has(placeOf(span)) && !message.includes(HANDED_OVER));
  return [...found, ...reachableGaps(further, asker, true)];
}
