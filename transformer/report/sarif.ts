// The report as SARIF 2.1.0, for code scanning. A counterexample becomes a code flow.
import { VERSION } from "../version.js";
import { CATALOGUE } from "./catalogue.js";
import { describeCall } from "./findings.js";
import type { DiagnosticReport, EntryReport, Location, Report } from "./json.js";
import { NO_ENTRIES } from "./text.js";

/**
 * `rebase` turns a file of the report into a path from the repository's root. GitHub refuses a log in which any result
 * has no location, so an error that is in no file is put at the top of `configFile`.
 */
export function renderSarif(report: Report, rebase: (file: string) => string, configFile: string): string {
  const location = ({ file, line, column }: Location, text?: string): object => ({
    physicalLocation: {
      artifactLocation: { uri: rebase(file).split("/").map(encodeURIComponent).join("/") },
      region: { startLine: line, startColumn: column },
    },
    message: text === undefined ? undefined : message(text),
  });
  const codeFlows = (entry: EntryReport, { counterexample }: DiagnosticReport): object[] | undefined => {
    if (!counterexample) return undefined;
    const calls = counterexample.trace.map((call) => location(call, describeCall(call)));
    const steps = [location(entry, `${entry.name} starts`), ...calls];
    return [{ threadFlows: [{ locations: steps.map((step) => ({ location: step })) }] }];
  };

  const findings = report.entries.flatMap((entry) =>
    entry.diagnostics.map((diagnostic) => ({
      ruleId: `TS${diagnostic.code}`,
      level: diagnostic.severity,
      message: message([diagnostic.message, ...diagnostic.details].join("\n")),
      locations: [location(diagnostic)],
      relatedLocations: diagnostic.related.map((note, id) => ({ id, ...location(note, note.message) })),
      codeFlows: codeFlows(entry, diagnostic),
    })),
  );
  const typeErrors = report.errors.map((error) => ({
    ruleId: `TS${error.code}`,
    level: "error",
    message: message(error.message),
    locations: [location(error.file ? (error as Location) : { file: configFile, line: 1, column: 1 })],
  }));
  const rules = Object.entries(CATALOGUE).map(([name, { code, title }]) => ({
    id: `TS${code}`,
    name,
    shortDescription: { text: title },
  }));
  const notifications = report.entries.length > 0 ? [] : [{ level: "error", message: message(NO_ENTRIES) }];
  const run = {
    tool: { driver: { name: "ts-surety", version: VERSION, rules } },
    invocations: [{ executionSuccessful: notifications.length === 0, toolExecutionNotifications: notifications }],
    columnKind: "utf16CodeUnits",
    results: [...findings, ...typeErrors],
  };
  return `${JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\](?=\()/g, "\\]") };
}
