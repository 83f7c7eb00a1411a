// Findings as the compiler's own diagnostics.
import path from "node:path";
import type * as TS from "typescript";
import type { Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { CATALOGUE, ConfigurationError, crashMessage, printable, type Finding, type FindingKind } from "./catalogue.js";

export interface Place {
  program: TS.Program;
  /** The folder that spans are relative to. */
  root: string;
  /** Whether the host prints related information. Where it does not, that is folded into the message. */
  showsRelated: boolean;
}

export function toDiagnostic(finding: Finding, { program, root, showsRelated }: Place): TS.Diagnostic {
  const locate = (span: Span): Pick<TS.Diagnostic, "file" | "start" | "length"> | undefined => {
    const file = program.getSourceFile(path.resolve(root, span.file));
    return file && { file, start: span.start, length: span.length };
  };
  const { code } = CATALOGUE[finding.kind];
  const lines = [finding.message, ...finding.details];
  // A dependency's source is not in the program, so a fault there is shown at the nearest place that is.
  const home = locate(finding.span);
  if (!home) lines.push(`${showSpan(finding.span)} - it happens here`);
  const place = home ?? finding.related.map(({ span }) => locate(span)).find(Boolean) ?? NOWHERE;

  const relatedInformation: TS.DiagnosticRelatedInformation[] = [];
  for (const { message, span } of finding.related) {
    const at = locate(span);
    if (at)
      relatedInformation.push({
        ...at,
        category: ts.DiagnosticCategory.Message,
        code,
        messageText: printable(message),
      });
    if (!at || !showsRelated) lines.push(`${showSpan(span)} - ${message}`);
  }
  const category = finding.severity === "error" ? ts.DiagnosticCategory.Error : ts.DiagnosticCategory.Warning;
  return { ...place, category, code, messageText: lines.map(printable).join("\n  "), relatedInformation };
}

/** An error of the whole project. */
export function projectDiagnostic(kind: FindingKind, message: string): TS.Diagnostic {
  const { code } = CATALOGUE[kind];
  return { ...NOWHERE, category: ts.DiagnosticCategory.Error, code, messageText: printable(message) };
}

/** For what stops a whole project from being proved. */
export function failureDiagnostic(error: unknown): TS.Diagnostic {
  return error instanceof ConfigurationError
    ? projectDiagnostic(error.kind, error.message)
    : projectDiagnostic("crash", crashMessage("this project", error));
}

export function formatHost(): TS.FormatDiagnosticsHost {
  const { getCurrentDirectory, newLine } = ts.sys;
  return { getCurrentDirectory, getCanonicalFileName: (name) => name, getNewLine: () => newLine };
}

/** As `tsc` prints it when it is not on a terminal. */
export function formatDiagnostic(diagnostic: TS.Diagnostic): string {
  return ts.formatDiagnostic(diagnostic, formatHost()).trimEnd();
}

export function showSpan({ file, line, column }: Pick<Span, "file" | "line" | "column">): string {
  return `${file}:${line}:${column}`;
}

const NOWHERE = { file: undefined, start: undefined, length: undefined };
