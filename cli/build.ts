import path from "node:path";
import type * as TS from "typescript";
import { buildProject, buildSolution } from "../transformer/integrations/driver.js";
import { loadTypeScript } from "../transformer/integrations/load-typescript.js";
import { findConfig } from "../transformer/integrations/project.js";
import { commandLineDriver } from "../transformer/internals.js";
import { ts } from "../transformer/typescript.js";
import { UsageError } from "./command.js";

export const usage = `Usage: surety build [-p PROJECT] [tsc's options]
       surety build -b [PROJECT...] [tsc -b's options]

Proves and compiles as tspc does, without ts-patch. It uses the project's TypeScript if that is 5.9 or 6,
and otherwise a TypeScript 6 of its own.

Exit 0: built. Otherwise the compiler's exit code, or 2 for usage or configuration.`;

export function run(args: string[]): number {
  // The options have to be read before the project, and so its TypeScript, is known.
  loadTypeScript(process.cwd());
  if (args[0] === "-b" || args[0] === "--build") {
    const { projects, buildOptions, watchOptions, errors } = ts.parseBuildCommand(args.slice(1));
    refuse(errors);
    const files = projects.map((project) => findConfig(project));
    loadTypeScript(path.dirname(files[0]!));
    return buildSolution(files, buildOptions, watchOptions);
  }
  const { options, watchOptions, fileNames, errors } = ts.parseCommandLine(args);
  refuse(errors);
  if (fileNames.length > 0) throw new UsageError("A proof needs a whole project. Name its tsconfig with -p.");
  const file = findConfig(options.project);
  loadTypeScript(path.dirname(file));
  const flags = commandLineDriver().convertToOptionsWithAbsolutePaths(options, (name) => path.resolve(name));
  return buildProject(file, flags, watchOptions);
}

function refuse([error]: TS.Diagnostic[]): void {
  if (error) throw new UsageError(ts.flattenDiagnosticMessageText(error.messageText, " "));
}
