// Analyses the project of a tsconfig, and those that it references, without emitting anything.
import fs from "node:fs";
import path from "node:path";
import typescript from "typescript";
import type * as TS from "typescript";
import { analyse, type Analysis } from "../engine/index.js";
import { findPluginEntry, missingPlugin, parseOptions } from "../engine/options.js";
import { findUp, relativePath } from "../files.js";
import { isReferencedSource, preferringSources } from "../internals.js";
import { ConfigurationError } from "../report/catalogue.js";
import { ts, useTypeScript } from "../typescript.js";

export interface CheckedProject extends Analysis {
  /** All the compiler's own errors. */
  typeErrors: TS.Diagnostic[];
}

/** `project` is a tsconfig or its folder. Without one, the nearest tsconfig.json is used. */
export function findConfig(project?: string): string {
  if (project === undefined) {
    const folder = findUp(process.cwd(), "tsconfig.json");
    if (folder) return path.join(folder, "tsconfig.json");
    throw new ConfigurationError("setup", "There is no tsconfig.json here or above. Name one with -p.");
  }
  const isFolder = fs.statSync(project, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? path.join(project, "tsconfig.json") : project;
  if (!fs.existsSync(file))
    throw new ConfigurationError("setup", `There is no ${file}. Give -p a tsconfig or its folder.`);
  return path.resolve(file);
}

/** Referenced projects come first. One at a time, so that a large workspace is never in memory at once. */
export function* checkProjects(configFile: string): Generator<CheckedProject> {
  useTypeScript(typescript as typeof TS);
  if (!ts.createProgram) {
    throw new ConfigurationError(
      "setup",
      `ts-surety needs TypeScript 5.9 or 6, and this is ${ts.version}. Install typescript@6.`,
    );
  }
  const seen = new Set<string>();
  function* visit(file: string): Generator<CheckedProject> {
    if (seen.has(file)) return;
    seen.add(file);
    const config = readConfig(file);
    for (const reference of config.projectReferences ?? [])
      yield* visit(path.resolve(ts.resolveProjectReferencePath(reference)));
    if (config.fileNames.length > 0) yield checkProject(file, config, file === configFile);
  }
  yield* visit(configFile);
}

function readConfig(file: string): TS.ParsedCommandLine {
  const fail = ({ messageText }: TS.Diagnostic): never => {
    throw new ConfigurationError("setup", `${shown(file)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  };
  const config = ts.getParsedCommandLineOfConfigFile(file, undefined, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic: fail,
  })!;
  ts.getConfigFileParsingDiagnostics(config).forEach(fail);
  return config;
}

function checkProject(file: string, config: TS.ParsedCommandLine, isRoot: boolean): CheckedProject {
  const { fileNames: rootNames, projectReferences, options: compilerOptions } = config;
  const plugin = findPluginEntry(compilerOptions.plugins);
  if (!plugin && isRoot) throw missingPlugin(shown(file));
  const options = parseOptions(plugin ?? { transformProgram: true });
  // A TypeScript that ts-patch has patched in place would otherwise run the plugin as well.
  delete compilerOptions.plugins;

  const host = preferringSources(ts.createCompilerHost(compilerOptions));
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  const program = ts.createProgram({ rootNames, options: compilerOptions, projectReferences, host });
  const analysis = analyse({ program, root: path.dirname(file), options });
  if (!plugin && analysis.results.length > 0) throw missingPlugin(shown(file));

  const ownFiles = program.getSourceFiles().filter((source) => !isReferencedSource(program, source));
  const typeErrors = ts.sortAndDeduplicateDiagnostics([
    ...program.getOptionsDiagnostics(),
    ...program.getGlobalDiagnostics(),
    ...ownFiles.flatMap((source) => [
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source),
    ]),
    ...analysis.results.flatMap((result) => result.typeErrors),
  ]);
  return { ...analysis, typeErrors: [...typeErrors] };
}

function shown(file: string): string {
  return relativePath(process.cwd(), file);
}
