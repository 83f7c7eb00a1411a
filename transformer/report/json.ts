// The report of `surety check --json`. Every other format of the CLI is drawn from it.
import path from "node:path";
import type * as TS from "typescript";
import { relativePath } from "../files.js";
import type { Span } from "../ir/nodes.js";
import type { Entry } from "../ir/program.js";
import type {
  Counterexample,
  Obligation,
  Problem,
  Proof,
  ReachedEffect,
  TracedCall,
  Verdict,
  Warning,
} from "../kernel/proof.js";
import { ts } from "../typescript.js";
import { CATALOGUE, type Finding } from "./catalogue.js";
import { statedObligations } from "./contracts.js";
import { oneLine } from "./findings.js";

/** `file` is relative to the tsconfig that was checked. */
export type Location = Pick<Span, "file" | "line" | "column">;

export interface Report {
  version: 1;
  entries: EntryReport[];
  /** The compiler's own errors. */
  errors: TypeErrorReport[];
}

export interface EntryReport extends Location {
  name: string;
  verdict: Verdict;
  illTyped: boolean;
  obligations: ObligationReport[];
  problems: (Pick<Problem, "verdict" | "message"> & Location)[];
  warnings: (Pick<Warning, "kind" | "message"> & Location)[];
  effects: (Pick<ReachedEffect, "name" | "coverage" | "benign"> & { callSites: Location[] })[];
  assumptions: string[];
  /** What `tspc` prints for this entry. */
  diagnostics: DiagnosticReport[];
}

export interface ObligationReport extends Pick<
  Obligation,
  "kind" | "text" | "says" | "derived" | "verdict" | "effects" | "reason" | "enforced" | "unmonitored"
> {
  /** The registered name of its contract. */
  contract?: string;
  sites: number;
  path?: (Location & { says: string })[];
  callSites: Location[];
  intentOnly: boolean;
  intentOnlyReasons: string[];
  counterexample?: RunReport;
}

export interface RunReport extends Omit<Counterexample, "trace"> {
  trace: (Omit<TracedCall, "span"> & Location)[];
}

export interface DiagnosticReport extends Pick<Finding, "kind" | "severity" | "message" | "details">, Location {
  code: number;
  related: ({ message: string } & Location)[];
  counterexample?: RunReport;
}

export interface TypeErrorReport extends Partial<Location> {
  code: number;
  message: string;
}

interface Checked {
  entry: Entry;
  proof: Proof;
  typeErrors: TS.Diagnostic[];
  findings: Finding[];
}

interface CheckedProject {
  scope: { root: string };
  results: Checked[];
  typeErrors: TS.Diagnostic[];
}

export function reportOf(projects: Iterable<CheckedProject>, base: string): Report {
  const report: Report = { version: 1, entries: [], errors: [] };
  for (const { scope, results, typeErrors } of projects) {
    report.entries.push(...results.map((result) => entryReport(result, scope.root, base)));
    report.errors.push(...typeErrors.map((diagnostic) => typeErrorReport(diagnostic, base)));
  }
  return report;
}

export function passes({ entries, errors }: Report): boolean {
  const isAccepted = ({ verdict, diagnostics }: EntryReport): boolean =>
    verdict === "proved" && diagnostics.every(({ severity }) => severity !== "error");
  return entries.length > 0 && errors.length === 0 && entries.every(isAccepted);
}

export function entryReport({ entry, proof, typeErrors, findings }: Checked, root: string, base: string): EntryReport {
  const at = ({ file, line, column }: Span): Location => ({
    file: relativePath(base, path.resolve(root, file)),
    line,
    column,
  });
  const located = <T extends { span: Span }>({ span, ...rest }: T): Omit<T, "span"> & Location => ({
    ...rest,
    ...at(span),
  });
  const run = (found?: Counterexample): RunReport | undefined => found && { ...found, trace: found.trace.map(located) };
  const contracts = new Map([...statedObligations(proof)].map(([use, obligation]) => [obligation, use.name]));

  return {
    ...at(entry.span),
    name: entry.name,
    verdict: proof.verdict,
    illTyped: typeErrors.length > 0,
    obligations: proof.obligations.map((obligation) => ({
      kind: obligation.kind,
      text: oneLine(obligation.text),
      contract: contracts.get(obligation),
      says: obligation.says,
      derived: obligation.derived,
      verdict: obligation.verdict,
      enforced: obligation.enforced,
      unmonitored: obligation.unmonitored,
      path: obligation.path?.map(({ span, says }) => ({ says, ...at(span) })),
      effects: obligation.effects,
      sites: obligation.sites.length,
      callSites: obligation.sites.map(at),
      intentOnly: obligation.intentOnly.length > 0,
      intentOnlyReasons: obligation.intentOnly,
      reason: obligation.reason,
      counterexample: run(obligation.counterexample),
    })),
    problems: proof.problems.map(({ verdict, message, span }) => ({ verdict, message, ...at(span) })),
    warnings: proof.warnings.map(located),
    effects: proof.effects.map(({ name, coverage, benign, sites }) => ({
      name,
      coverage,
      benign,
      callSites: sites.map(at),
    })),
    assumptions: proof.assumptions,
    diagnostics: findings.map((finding) => ({
      code: CATALOGUE[finding.kind].code,
      ...located(finding),
      related: finding.related.map(located),
      counterexample: run(finding.counterexample),
    })),
  };
}

export function typeErrorReport({ code, messageText, file, start = 0 }: TS.Diagnostic, base: string): TypeErrorReport {
  const message = ts.flattenDiagnosticMessageText(messageText, "\n");
  if (!file) return { code, message };
  const { line, character } = ts.getLineAndCharacterOfPosition(file, start);
  return { code, message, file: relativePath(base, file.fileName), line: line + 1, column: character + 1 };
}
