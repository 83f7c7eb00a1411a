// Hooks a build into a program, so that the compiler's own driver reports it and emits it in every mode.
import type * as TS from "typescript";
import { attestedFolder } from "../emit/places.js";
import { formatHost, projectDiagnostic } from "../report/diagnostics.js";
import { ts } from "../typescript.js";
import { planBuild, type Build } from "./build.js";
import { checksAll, reviseVersions } from "./incremental.js";
import { hookEmit } from "./output.js";
import { asksPerFile, attachPerFile } from "./per-file.js";

/** ts-patch can offer one program twice, or one that `surety build` also takes. */
const ATTACHED = Symbol.for("ts-surety.attached");

export function attachTo(program: TS.Program, config: unknown, host?: TS.CompilerHost): void {
  if (ATTACHED in program) return;
  Object.defineProperty(program, ATTACHED, { value: true });
  if (asksPerFile(program, host)) return attachPerFile(program, config);
  const options = program.getCompilerOptions();
  const pretty = (options.pretty as boolean | undefined) ?? (process.stdout.isTTY === true && !process.env.NO_COLOR);
  const build = planBuild(program, config, { showsRelated: pretty, checksAll: checksAll(program) });

  printWarnings([...build.warnings, ...unattested(options, build)], pretty);
  reportErrors(program, build.errors);
  const repairs = hookEmit(program, build);
  reviseVersions(program, build, repairs);
}

/** Output among the sources is seldom deployed, so that is worth a word only when there is a key to sign it. */
function unattested(options: TS.CompilerOptions, { key }: Build): TS.Diagnostic[] {
  const { outFile, noEmit, emitDeclarationOnly } = options;
  if (attestedFolder(options) || noEmit || emitDeclarationOnly || !(outFile || key)) return [];
  const cause = outFile ? 'with "outFile"' : 'without "outDir"';
  const message = `A build ${cause} gets no attestation, so surety verify will refuse it. Use "outDir", or a bundler's plugin.`;
  return [{ ...projectDiagnostic("unattested", message), category: ts.DiagnosticCategory.Warning }];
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
  for (const warning of warnings) ts.sys.write(format([warning], formatHost()) + (pretty ? ts.sys.newLine : ""));
}
