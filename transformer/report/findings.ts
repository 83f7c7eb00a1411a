// Puts a proof's failures and warnings into the user's terms.
import { showDatum } from "../../runtime/datum.js";
import type { Entry } from "../ir/program.js";
import type { Counterexample, Obligation, Proof, TracedCall } from "../kernel/proof.js";
import type { Finding } from "./catalogue.js";

/** A longer trace is shown by its two ends. The JSON report has all of it. */
const SHOWN_CALLS = 12;

const STATED: Record<Obligation["kind"], string> = {
  guarantee: "the guarantee is stated here",
  requires: "the precondition is stated here",
  policy: "a trusted layer requires it here",
};

export function findingsOf(entry: Entry, proof: Proof, strict: boolean): Finding[] {
  const problems = proof.problems.map(({ verdict, message, span, related }): Finding => {
    const entryNote = { message: `${entry.name} is declared here`, span: entry.span };
    const notes = related ? [related, entryNote] : [entryNote];
    const heading = verdict === "unknown" ? "is not proved" : `is ${verdict}`;
    const text = `${entry.name} ${heading}: ${message}`;
    return { kind: verdict, severity: "error", message: text, details: [], span, related: notes };
  });
  // Beside a problem, an obligation that is unknown for no reason of its own was simply never judged.
  const failures = proof.obligations
    .filter(({ verdict, reason }) => verdict === "refuted" || (verdict === "unknown" && (reason || !problems.length)))
    .map((obligation) => failureOf(entry, obligation));
  const warnings = proof.warnings.map(({ kind, message, span }): Finding => {
    const severity = strict ? "error" : "warning";
    return { kind, severity, message: `${entry.name}: ${message}`, details: [], span, related: [] };
  });
  return [...problems, ...failures, ...warnings];
}

function failureOf(entry: Entry, obligation: Obligation): Finding {
  const { counterexample, reason, path = [] } = obligation;
  const refuted = obligation.verdict === "refuted";
  const subject = `${obligation.kind === "guarantee" ? "" : "the "}${obligation.kind === "policy" ? "policy " : ""}`;
  const claim = `${subject}${oneLine(obligation.text)}: "${obligation.says}"`;
  return {
    kind: refuted ? "refuted" : "unknown",
    severity: "error",
    message: refuted ? `${entry.name} can break ${claim}.` : `${entry.name} is not proved to keep ${claim}.`,
    details: [
      ...path.map(({ span, says }) => `${span.file}:${span.line}  ${says}`),
      ...(reason ? [reason] : []),
      ...(counterexample ? describeRun(counterexample) : []),
    ],
    span: obligation.at ?? entry.span,
    related: [{ message: STATED[obligation.kind], span: obligation.span }],
    counterexample,
  };
}

/** Source text that was wrapped over several lines. */
export function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ");
}

function describeRun({ inputs, trace, schedule, other, ending, note }: Counterexample): string[] {
  if (other) {
    const second = describeRun({ inputs: {}, trace: other });
    return [...describeRun({ inputs, trace }), "but in a run where only the source's result differs:", ...second];
  }
  const given = Object.entries(inputs).map(([name, value]) => `${name} = ${showDatum(value)}`);
  const steps = schedule ? describeSchedule(trace, schedule) : trace.map(describeCall);
  if (steps.length > SHOWN_CALLS + 1) {
    const hidden = steps.length - SHOWN_CALLS;
    steps.splice(SHOWN_CALLS / 2, hidden, `... ${hidden} more ${schedule ? "steps" : "calls"}`);
  }
  if (ending) steps.push(`the entry ${ending}`);
  if (note) steps.push(steps.length > 0 ? `${steps.pop()}   ${note}` : note);
  return [...(given.length > 0 ? [`given ${given.join(", ")}`] : []), ...steps];
}

/** A call has two lines if something happens before it settles. */
function describeSchedule(trace: readonly TracedCall[], schedule: NonNullable<Counterexample["schedule"]>): string[] {
  return schedule.flatMap(({ call, event }, i) => {
    const traced = trace[call]!;
    const bare = describeCall({ ...traced, outcome: "refused" });
    if (event === "starts")
      return schedule[i + 1]?.call === call || traced.outcome === "refused" ? describeCall(traced) : `${bare} starts`;
    if (schedule[i - 1]!.call === call) return [];
    return describeCall(traced) === bare ? `${bare} returns` : describeCall(traced);
  });
}

export function describeCall({ effect, args, outcome, result }: Omit<TracedCall, "span">): string {
  const call = `${effect}(${args.map(showDatum).join(", ")})`;
  if (outcome === "throws" || outcome === "rejects") return `${call} ${outcome}`;
  const shown = outcome === "returns" && result !== undefined ? showDatum(result) : "undefined";
  return shown === "undefined" ? call : `${call} returns ${shown}`;
}
