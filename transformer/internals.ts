// The parts of TypeScript that the hosts use and that its declarations leave out. All are in 5.9 and 6, and
// the tests drive both.
import type * as TS from "typescript";
import { ts } from "./typescript.js";

interface InternalProgram {
  getRedirectFromOutput(path: string): { source?: string } | undefined;
  getRedirectFromSourceFile(fileName: string): { resolvedRef: TS.ResolvedProjectReference } | undefined;
  isSourceOfProjectReferenceRedirect(fileName: string): boolean;
  getEmitModuleFormatOfFile(file: TS.SourceFile): TS.ModuleKind;
  forEachResolvedModule(
    visit: (resolution: TS.ResolvedModuleWithFailedLookupLocations, specifier: string, mode: TS.ResolutionMode) => void,
    file: TS.SourceFile,
  ): void;
}

interface InternalApi {
  transpileOptionValueCompilerOptions: { name: string }[];
  getAllProjectOutputs(project: TS.ParsedCommandLine, ignoreCase: boolean): readonly string[];
  getSourceFilesToEmit(program: TS.Program): TS.SourceFile[];
  getOutputPathsFor(file: TS.SourceFile, program: TS.Program, forceDts: boolean): OutputPaths;
}

export interface OutputPaths {
  jsFilePath?: string;
  sourceMapFilePath?: string;
  declarationFilePath?: string;
  declarationMapPath?: string;
}

/** If `file` is a declaration file that a referenced project emitted, the path of its source. */
export function referencedSource(program: TS.Program, file: TS.SourceFile): string | undefined {
  const { resolvedPath } = file as unknown as { resolvedPath: string };
  return (program as unknown as InternalProgram).getRedirectFromOutput(resolvedPath)?.source;
}

/** Whether `file` is a source of a referenced project, loaded in place of its declarations. */
export function isReferencedSource(program: TS.Program, file: TS.SourceFile): boolean {
  return (program as unknown as InternalProgram).isSourceOfProjectReferenceRedirect(file.fileName);
}

/** Makes a host load the sources of referenced projects, as an editor does, so that they need not be built. */
export function preferringSources(host: TS.CompilerHost): TS.CompilerHost {
  return Object.assign(host, { useSourceOfProjectReferenceRedirect: () => true });
}

export function emittedSources(program: TS.Program): TS.SourceFile[] {
  return (ts as unknown as InternalApi).getSourceFilesToEmit(program);
}

export function outputPaths(program: TS.Program, file: TS.SourceFile): OutputPaths {
  return (ts as unknown as InternalApi).getOutputPathsFor(file, program, false);
}

/** The JavaScript that this project, or the referenced one that it belongs to, makes of `file`. */
export function scriptOf(program: TS.Program, file: TS.SourceFile): string | undefined {
  const reference = (program as unknown as InternalProgram).getRedirectFromSourceFile(file.fileName)?.resolvedRef;
  if (!reference) return outputPaths(program, file).jsFilePath;
  const outputs = ts.getOutputFileNames(reference.commandLine, file.fileName, !ts.sys.useCaseSensitiveFileNames);
  return outputs.find((name) => /\.[cm]?jsx?$/.test(name));
}

/** Whether the imports of `file` become calls, and its exports properties, as in CommonJS. */
export function emitsCommonJs(program: TS.Program, file: TS.SourceFile): boolean {
  return (program as unknown as InternalProgram).getEmitModuleFormatOfFile(file) < ts.ModuleKind.ES2015;
}

/** The options that `transpileModule` overrides, so as to read one file and no other. */
export function optionsForTranspiling(): string[] {
  return (ts as unknown as InternalApi).transpileOptionValueCompilerOptions.map(({ name }) => name);
}

/** Where `emit` writes when it is given no callback. */
export function defaultWriter(program: TS.Program): TS.WriteFileCallback {
  return (program as unknown as { writeFile: TS.WriteFileCallback }).writeFile;
}

/** The specifier of each import and re-export in `file`, dynamic ones included. */
export function importSpecifiers(file: TS.SourceFile): TS.StringLiteralLike[] {
  return (file as unknown as { imports: TS.StringLiteralLike[] }).imports;
}

/** The files that `file` imports or re-exports from. */
export function importedFiles(program: TS.Program, file: TS.SourceFile): TS.SourceFile[] {
  const checker = program.getTypeChecker();
  return importSpecifiers(file).flatMap(
    (specifier) => checker.getSymbolAtLocation(specifier)?.declarations?.filter(ts.isSourceFile) ?? [],
  );
}

type Resolved = [specifier: string, mode: TS.ResolutionMode, target: string | undefined];

/** Where each of a file's imports leads, if anywhere. */
export function resolvedImports(program: TS.Program, file: TS.SourceFile): Resolved[] {
  const found: Resolved[] = [];
  (program as unknown as InternalProgram).forEachResolvedModule(
    ({ resolvedModule }, specifier, mode) => found.push([specifier, mode, resolvedModule?.resolvedFileName]),
    file,
  );
  return found;
}

/** All the files that a build of a project writes. */
export function projectOutputs(project: TS.ParsedCommandLine): readonly string[] {
  return (ts as unknown as InternalApi).getAllProjectOutputs(project, !ts.sys.useCaseSensitiveFileNames);
}

/** Whether a JavaScript file, once bound, was found to use `require` or `exports` in place of `import` and `export`. */
export function isCommonJs(file: TS.SourceFile): boolean {
  return (file as unknown as { commonJsModuleIndicator?: unknown }).commonJsModuleIndicator !== undefined;
}

interface CommandLineDriver {
  createDiagnosticReporter(system: TS.System, pretty: boolean): TS.DiagnosticReporter;
  convertToOptionsWithAbsolutePaths(options: TS.CompilerOptions, resolve: (path: string) => string): TS.CompilerOptions;
  emitFilesAndReportErrorsAndGetExitStatus(
    program: TS.Program | TS.BuilderProgram,
    report: TS.DiagnosticReporter,
    write: (line: string) => void,
  ): TS.ExitStatus;
}

/** The steps of `tsc` itself, so that another command reports and exits just as it does. */
export function commandLineDriver(): CommandLineDriver {
  return ts as unknown as CommandLineDriver;
}
