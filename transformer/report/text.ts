// The report for a person at a terminal.
import { caveatOf } from "./contracts.js";
import picocolors from "picocolors";
import { VERDICTS } from "../kernel/proof.js";
import { plural, printable } from "./catalogue.js";
import { showSpan } from "./diagnostics.js";
import type { DiagnosticReport, EntryReport, Location, ObligationReport, Report, TypeErrorReport } from "./json.js";

export interface TextStyle {
  colour: boolean;
  /** Adds the sentence derived from each claim, every call site and the assumptions. */
  verbose: boolean;
}

type Paint = ReturnType<typeof picocolors.createColors>;

const SHOWN_SITES = 4;
const MARKS = { proved: "✓", refuted: "✗", unknown: "?" };

export const NO_ENTRIES =
  "No entry was found, so nothing is proved. State guarantees with @guarantee(...) or guaranteed([...], fn).";

export function renderText(report: Report, { colour, verbose }: TextStyle): string {
  const paint = picocolors.createColors(colour);
  const blocks = [
    ...report.entries.map((entry) => entryLines(entry, paint, verbose)),
    ...report.errors.map((error) => typeErrorLines(error)),
    [summary(report)],
  ];
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function entryLines(entry: EntryReport, paint: Paint, verbose: boolean): string[] {
  const tint = entry.verdict === "proved" ? paint.green : paint.red;
  const partial = entry.effects.filter(({ coverage }) => coverage === "partial").map(({ name }) => name);
  const notes = [
    ...(partial.length > 0 ? [`only some calls are constrained of ${partial.join(", ")}`] : []),
    ...(verbose ? entry.assumptions.map((assumption) => `assumes: ${assumption}`) : []),
  ];
  const body = [
    ...entry.obligations.flatMap((obligation) => obligationLines(obligation, paint, verbose)),
    ...notes.map((note) => paint.dim(printable(note))),
    ...entry.diagnostics.flatMap((diagnostic) => diagnosticLines(diagnostic, paint)),
  ];
  const heading = `${tint(entry.verdict)} ${paint.bold(printable(entry.name))} ${paint.dim(printable(showLine(entry)))}`;
  return [heading, ...indented(body)];
}

function obligationLines(obligation: ObligationReport, paint: Paint, verbose: boolean): string[] {
  const { kind, text, says, derived, verdict, effects, callSites, intentOnlyReasons } = obligation;
  const tint = { proved: paint.green, refuted: paint.red, unknown: paint.yellow }[verdict];
  const lines = [...new Set(callSites.map(showLine))];
  const shown = verbose || lines.length <= SHOWN_SITES ? lines : [...lines.slice(0, SHOWN_SITES), "..."];
  const range = `${plural(callSites.length, "call site")}${shown.length > 0 ? `: ${shown.join(", ")}` : ""}`;
  const notes = [
    ...(verbose ? [`the claim itself: ${derived}`] : []),
    ...(effects.length > 0 || callSites.length > 0
      ? [`${effects.length > 0 ? `${effects.join(", ")} at ` : ""}${range}`]
      : []),
    ...[caveatOf(obligation)].filter(Boolean),
    ...intentOnlyReasons.map((reason) => `intent only: ${reason}`),
  ];
  const label = printable(`${kind === "policy" ? "policy " : ""}${text}: ${says}`);
  return [`${tint(MARKS[verdict])} ${label}`, ...indented(notes.map((note) => paint.dim(printable(note))))];
}

function diagnosticLines(diagnostic: DiagnosticReport, paint: Paint): string[] {
  const { severity, code, message, details, related } = diagnostic;
  const tint = severity === "error" ? paint.red : paint.yellow;
  const notes = related.map((note) => `${showSpan(note)} - ${note.message}`);
  const heading = `${printable(showSpan(diagnostic))} - ${tint(severity)} TS${code}: ${printable(message)}`;
  return [heading, ...indented([...details, ...notes].map(printable))];
}

export function typeErrorLines(error: TypeErrorReport): string[] {
  const place = error.file ? `${showSpan(error as Location)} - ` : "";
  return `${place}error TS${error.code}: ${error.message}`.split("\n").map(printable);
}

export function summary({ entries, errors }: Report): string {
  const warnings = entries.flatMap((entry) => entry.warnings).length;
  const verdicts = VERDICTS.toReversed().flatMap((verdict) => {
    const count = entries.filter((entry) => entry.verdict === verdict).length;
    return count > 0 ? [`${count} ${verdict}`] : [];
  });
  return [
    entries.length > 0 ? `${plural(entries.length, "entry", "entries")}: ${verdicts.join(", ")}.` : NO_ENTRIES,
    ...(warnings > 0 ? [`${plural(warnings, "warning")}.`] : []),
    ...(errors.length > 0 ? [`${plural(errors.length, "type error")}.`] : []),
  ].join(" ");
}

function showLine({ file, line }: Location): string {
  return `${file}:${line}`;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
