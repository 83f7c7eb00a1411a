import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type * as TS from "typescript";
import { isWithin, realPath, shown } from "../transformer/files.js";
import { type CheckedProject, checkProjects, findConfig } from "../transformer/integrations/project.js";
import { emittedSources } from "../transformer/internals.js";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";
import { typeErrorReport } from "../transformer/report/json.js";
import { typeErrorLines } from "../transformer/report/text.js";
import { namesOf } from "../transformer/suggest/arguments.js";
import { flowsLayerFor } from "../transformer/suggest/flows.js";
import { suggest, type Suggestion } from "../transformer/suggest/index.js";
import { survey } from "../transformer/suggest/survey.js";
import { PROJECT_OPTION, UsageError } from "./command.js";
import { printSurvey, trustedFolder } from "./setup/service.js";

export const usage = `Usage: surety suggest [FILE | FOLDER] [-p PROJECT] [--write]

For a folder, or the whole project: lists the packages that each function reaches, and drafts the options
and trusted files that would let the prover read them. The project need not use ts-surety yet.

For a file: prints the effects that each entry and exported function reaches, and the strongest guarantees
of their layers that are proved of it. If a package stands in the way, it does as for a folder.

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json
      --write    Create the drafted files. Nothing that exists is changed

Exit 0: printed. Exit 1: there is no such function, or the file has type errors. Exit 2: usage or configuration.`;

const TEST_FILE = /\.(test|spec)\.\w+$/;

export function run(args: string[]): number {
  const options = { ...PROJECT_OPTION, write: { type: "boolean", default: false } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [name] = positionals;
  if (positionals.length > 1) throw new UsageError("Name one file or folder.");
  if (name !== undefined && !fs.existsSync(name)) throw new UsageError(`There is no ${name}.`);
  const isFile = name !== undefined && fs.statSync(name).isFile();
  const config = findConfig(values.project, path.resolve(isFile ? path.dirname(name) : (name ?? ".")));
  let status: number | undefined;
  // A file may belong to several projects, as it does to a build and to its tests.
  const seen = new Set<string>();
  for (const project of checkProjects(config, {
    allowNoPlugin: true,
    companions: isFile ? flowsLayerFor : undefined,
  })) {
    const { root, trusted } = project.scope;
    const files = emittedSources(project.program).filter(
      ({ fileName }) =>
        !seen.has(fileName) &&
        (name === undefined || isWithin(realPath(name), realPath(fileName))) &&
        (isFile || !(TEST_FILE.test(fileName) || trusted(fileName))),
    );
    if (files.length === 0) continue;
    for (const { fileName } of files) seen.add(fileName);
    const found = survey(project, files, trustedFolder(root, project.options));
    if (isFile && found.advice.length === 0) return printGuarantees(project, files[0]!, name);
    if (found.functions.length > 0) printSurvey(root, project.options, found, values.write);
    status = found.functions.length > 0 ? 0 : (status ?? 1);
  }
  if (status === 1) console.error(printable(`${name ?? shown(config)} has no exported function, and no method.`));
  if (status !== undefined) return status;
  const what = isFile ? `${name} is not a source` : `${name ?? "This folder"} holds no source`;
  throw new ConfigurationError("setup", `${what} of ${shown(config)}. Name its project with -p.`);
}

function printGuarantees(project: CheckedProject, file: TS.SourceFile, name: string): number {
  const errors = project.typeErrors.filter((error) => error.file === file);
  for (const error of errors) console.error(typeErrorLines(typeErrorReport(error, process.cwd())).join("\n"));
  if (errors.length > 0) return 1;
  let count = 0;
  for (const suggestion of suggest(project, file))
    console.log((count++ > 0 ? "\n" : "") + linesOf(suggestion, name).map(printable).join("\n"));
  if (count === 0) console.error(printable(`${name} has no entry, and exports no function.`));
  return count > 0 ? 0 : 1;
}

function linesOf({ entry, isMethod, effects, guarantees, obstacles }: Suggestion, file: string): string[] {
  const stated = guarantees.map(
    ({ text, says, missing }) => `  ${text}, // ${says}${missing ? ` (import from ${missing})` : ""}`,
  );
  const arrow = guarantees.some(({ isComputed }) => isComputed) ? `(${namesOf(entry).join(", ")}) => ` : "";
  const code = !isMethod
    ? [`guaranteed(${arrow}[`, ...stated, `], ${entry.name})`]
    : [`@guarantee(${arrow && `${arrow}[`}`, ...stated, arrow ? "])" : ")"];
  const none = effects.length > 0 && obstacles.length === 0 ? ["// No contract of its layers is proved of it."] : [];
  const reached = effects.join(", ") || (obstacles.length > 0 ? "no effect that could be followed" : "no effect");
  return [
    `// ${entry.name} (${file}:${entry.span.line}) reaches ${reached}`,
    ...obstacles.map((obstacle) => `// Fix first: ${obstacle}`),
    ...(stated.length > 0 ? code : none),
  ];
}
