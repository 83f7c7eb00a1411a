// Analyses the project of a tsconfig, and those that it references, without emitting anything.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { analyse, type Analysis, type Request } from "../engine/index.js";
import { findPluginEntry, missingPlugin, type Options, parseOptions } from "../engine/options.js";
import { findUp, shown } from "../files.js";
import { isReferencedSource, preferringSources } from "../internals.js";
import { ConfigurationError } from "../report/catalogue.js";
import { ts } from "../typescript.js";
import { demandNodeModules } from "./linker.js";
import { loadTypeScript } from "./load-typescript.js";

export interface CheckedProject extends Analysis {
  /** All the compiler's own errors. */
  typeErrors: TS.Diagnostic[];
  options: Options;
}

type Extra = Pick<Request, "allowDuplicates"> & {
  allowNoPlugin?: boolean;
  /** Files to read that the program does not import. */
  companions?: (program: TS.Program) => string[];
};

/** `project` is a tsconfig or its folder. Without one, the nearest tsconfig.json is used. */
export function findConfig(project?: string, from = process.cwd()): string {
  if (project === undefined) {
    const folder = findUp(from, "tsconfig.json");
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
export function* checkProjects(configFile: string, extra: Extra = {}): Generator<CheckedProject> {
  demandNodeModules(path.dirname(configFile));
  loadTypeScript(path.dirname(configFile));
  for (const { file, config } of projectsFrom(configFile)) yield checkProject(file, config, file === configFile, extra);
}

/** The project of a tsconfig, after those that it references. One with no files of its own is left out. */
export function* projectsFrom(
  file: string,
  seen = new Set<string>(),
): Generator<{ file: string; config: TS.ParsedCommandLine }> {
  if (seen.has(file)) return;
  seen.add(file);
  const config = readConfig(file);
  for (const reference of config.projectReferences ?? [])
    yield* projectsFrom(path.resolve(ts.resolveProjectReferencePath(reference)), seen);
  if (config.fileNames.length > 0) yield { file, config };
}

const NO_INPUTS = [18002, 18003];

export function readConfig(
  file: string,
  flags?: TS.CompilerOptions,
  { mayBeEmpty = false } = {},
): TS.ParsedCommandLine {
  const fail = ({ messageText }: TS.Diagnostic): never => {
    throw new ConfigurationError("setup", `${shown(file)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  };
  const config = ts.getParsedCommandLineOfConfigFile(file, flags, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic: fail,
  })!;
  for (const error of ts.getConfigFileParsingDiagnostics(config))
    if (!mayBeEmpty || !NO_INPUTS.includes(error.code)) fail(error);
  return config;
}

function checkProject(file: string, config: TS.ParsedCommandLine, isRoot: boolean, extra: Extra): CheckedProject {
  const { fileNames: rootNames, projectReferences, options: compilerOptions } = config;
  const plugin = findPluginEntry(compilerOptions.plugins);
  if (!plugin && isRoot && !extra.allowNoPlugin) throw missingPlugin(shown(file));
  const options = parseOptions(plugin ?? { transformProgram: true });
  // A TypeScript that ts-patch has patched in place would otherwise run the plugin as well.
  delete compilerOptions.plugins;

  const host = preferringSources(ts.createCompilerHost(compilerOptions));
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  const programWith = (more: string[]): TS.Program =>
    ts.createProgram({ rootNames: [...rootNames, ...more], options: compilerOptions, projectReferences, host });
  const own = programWith([]);
  const companions = extra.companions?.(own) ?? [];
  const program = companions.length > 0 ? programWith(companions) : own;
  const analysis = analyse({ program, root: path.dirname(file), options, checksAll: true, ...extra });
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
  return { ...analysis, options, typeErrors: [...typeErrors] };
}
