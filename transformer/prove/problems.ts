// What fails an entry whatever its obligations: code that cannot be followed, work that outlives the run, and
// assumptions that cannot hold.
import { Path } from "../evaluate/control/path.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { unknown } from "../evaluate/data/unknown.js";
import { REGIONS } from "../evaluate/machine.js";
import type { Run } from "../evaluate/run.js";
import { type Call, type Gap, stepsOfKind } from "../evaluate/trace.js";
import { sole } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";

import { and, any, not } from "../smt/logic.js";
import { FALSE, fresh, type Term, TRUE } from "../smt/term.js";
import type { Asker } from "./ask.js";
import type { Goals } from "./goals.js";
import type { Reader } from "./occurrences.js";
import type { Problem } from "./proof.js";

export const placeOf = ({ file, start, length }: Span): string => `${file}:${start}+${length}`;

const impossible = (asker: Asker, formula: Term): boolean =>
  ([0, 1, 2] as const).some((depth) => asker.thoroughly(formula, depth).is === "unsat");

/** One problem for each gap that is not shown to be out of reach. */
export function reachableGaps(gaps: readonly Gap[], asker: Asker): Problem[] {
  const alike = new Map<string, Gap[]>();
  for (const gap of gaps)
    alike.set(placeOf(gap.span) + gap.message, [...(alike.get(placeOf(gap.span) + gap.message) ?? []), gap]);
  const problems: Problem[] = [];
  for (const group of alike.values()) {
    const { verdict, message, span } = group[0]!;
    const reached = any(group.map(({ path }) => path.term));
    // Once the entry has failed, the rest are only worth a quick look.
    const unreachable = problems.length > 0 ? asker.quickly(reached).is === "unsat" : impossible(asker, reached);
    if (!unreachable) problems.push({ verdict, message: message.trim(), span });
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

/** That the `ensures` of a call can hold: by itself if it ignores the arguments, and otherwise at that call. */
function ensurable(reader: Reader, call: Call): Term {
  const { m } = reader.run;
  const ensures = sole(call.effect.ensures!);
  if (ensures?.kind !== "closure" || ensures.fn.params.length > 1 || ensures.fn.rest)
    return and(call.path.term, call.succeeds);
  const result = unknown(
    shapeOfType(call.effect.result),
    fresh("value", "Int", [], { role: "handle" }),
    REGIONS.frozen,
  );
  return reader.apply(call.effect.ensures!, {
    point: { ...call, path: new Path(), scope: [], heap: m.initialHeap },
    values: [result],
  }).holds;
}

export function vacuity({ reader, goals }: Goals, asker: Asker, entry: Span): Problem[] {
  const sound = new Set<string>();
  for (const { step: call } of reader.calls) {
    const { name, ensures, span } = call.effect;
    if (!ensures || sound.has(name) || call.ensured === TRUE) continue;
    const formula = ensurable(reader, call);
    const answer = asker.quickly(formula, 2);
    if (answer.is === "sat" && formula !== and(call.path.term, call.succeeds)) sound.add(name);
    if (answer.is === "sat" || impossible(asker, call.path.term)) continue;
    const related = { message: `the \`ensures\` of ${name} is declared here`, span };
    const message =
      answer.is === "unsat"
        ? `The \`ensures\` of ${name} can never hold at this call, so anything at all could be proved of the code after it. Correct the \`ensures\`, or these arguments.`
        : `It is not known whether the \`ensures\` of ${name} can hold at this call: ${answer.why}. Simplify the \`ensures\`.`;
    return [{ verdict: answer.is === "unsat" ? "vacuous" : "unknown", message, span: call.span, related }];
  }

  const completion = goals.find(({ stated }) =>
    stated?.claims.some(({ kind }) => ["some", "sharesValue", "atLeast", "onReturn"].includes(kind)),
  );
  const returns = completion && asker.quickly(reader.run.returns.reached, 1);
  if (!completion || !returns || returns.is === "sat") return [];
  const message =
    returns.is === "unsat"
      ? `The entry can never return, so ${completion.text}, which is about runs that do, says nothing. Give it a way to finish.`
      : `It is not known whether the entry can return, which ${completion.text} needs in order to say anything: ${returns.why}.`;
  return [
    {
      verdict: returns.is === "unsat" ? "vacuous" : "unknown",
      message,
      span: entry,
      related: { message: "the guarantee is stated here", span: completion.span },
    },
  ];
}
