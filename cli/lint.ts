import path from "node:path";
import { parseArgs } from "node:util";
import { checkProjects, findConfig } from "../transformer/integrations/project.js";
import { lint } from "../transformer/lint/index.js";
import { plural, printable } from "../transformer/report/catalogue.js";
import { showSpan } from "../transformer/report/diagnostics.js";
import { printJson, PROJECT_OPTION } from "./command.js";

export const usage = `Usage: surety lint [-p PROJECT] [--json]

Checks the trusted layers for what would make a proof say less than it seems to, and finds calls of
effects that no entry reaches.

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json
  --json         Print the findings as JSON

Exit 0: no finding. Exit 1: there is one, or there is no effect to check. Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  const { values } = parseArgs({ args, options: { ...PROJECT_OPTION, json: { type: "boolean" } } });
  const config = findConfig(values.project);
  const report = lint(checkProjects(config, { allowDuplicates: true }), path.dirname(config));
  const { effects, contracts, findings } = report;
  if (values.json) {
    const located = findings.map(({ span: { file, line, column }, ...rest }) => ({ ...rest, file, line, column }));
    printJson({ ...report, findings: located });
  } else {
    for (const { span, rule, message } of findings) console.log(printable(`${showSpan(span)} - ${rule}: ${message}`));
    const hint = effects === 0 ? ' List the layers under "trusted".' : "";
    const checked = `${plural(effects, "effect")} and ${plural(contracts, "contract")}`;
    console.log(`${plural(findings.length, "finding")} in ${checked}.${hint}`);
  }
  return findings.length === 0 && effects > 0 ? 0 : 1;
}
