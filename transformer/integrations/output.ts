// Wraps a program's emit: receipts go into the JavaScript, stamps into the declarations, and then the attestation, then the notes.
import type * as TS from "typescript";
import { Attester } from "../emit/attester.js";
import { embed } from "../emit/embed.js";
import { attestedFolder } from "../emit/places.js";
import { DECLARATION_FILE } from "../emit/references.js";
import { stamped } from "../emit/stamps.js";
import { defaultWriter } from "../internals.js";
import type { Build } from "./build.js";
import { hasBuilder } from "./incremental.js";
import { Notes } from "./notes.js";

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

/** Returns how many builds, this one included, have found the output changed. */
export function hookEmit(program: TS.Program, build: Build): number {
  const options = program.getCompilerOptions();
  const folder = attestedFolder(options);
  const notes = new Notes(options, build);
  const last = hasBuilder(program) ? notes.recall() : undefined;
  const attester = folder === undefined ? undefined : new Attester(program, folder, last);
  const adding = embed(build.additions);
  let emitFailed = false;
  /** With the host's own transformers, once an emit has shown them. */
  let emitAgain = (file: TS.SourceFile, write: TS.WriteFileCallback): unknown => program.emit(file, write);
  let phase: "idle" | "writing" | "finished" = "idle";

  const begin = (): void => {
    if (phase === "writing") return;
    phase = "writing";
    notes.remove();
    attester?.withdraw();
  };
  /** Says whether the build has errors. */
  const finish = (buildInfo?: BuildInfo): boolean => {
    const failed = emitFailed || build.errors.length > 0 || hasErrors(program, buildInfo);
    if (attester) {
      begin();
      if (build.predicate && !failed) attester.attest(build.predicate, build.key, emitAgain);
      notes.remember(attester.outputs());
    }
    phase = "finished";
    return failed;
  };

  const writer =
    (write = defaultWriter(program)): TS.WriteFileCallback =>
    (file, text, bom, onError, sources, data) => {
      if (data && "buildInfo" in data) {
        const failed = finish(data.buildInfo as BuildInfo);
        return write(file, notes.text(text, attester?.outputs() ?? last, failed), bom, onError, sources, data);
      }
      begin();
      // `sources` are the transformed copies.
      const source = sources?.[0] && program.getSourceFile(sources[0].fileName);
      const stamp = DECLARATION_FILE.test(file) && source && build.stamps.get(source);
      const content = stamp ? stamped(text, stamp, data) : text;
      write(file, content, bom, onError, sources, data);
      // A builder does not write declarations that it believes to be there.
      if (!(data && "skippedDtsWrite" in data)) attester?.record(file, content, bom);
      const summary = source && build.summaries?.companion(source, file, content);
      if (!summary) return;
      attester?.record(summary.file, summary.text, false);
      write(summary.file, summary.text, false, onError, sources);
    };

  const driven = program as unknown as Driven;
  const { emit, emitBuildInfo } = driven;
  driven.emit = (file, write, token, onlyDts, custom, forceDts, byBuilder) => {
    if (forceDts) return emit(file, write, token, onlyDts, custom, forceDts, byBuilder);
    const transformers = { ...custom, before: [adding, ...(custom?.before ?? [])] };
    emitAgain = (source, to) => emit(source, writer(to), token, undefined, transformers);
    const result = emit(file, writer(write), token, onlyDts, transformers, forceDts, byBuilder);
    emitFailed ||= result.diagnostics.length > 0;
    if (!file && !byBuilder && phase !== "finished") finish();
    return result;
  };
  driven.emitBuildInfo = (write, token) => {
    const result = emitBuildInfo(writer(write), token);
    if (phase !== "finished") finish();
    return result;
  };
  return attester?.repairs ?? last?.repairs ?? 0;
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
