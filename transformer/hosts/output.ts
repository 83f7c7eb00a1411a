// Wraps a program's emit: receipts go into the JavaScript, stamps into the declarations, and the attestation last.
import fs from "node:fs";
import type * as TS from "typescript";
import { Attester } from "../emit/attester.js";
import { embed } from "../emit/embed.js";
import { attestedFolder } from "../emit/places.js";
import { DECLARATION_FILE } from "../emit/references.js";
import { stamped } from "../emit/stamps.js";
import { defaultWriter } from "../internals.js";
import { ts } from "../typescript.js";
import type { Build } from "./build.js";
import { withInputs } from "./inputs.js";

/** A program as the compiler's builder drives it. */
interface Driven {
  /** `forceDts` asks for declarations only to hash them. `byBuilder` says that `emitBuildInfo` will follow. */
  emit(...args: [...Parameters<TS.Program["emit"]>, forceDts?: boolean, byBuilder?: boolean]): TS.EmitResult;
  emitBuildInfo(write?: TS.WriteFileCallback, token?: TS.CancellationToken): TS.EmitResult;
}

/** What a .tsbuildinfo records of errors. A bare number among the diagnostics is a file that was not checked. */
interface BuildInfo {
  errors?: boolean;
  semanticDiagnosticsPerFile?: unknown[];
  emitDiagnosticsPerFile?: unknown[];
}

export function hookEmit(program: TS.Program, build: Build): void {
  const options = program.getCompilerOptions();
  const folder = attestedFolder(options);
  const attester = folder === undefined ? undefined : new Attester(program, folder);
  const adding = embed(build.additions);
  let emitFailed = false;
  let buildInfo: BuildInfo | undefined;

  const writer =
    (write = defaultWriter(program)): TS.WriteFileCallback =>
    (file, text, bom, onError, sources, data) => {
      if (data && "buildInfo" in data) {
        buildInfo = data.buildInfo as BuildInfo;
        const { analysis, predicate, key } = build;
        const noted = analysis ? withInputs(text, analysis, predicate?.dependencies ?? [], key) : text;
        return write(file, noted, bom, onError, sources, data);
      }
      // `sources` are the transformed copies.
      const source = sources?.[0] && program.getSourceFile(sources[0].fileName);
      const stamp = DECLARATION_FILE.test(file) && source && build.stamps.get(source);
      const content = stamp ? stamped(text, stamp, data) : text;
      attester?.record(file, content, bom);
      write(file, content, bom, onError, sources, data);
      const summary = source && build.summaries?.companion(source, file, content);
      if (!summary) return;
      attester?.record(summary.file, summary.text, false);
      write(summary.file, summary.text, false, onError, sources);
    };
  const finish = (): void => {
    if (build.predicate && !emitFailed && !hasErrors(program, buildInfo)) attester?.attest(build.predicate, build.key);
    else attester?.withdraw();
    // Under `--noCheck`, `-b` ignores recorded errors and would call the failed project up to date.
    const notes = options.noCheck && build.errors.length > 0 && ts.getTsBuildInfoEmitOutputFilePath(options);
    if (notes) fs.rmSync(notes, { force: true });
  };

  const driven = program as unknown as Driven;
  const { emit, emitBuildInfo } = driven;
  driven.emit = (file, write, token, onlyDts, custom, forceDts, byBuilder) => {
    if (forceDts) return emit(file, write, token, onlyDts, custom, forceDts, byBuilder);
    const transformers = { ...custom, before: [adding, ...(custom?.before ?? [])] };
    const result = emit(file, writer(write), token, onlyDts, transformers, forceDts, byBuilder);
    emitFailed ||= result.diagnostics.length > 0;
    if (!file && !byBuilder) finish();
    return result;
  };
  driven.emitBuildInfo = (write, token) => {
    const result = emitBuildInfo(writer(write), token);
    finish();
    return result;
  };
}

/** Where the builder has recorded the type errors, asking the program would check every file again. */
function hasErrors(program: TS.Program, buildInfo: BuildInfo | undefined): boolean {
  const early = [
    program.getConfigFileParsingDiagnostics(),
    program.getSyntacticDiagnostics(),
    program.getOptionsDiagnostics(),
    program.getGlobalDiagnostics(),
  ];
  if (early.some((diagnostics) => diagnostics.length > 0)) return true;
  if (!buildInfo) return program.getSemanticDiagnostics().length > 0;
  const { errors = false, semanticDiagnosticsPerFile = [], emitDiagnosticsPerFile = [] } = buildInfo;
  return errors || semanticDiagnosticsPerFile.some(Array.isArray) || emitDiagnosticsPerFile.length > 0;
}
