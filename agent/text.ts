// Reviews and results in words, for a terminal or a model. Whatever a program wrote is made printable.
import { showDatum } from "../runtime/datum.js";
import { printable } from "../transformer/report/catalogue.js";
import type { Decision, EffectCall, ProofResult, Review, RunResult } from "./types.js";

/** The ways in which the guarantees say less than a reader may think. */
export function caveatsOf({ effects, warnings, guarantees }: Review): { label: string; text: string }[] {
  const loose = effects.flatMap(({ name, coverage, benign }) => {
    if (coverage === "full" || benign) return [];
    return coverage === "none"
      ? { label: "Unconstrained", text: `${name} may be called with any arguments, any number of times.` }
      : { label: "Partly constrained", text: `The guarantees speak of only some calls of ${name}.` };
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
  if ("status" in result && result.status !== "unproved") return runLines(result).map(printable).join("\n");
  if (result.review) return reviewLines(result.review).join("\n");
  const problems = result.problems.flatMap(({ file, line, column, message, details }) => [
    `${file}:${line}:${column} - ${message}`,
    ...details.map((detail) => `  ${detail}`),
  ]);
  return [...problems, `Not proved (${result.verdict}). Nothing was done.`].map(printable).join("\n");
}

function runLines({ status, approval, output, result, error, effects }: RunResult): string[] {
  const by = approval?.by ? ` by ${approval.by}` : "";
  const decided = approval ? [`${DECISIONS[approval.decision]}${by}${approval.note ? `: ${approval.note}` : "."}`] : [];
  if (status === "not-approved") return [...decided, "Nothing was done."];
  return [
    ...decided,
    // Marked, so that a program cannot forge the lines below.
    ...output.flatMap((text) => text.split("\n")).map((line) => `| ${line}`),
    error ? `Failed (${error.code}): ${error.message}` : `Result: ${showDatum(result!)}`,
    effects.length > 0 ? "Effects:" : "No effects.",
    ...effects.map((call) => `  ${showCall(call)}`),
  ];
}
