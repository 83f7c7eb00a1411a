import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { realPath } from "../transformer/files.js";
import { checkProjects, findConfig, shown } from "../transformer/hosts/project.js";
import { emittedSources } from "../transformer/internals.js";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";
import { typeErrorReport } from "../transformer/report/json.js";
import { typeErrorLines } from "../transformer/report/text.js";
import { suggest, type Suggestion } from "../transformer/suggest/index.js";
import { PROJECT_OPTION, UsageError } from "./command.js";

export const usage = `Usage: surety suggest FILE [-p PROJECT]

For each entry and exported function of a file, prints the effects that it reaches and the strongest
guarantees of their layers that are proved of it.

  -p, --project  A tsconfig or its folder. Default: the tsconfig.json nearest to FILE

Exit 0: printed. Exit 1: the file has type errors, or no such function. Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  const { values, positionals } = parseArgs({ args, options: PROJECT_OPTION, allowPositionals: true });
  const [name] = positionals;
  if (!name || positionals.length > 1) throw new UsageError("Name one file.");
  if (!fs.existsSync(name)) throw new UsageError(`There is no ${name}.`);
  const config = findConfig(values.project, path.dirname(path.resolve(name)));
  for (const project of checkProjects(config)) {
    const file = emittedSources(project.program).find(({ fileName }) => realPath(fileName) === realPath(name));
    if (!file) continue;
    const errors = project.typeErrors.filter((error) => error.file === file);
    for (const error of errors) console.error(typeErrorLines(typeErrorReport(error, process.cwd())).join("\n"));
    if (errors.length > 0) return 1;
    let count = 0;
    for (const suggestion of suggest(project, file))
      console.log((count++ > 0 ? "\n" : "") + linesOf(suggestion, name).map(printable).join("\n"));
    if (count === 0) console.error(printable(`${name} has no entry, and exports no function.`));
    return count > 0 ? 0 : 1;
  }
  throw new ConfigurationError("setup", `${name} is not a source of ${shown(config)}. Name its project with -p.`);
}

function linesOf({ entry, isMethod, effects, guarantees, obstacles }: Suggestion, file: string): string[] {
  const stated = guarantees.map(
    ({ text, says, missing }) => `  ${text}, // ${says}${missing ? ` (import from ${missing})` : ""}`,
  );
  const code = isMethod ? ["@guarantee(", ...stated, ")"] : ["guaranteed([", ...stated, `], ${entry.name})`];
  const none = effects.length > 0 && obstacles.length === 0 ? ["// No contract of its layers is proved of it."] : [];
  const reached = effects.join(", ") || (obstacles.length > 0 ? "no effect that could be followed" : "no effect");
  return [
    `// ${entry.name} (${file}:${entry.span.line}) reaches ${reached}`,
    ...obstacles.map((obstacle) => `// Fix first: ${obstacle}`),
    ...(stated.length > 0 ? code : none),
  ];
}
