// The report as GitHub Actions workflow commands, which show as annotations on a pull request.
import { printable } from "./catalogue.js";
import type { Location, Report } from "./json.js";
import { summary } from "./text.js";

/** `rebase` turns a file of the report into a path from the repository's root. */
export function renderGithub(report: Report, rebase: (file: string) => string): string {
  const command = (level: string, code: number, { file, line, column }: Partial<Location>, lines: string[]): string => {
    const place = file ? `file=${escapeProperty(rebase(file))},line=${line},col=${column},` : "";
    return `::${level} ${place}title=TS${code}::${escapeData(lines.map(printable).join("\n"))}`;
  };
  const lines = [
    ...report.entries
      .flatMap((entry) => entry.diagnostics)
      .map((found) => command(found.severity, found.code, found, [found.message, ...found.details])),
    ...report.errors.map((error) => command("error", error.code, error, error.message.split("\n"))),
    `${report.entries.length > 0 ? "" : "::error::"}${summary(report)}`,
  ];
  return `${lines.join("\n")}\n`;
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}
