// Hosts that ask the compiler for one file at a time: ts-loader, ts-node and ts-jest, through a language service or
// `transpileModule`. Their programs hold only some of the project, or one file, and a proof must know every write. So
// the whole project is proved beside them, and each of their files gets its additions as it is emitted.
import path from "node:path";
import type * as TS from "typescript";
import { additionsFor, hasAdditions } from "../emit/additions.js";
import { embed } from "../emit/embed.js";
import { findPluginEntry } from "../engine/options.js";
import { optionsForTranspiling } from "../internals.js";
import { failureDiagnostic, formatDiagnostic } from "../report/diagnostics.js";
import { ts } from "../typescript.js";
import { type Build, planBuild } from "./build.js";
import { BuildFailure } from "./failure.js";
import { configFiles, modifiedTimes, Programs, sourceFiles } from "./programs.js";
import { findConfig, readConfig } from "./project.js";

/** Only a language service has a cancellation token, and only a host that takes the output itself sets that option. */
export function asksPerFile(program: TS.Program, host?: TS.CompilerHost): boolean {
  return host?.getCancellationToken !== undefined || program.getCompilerOptions().suppressOutputPathCheck === true;
}

/** An editor's server makes a program at each keystroke, so nothing is done until JavaScript is emitted. */
export function attachPerFile(program: TS.Program, config: unknown): void {
  const adding: TS.TransformerFactory<TS.SourceFile> = (context) => (transformed) => {
    const file = ts.getOriginalNode(transformed) as TS.SourceFile;
    // A bundler's plugin has been here first, and it reports the errors.
    if (hasAdditions(file.text) && file.text !== ts.sys.readFile(file.fileName)) return transformed;
    const { analysis, issued, errors } = buildFor(file, program.getCompilerOptions(), config);
    // These hosts drop the diagnostics of an emit, and can be told to ignore any other.
    if (!analysis || errors.length > 0) throw new BuildFailure(errors.map(formatDiagnostic));
    return embed(additionsFor(analysis, issued, file))(context)(transformed);
  };
  const { emit } = program;
  program.emit = (file, write, token, onlyDts, custom, ...rest) =>
    emit(file, write, token, onlyDts, { ...custom, before: [adding, ...(custom?.before ?? [])] }, ...rest);
}

const projects = new Map<string, WholeProject>();

function buildFor(file: TS.SourceFile, hostOptions: TS.CompilerOptions, config: unknown): Build {
  try {
    const name = path.resolve(file.fileName);
    const configFile = findConfig(hostOptions.configFilePath as string | undefined, path.dirname(name));
    // The host's own options count, such as Jest's `module`, but for those that only shut out the other files.
    const dropped = hostOptions.noResolve ? optionsForTranspiling() : [];
    const overrides = Object.fromEntries(Object.entries(hostOptions).filter(([option]) => !dropped.includes(option)));
    const key = JSON.stringify([configFile, overrides]);
    if (!projects.has(key)) projects.set(key, new WholeProject(configFile, overrides, config));
    return projects.get(key)!.buildWith(name, file.text);
  } catch (error) {
    throw new BuildFailure([formatDiagnostic(failureDiagnostic(error))]);
  }
}

class WholeProject {
  private readonly programs = new Programs();
  /** What the host has that the tsconfig and the disk do not: a script outside `include`, or a loader's own text. */
  private readonly extra = new Map<string, { text: string; onDisk?: string }>();
  /** The files emitted since the disk was looked at. When one comes again, a watcher has begun another round. */
  private readonly emitted = new Set<string>();
  private last?: { program: TS.Program; build: Build; inputs: string[]; times: string };

  constructor(
    private readonly configFile: string,
    private readonly overrides: TS.CompilerOptions,
    private readonly config: unknown,
  ) {}

  buildWith(file: string, text: string): Build {
    const isNewRound = this.emitted.has(file);
    if (isNewRound) this.emitted.clear();
    this.emitted.add(file);
    const { last } = this;
    const isProved = last?.program.getSourceFile(file)?.text === text;
    if (!last || !isProved || (isNewRound && modifiedTimes(last.inputs) !== last.times)) this.prove(file, text);
    return this.last!.build;
  }

  private prove(file: string, text: string): void {
    this.extra.set(file, { text, onDisk: ts.sys.readFile(file) });
    for (const [name, { onDisk }] of this.extra) if (ts.sys.readFile(name) !== onDisk) this.extra.delete(name);
    const config = readConfig(this.configFile, undefined, { mayBeEmpty: true });
    const fileNames = [...new Set([...config.fileNames.map((name) => path.resolve(name)), ...this.extra.keys()])];
    const options = { ...config.options, ...this.overrides };
    const texts = new Map([...this.extra].map(([name, each]) => [name, each.text]));
    const program = this.programs.create(this.configFile, { ...config, fileNames, options }, { texts });
    const inputs = [...configFiles(this.configFile, config), ...sourceFiles(program)];
    const times = modifiedTimes(inputs);
    const build = planBuild(program, findPluginEntry(config.options.plugins) ?? this.config, { showsRelated: false });
    for (const warning of build.warnings) console.warn(formatDiagnostic(warning));
    this.last = { program, build, inputs, times };
  }
}
