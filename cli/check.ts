import path from "node:path";
import { parseArgs } from "node:util";
import { relativePath } from "../transformer/files.js";
import { checkProjects, findConfig } from "../transformer/integrations/project.js";
import { renderGithub } from "../transformer/report/github.js";
import { passes, reportOf } from "../transformer/report/json.js";
import { renderSarif } from "../transformer/report/sarif.js";
import { renderText } from "../transformer/report/text.js";
import { printJson, PROJECT_OPTION, UsageError, useColour } from "./command.js";

const FORMATS = ["text", "json", "sarif", "github"];

export const usage = `Usage: surety check [-p PROJECT] [--json | --format FORMAT] [--verbose]

Proves every entry of a project and of the projects that it references.

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json
  --format       ${FORMATS.join(", ")}. Default: text
  --json         The same as --format json
  --verbose      Also show each claim's own wording, every call site and the assumptions

Exit 0: all proved. Exit 1: something is not, there are type errors, or there is no entry.
Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  const options = { format: { type: "string" }, json: { type: "boolean" }, verbose: { type: "boolean" } } as const;
  const { values } = parseArgs({ args, options: { ...PROJECT_OPTION, ...options } });
  const format = values.format ?? (values.json ? "json" : "text");
  if (!FORMATS.includes(format)) throw new UsageError(`There is no format "${format}".`);
  if (values.json && format !== "json") throw new UsageError("Give --json or --format, not both.");

  const config = findConfig(values.project);
  const base = path.dirname(config);
  const report = reportOf(checkProjects(config), base);
  const fromRepository = (file: string): string =>
    relativePath(process.env.GITHUB_WORKSPACE || process.cwd(), path.resolve(base, file));

  if (format === "json") printJson(report);
  else if (format === "sarif") process.stdout.write(renderSarif(report, fromRepository, config));
  else if (format === "github") process.stdout.write(renderGithub(report, fromRepository));
  else process.stdout.write(renderText(report, { colour: useColour(), verbose: values.verbose ?? false }));
  return passes(report) ? 0 : 1;
}
