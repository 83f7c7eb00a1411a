// Reviews and results in words, for a terminal or a model. Whatever a program wrote is made printable.
import { showDatum } from "../runtime/datum.js";
import { printable } from "../transformer/report/catalogue.js";
import { EVERY_ARGUMENT } from "./approval/policy.js";
import type { Decision, EffectCall, ProofResult, Review, RunResult } from "./types.js";

/** The ways in which the guarantees say less than a reader may think. */
export function caveatsOf({ effects, warnings, guarantees }: Review): { label: string; text: string }[] {
  const loose = effects.flatMap(({ name, coverage, free, benign }) => {
    if (benign || (free && !free.calls && free.arguments.length === 0)) return [];
    if (coverage === "none")
      return { label: "Unconstrained", text: `${name} may be called with any arguments, any number of times.` };
    if (!free) return { label: "Not recorded", text: `What stays free of ${name} is not known.` };
    const parts = [
      ...free.arguments.map((path) => (path === EVERY_ARGUMENT ? "its arguments" : path)),
      ...(free.calls ? ["the number of calls"] : []),
    ];
    return { label: "Partly constrained", text: `In ${name}, nothing bounds ${parts.join(", nor ")}.` };
  });
  const labels = { idle: "Idle", trivial: "Trivial", recommended: "Recommended" };
  return [
    ...loose,
    ...warnings.flatMap(({ kind, message }) =>
      kind === "unconstrained" ? [] : { label: labels[kind], text: message },
    ),
    ...guarantees.flatMap(({ text, intentOnly }) =>
      intentOnly.map((reason) => ({ label: "Intent only", text: `${text}: ${reason}` })),
    ),
  ];
}

export function reviewLines(review: Review): string[] {
  const { files, entry, guarantees, effects, assumptions } = review;
  return [
    `${entry} of ${files[0]!.name} is proved.${guarantees.length > 0 ? " On every run:" : " It guarantees nothing."}`,
    ...guarantees.map(({ says, text }) => `  ✓ ${says}   ${text}`),
    ...caveatsOf(review).map(({ label, text }) => `  ! ${label}: ${text}`),
    `It can call: ${effects.map(({ name }) => name).join(", ") || "no effect"}`,
    "The proof assumes:",
    ...assumptions.map((assumption) => `  - ${assumption}`),
  ].map(printable);
}

/** The start of a text, saying how much is left out. */
export function clip(text: string, characters: number): string {
  if (text.length <= characters) return text;
  // A copy, since a slice keeps the whole text alive. It also mends a surrogate pair that was cut.
  return `${Buffer.from(text.slice(0, characters)).toString()}… (${text.length - characters} more characters)`;
}

/** A person's note keeps its lines, its tabs, and the joiners that emoji and some scripts are written with. */
export function noteLines(note: string): string[] {
  return note.split(/\r?\n/).map((line) => line.replace(/(?:(?!\p{Join_Control})[^\t])+/gu, printable));
}

export function showCall({ effect, args, outcome }: EffectCall): string {
  return `${effect}(${args.map(showDatum).join(", ")})${outcome === "returned" ? "" : `   ${outcome}`}`;
}

const DECISIONS: Record<Decision["decision"], string> = {
  approved: "Approved",
  rejected: "Rejected",
  more: "More is asked for",
  pending: "Waiting for approval",
  expired: "The request has expired",
  refused: "Refused",
};

/** A result as text. For a program that is not proved, it holds what a model needs to repair it. */
export function explain(result: ProofResult | RunResult): string {
  if ("status" in result && result.status !== "unproved")
    return [...decisionLines(result), ...runLines(result).map(printable)].join("\n");
  if (result.review) return reviewLines(result.review).join("\n");
  const problems = result.problems.flatMap(({ file, line, column, message, details }) => [
    `${file}:${line}:${column} - ${message}`,
    ...details.map((detail) => `  ${detail}`),
  ]);
  return [...problems, `Not proved (${result.verdict}). Nothing was done.`].map(printable).join("\n");
}

function decisionLines({ approval }: RunResult): string[] {
  if (!approval) return [];
  const decided = printable(`${DECISIONS[approval.decision]}${approval.by ? ` by ${approval.by}` : ""}`);
  if (!approval.note) return [`${decided}.`];
  const lines = noteLines(approval.note);
  return lines.length === 1 ? [`${decided}: ${lines[0]}`] : [`${decided}:`, ...lines.map((line) => `> ${line}`)];
}

function runLines({ status, output, result, error, effects }: RunResult): string[] {
  if (status === "not-approved") return ["Nothing was done."];
  const made = effects.filter(({ outcome }) => outcome !== "refused");
  const refused = effects.filter(({ outcome }) => outcome === "refused");
  return [
    // Marked, so that a program cannot forge the lines below.
    ...output.flatMap((text) => text.split("\n")).map((line) => `| ${line}`),
    error ? `Failed (${error.code}): ${error.message}` : `Result: ${showDatum(result!)}`,
    made.length > 0 ? "Effects:" : "No effects.",
    ...made.map((call) => `  ${showCall(call)}`),
    ...(refused.length > 0 ? ["Not made:", ...refused.map((call) => `  ${showCall(call)}`)] : []),
  ];
}
