// Hooks a build into a program, so that the compiler's own driver reports it and emits it in every mode.
import fs from "node:fs";
import type * as TS from "typescript";
import { encodeReceipt } from "../../runtime/receipt.js";
import { embedReceipts } from "../emit/embed.js";
import { emittedSources } from "../internals.js";
import { ts } from "../typescript.js";
import { planBuild, type Build } from "./build.js";
import { reviseVersions } from "./incremental.js";

/** With the trailing parameters and the method that only the builder uses. */
interface DrivenProgram {
  emit(...args: [...Parameters<TS.Program["emit"]>, ...unknown[]]): TS.EmitResult;
  emitBuildInfo(...args: unknown[]): TS.EmitResult;
}

/** Another program transformer can make ts-patch offer the same program twice. */
const attached = new WeakSet<TS.Program>();

export function attachTo(program: TS.Program, config: unknown, _host?: TS.CompilerHost): void {
  if (attached.has(program)) return;
  attached.add(program);
  const options = program.getCompilerOptions();
  const pretty = (options.pretty as boolean | undefined) ?? (process.stdout.isTTY === true && !process.env.NO_COLOR);
  const build = planBuild(program, config, pretty);

  printWarnings(build.warnings, pretty);
  reportErrors(program, build.errors);
  reviseVersions(emittedSources(program), additionsOf(build));

  const driven = program as unknown as DrivenProgram;
  const { emit, emitBuildInfo } = driven;
  const embed = embedReceipts(build.issued);
  driven.emit = (file, write, token, onlyDts, transformers, ...rest) =>
    emit(file, write, token, onlyDts, { ...transformers, before: [embed, ...(transformers?.before ?? [])] }, ...rest);
  driven.emitBuildInfo = (...args) => {
    const result = emitBuildInfo(...args);
    // Under `--noCheck`, `-b` ignores recorded errors and would call the failed project up to date.
    const buildInfo = options.noCheck && build.errors.length > 0 && ts.getTsBuildInfoEmitOutputFilePath(options);
    if (buildInfo) fs.rmSync(buildInfo, { force: true });
    return result;
  };
}

/** Global diagnostics are the one kind that the driver asks for in every mode and never caches. */
function reportErrors(program: TS.Program, errors: TS.Diagnostic[]): void {
  if (errors.length === 0) return;
  const { getGlobalDiagnostics } = program;
  // After a global error the driver skips type checking, and a failed proof must not hide a type error.
  program.getGlobalDiagnostics = (token) => [
    ...getGlobalDiagnostics(token),
    ...errors,
    ...program.getSemanticDiagnostics(undefined, token),
  ];
}

/** The driver fails on a diagnostic of any category, so warnings go round it. */
function printWarnings(warnings: TS.Diagnostic[], pretty: boolean): void {
  const format = pretty ? ts.formatDiagnosticsWithColorAndContext : ts.formatDiagnostics;
  const host: TS.FormatDiagnosticsHost = {
    getCurrentDirectory: ts.sys.getCurrentDirectory,
    getCanonicalFileName: (name) => name,
    getNewLine: () => ts.sys.newLine,
  };
  for (const warning of warnings) ts.sys.write(format([warning], host) + (pretty ? ts.sys.newLine : ""));
}

function additionsOf({ issued }: Build): Map<TS.SourceFile, string> {
  const additions = new Map<TS.SourceFile, string>();
  for (const { sourceFile, call, receipt } of issued) {
    additions.set(sourceFile, `${additions.get(sourceFile) ?? ""}${call.pos}${encodeReceipt(receipt)}`);
  }
  return additions;
}
