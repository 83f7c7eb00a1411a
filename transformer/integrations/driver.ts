// `surety build`: the compiler's own drivers, over programs that have the plugin attached, with no need of ts-patch.
import path from "node:path";
import type * as TS from "typescript";
import { findPluginEntry, missingPlugin, otherTransforms } from "../engine/options.js";
import { shown } from "../files.js";
import { commandLineDriver } from "../internals.js";
import { ConfigurationError } from "../report/catalogue.js";
import { ts } from "../typescript.js";
import { attachTo } from "./compiler.js";
import { currentNotes } from "./notes.js";
import { projectsFrom, readConfig } from "./project.js";

type Builder = TS.EmitAndSemanticDiagnosticsBuilderProgram;

function provingProgram(request: TS.CreateProgramOptions): TS.Program {
  const { plugins } = request.options;
  const [other] = otherTransforms(plugins);
  if (other) {
    const message = `surety build runs no other transformer, and "plugins" lists ${other}. Build with tspc.`;
    throw new ConfigurationError("setup", message);
  }
  const program = ts.createProgram(request);
  const plugin = findPluginEntry(plugins);
  if (plugin) attachTo(program, plugin);
  return program;
}

const createProgram: TS.CreateProgram<Builder> = (rootNames, options, host, old, diagnostics, projectReferences) => {
  const request = { rootNames: rootNames!, options: options!, host, projectReferences };
  const program = provingProgram({ ...request, configFileParsingDiagnostics: diagnostics });
  return ts.createEmitAndSemanticDiagnosticsBuilderProgram(program, host!, old, diagnostics);
};

function reporters({ pretty }: TS.CompilerOptions | TS.BuildOptions): [TS.DiagnosticReporter, boolean] {
  const isPretty = (pretty as boolean | undefined) ?? (process.stdout.isTTY === true && !process.env.NO_COLOR);
  return [commandLineDriver().createDiagnosticReporter(ts.sys, isPretty), isPretty];
}

/** A project that lacks the plugin would build as under stock `tsc`. One that only lists references may lack it. */
function demandPlugin(file: string): void {
  const { options, fileNames } = readConfig(file);
  if (fileNames.length > 0 && !findPluginEntry(options.plugins)) throw missingPlugin(shown(file));
}

/** Returns the compiler's exit code. A watcher goes on after that. */
export function buildProject(file: string, flags: TS.CompilerOptions, watchOptions?: TS.WatchOptions): number {
  demandPlugin(file);
  const config = readConfig(file, flags);
  if (config.fileNames.length === 0)
    throw new ConfigurationError("setup", `${shown(file)} has no files of its own. Build its references with -b.`);
  const [report] = reporters(config.options);
  if (flags.watch) {
    const host = ts.createWatchCompilerHost(file, flags, ts.sys, createProgram, report, undefined, watchOptions);
    ts.createWatchProgram(host);
    return 0;
  }
  const { fileNames: rootNames, options, projectReferences } = config;
  const request = { rootNames, options, projectReferences };
  const isIncremental = options.incremental || options.composite;
  const program = isIncremental ? ts.createIncrementalProgram({ ...request, createProgram }) : provingProgram(request);
  return commandLineDriver().emitFilesAndReportErrorsAndGetExitStatus(program, report, (line) => console.log(line));
}

/** Hides a .tsbuildinfo whose other inputs, or whose outputs, have changed, so that its project is built afresh. */
function noticingInputs(files: string[]): TS.System {
  const projects = new Map<string, TS.CompilerOptions>();
  const seen = new Set<string>();
  for (const { config } of files.flatMap((each) => [...projectsFrom(each, seen)])) {
    const notes = ts.getTsBuildInfoEmitOutputFilePath({ ...config.options, tscBuild: true });
    if (notes && findPluginEntry(config.options.plugins)) projects.set(path.resolve(notes), config.options);
  }
  const readFile: TS.System["readFile"] = (file, encoding) => {
    const [text, options] = [ts.sys.readFile(file, encoding), projects.get(path.resolve(file))];
    return text && options ? currentNotes(text, options) : text;
  };
  return { ...ts.sys, readFile };
}

export function buildSolution(files: string[], flags: TS.BuildOptions, watchOptions?: TS.WatchOptions): number {
  files.forEach(demandPlugin);
  const [report, pretty] = reporters(flags);
  const status = ts.createBuilderStatusReporter(ts.sys, pretty);
  const system = noticingInputs(files);
  if (flags.watch) {
    const host = ts.createSolutionBuilderWithWatchHost(system, createProgram, report, status);
    ts.createSolutionBuilderWithWatch(host, files, flags, watchOptions).build();
    return 0;
  }
  const builder = ts.createSolutionBuilder(
    ts.createSolutionBuilderHost(system, createProgram, report, status),
    files,
    flags,
  );
  return flags.clean ? builder.clean() : builder.build();
}
