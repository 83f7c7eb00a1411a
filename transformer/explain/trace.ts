// The trace, for people to read: each step, with what must hold for a run to get there.
import type { Path } from "../evaluate/control/path.js";
import type { Step, Trace } from "../evaluate/trace.js";
import type { Alt, Value } from "../evaluate/values/types.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import { showTerm } from "./terms.js";

function showAlt(alt: Alt): string {
  if (alt.kind === "number") return showTerm(alt.real);
  if ("term" in alt) return showTerm(alt.term);
  return "handle" in alt ? showTerm(alt.handle) : alt.kind === "ref" ? `object#${alt.address}` : alt.kind;
}

const showValue = (value: Value): string => value.map(({ alt }) => showAlt(alt)).join(" | ");
const when = (condition: Term): string[] => (condition === TRUE ? [] : [`  if ${showTerm(condition)}`]);

function headingOf(step: Step): string {
  switch (step.kind) {
    case "call":
      return `${step.effect.name}(${step.args.map(showValue).join(", ")})`;
    case "loop":
      return step.recursive
        ? `call ${showTerm(step.counter)} of a recursive function`
        : `loop, with ${showTerm(step.counter)} from 0 to ${showTerm(step.last)}`;
    case "gap":
      return `obstacle: ${step.message}`;
    case "choice":
      return `an input from outside: ${showValue(step.value)}`;
    case "join":
      return "waits for tasks";
    case "pause":
      return "other tasks may run";
  }
}

/** Conditions are given as far as they go beyond `outer`. */
function linesOf(step: Step, outer?: Path): string[] {
  const { path, span } = step;
  const condition = outer && path.descendsFrom(outer) ? path.since(outer) : path.term;
  const lines = [`${span.file}:${span.line} ${headingOf(step)}`, ...when(condition)];
  if (step.kind !== "loop") return lines;
  const carried = step.quantities.map(
    ({ name, entry, head, back }) =>
      `carries ${name}, as ${showTerm(head.real)}: first ${showTerm(entry.real)}, next ${showTerm(back.real)}`,
  );
  const body = [...carried, ...step.body.flatMap((inner) => linesOf(inner, step.head))];
  return [...lines, ...body.map((line) => `  ${line}`)];
}

export function traceLines({ steps, returns, throws }: Trace): string[] {
  const endings = Object.entries({ returns, throws }).filter(([, { reached }]) => reached !== FALSE);
  return [
    ...steps.flatMap(({ step, loops }) => (loops.length === 0 ? linesOf(step) : [])),
    ...endings.flatMap(([name, { reached }]) => [name, ...when(reached)]),
  ];
}
