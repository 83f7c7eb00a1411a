// Withholds a proof that would say nothing: one that rests on an `ensures` that cannot hold, or is about runs that
// return where none can.
import { anything, beforeTheRun } from "../claims/arbitrary.js";
import type { Goal, Goals } from "../claims/goals.js";
import type { Reader } from "../claims/reader.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import type { Call, Effect, Trace } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import { sole } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";
import { placeOf } from "../ir/spelling.js";
import type { Problem } from "../kernel/proof.js";
import type { Search } from "../search/search.js";
import type { Answer } from "../smt/check.js";
import { type Term, TRUE } from "../smt/term.js";

function ignoresArguments(ensures: Value): boolean {
  const alt = sole(ensures);
  return alt?.kind === "closure" && alt.fn.params.length <= 1 && !alt.fn.rest;
}

/** That some result meets an `ensures` which ignores the arguments, wherever the call is. */
function someResultMeets(reader: Reader, { result }: Effect, ensures: Value): Term {
  return reader.apply(ensures, { point: beforeTheRun(reader.m), values: [anything(shapeOfType(result))] }).holds;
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

const isNeverMade = ({ path }: Call, search: Search): boolean =>
  search.rulesOut([path.term]) && search.kernel.isImpossible(path.term);

/** One problem for each call site that can be reached, and where the `ensures` is not shown to be able to hold. */
function contradictions(reader: Reader, search: Search): Problem[] {
  const satisfiable = new Set<string>();
  const problems = new Map<string, Problem>();
  for (const { step: call } of reader.calls) {
    const { name, ensures } = call.effect;
    const place = placeOf(call.span);
    if (!ensures || call.ensured === TRUE || satisfiable.has(name)) continue;
    if (problems.get(place)?.verdict === "vacuous") continue;
    const everywhere = ignoresArguments(ensures);
    const answer = everywhere
      ? search.quickly([someResultMeets(reader, call.effect, ensures)], 2)
      : search.about(call.succeeds, call.path.term);
    if (answer.is === "sat" && everywhere) satisfiable.add(name);
    if (answer.is !== "sat" && !isNeverMade(call, search)) problems.set(place, ensuresProblem(call, answer));
    // Each undecided query takes the solver's whole effort, and one is enough to fail the entry.
    if (problems.get(place)?.verdict === "unknown") break;
  }
  return [...problems.values()];
}

/** A claim about the runs that return says nothing if there are none. */
function neverReturning({ returns }: Trace, goals: readonly Goal[], search: Search, entry: Span): Problem[] {
  const goal = goals.find(({ claims }) => claims.some(({ needsReturn }) => needsReturn));
  if (!goal) return [];
  // The details of a whole run may be more than the solver can take in, and then fewer of them have to do.
  const detailed = search.quickly([returns.reached], 1);
  const answer = detailed.is === "unknown" ? search.quickly([returns.reached], 0) : detailed;
  if (answer.is === "sat") return [];
  const related = { message: "the guarantee is stated here", span: goal.span };
  if (answer.is === "unknown") {
    const message = `It is not known whether the entry can return, which ${goal.text} needs in order to say anything: ${answer.why}.`;
    return [{ verdict: "unknown", message, span: entry, related }];
  }
  const message = `The entry can never return, so ${goal.text}, which is about runs that do, says nothing. Give it a way to finish.`;
  return [{ verdict: "vacuous", message, span: entry, related }];
}

export function vacuity({ reader, goals }: Goals, search: Search, entry: Span): Problem[] {
  const problems = contradictions(reader, search);
  return problems.length > 0 ? problems : neverReturning(reader.trace, goals, search, entry);
}
