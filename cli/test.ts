import path from "node:path";
import { parseArgs } from "node:util";
import picocolors from "picocolors";
import { describeCase, type VerdictReport } from "../runtime/testing/verdicts.js";
import { verdictCases } from "../transformer/engine/expectations.js";
import { checkProjects, findConfig } from "../transformer/integrations/project.js";
import { plural, printable } from "../transformer/report/catalogue.js";
import { typeErrorReport } from "../transformer/report/json.js";
import { typeErrorLines } from "../transformer/report/text.js";
import { printJson, PROJECT_OPTION, useColour } from "./command.js";

export const usage = `Usage: surety test [-p PROJECT] [--json]

Holds each entry to the comment above it:

  // expect VERDICT [KIND] [CONTRACT][, warns KIND][, no warnings]

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json
  --json         Print the cases as JSON

Exit 0: every case gets exactly its verdict. Exit 1: one does not, there are type errors, or there is no case.
Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  const { values } = parseArgs({ args, options: { ...PROJECT_OPTION, json: { type: "boolean" } } });
  const config = findConfig(values.project);
  const base = path.dirname(config);

  const report: VerdictReport = { version: 1, cases: [], errors: [] };
  for (const project of checkProjects(config)) {
    report.cases.push(...verdictCases(project, base));
    report.errors.push(...project.typeErrors.map((error) => typeErrorLines(typeErrorReport(error, base)).join("\n")));
  }
  if (report.cases.length === 0) report.errors.push('No case was found. Write "// expect VERDICT" above an entry.');

  if (values.json) printJson(report);
  else printText(report);
  return report.errors.length === 0 && report.cases.every(({ failure }) => failure === undefined) ? 0 : 1;
}

function printText({ cases, errors }: VerdictReport): void {
  const { green, red } = picocolors.createColors(useColour());
  for (const one of cases) console.log(`${one.failure ? red("✗") : green("✓")} ${printable(describeCase(one))}`);
  for (const error of errors) console.log(error);
  const passed = cases.filter(({ failure }) => failure === undefined).length;
  if (cases.length > 0) console.log(`\n${passed} of ${plural(cases.length, "case")} as expected.`);
}
