// Hooks a build into a program, so that the compiler's own driver reports it and emits it in every mode.
import type * as TS from "typescript";
import { embed } from "../emit/embed.js";
import { formatHost } from "../report/diagnostics.js";
import { ts } from "../typescript.js";
import { planBuild, type Build } from "./build.js";
import { hasBuilder, reviseVersions } from "./incremental.js";
import { hookEmit } from "./output.js";

/** ts-patch can offer one program twice, or one that `surety build`, with its own copy of this code, also takes. */
const ATTACHED = Symbol.for("ts-surety.attached");

export function attachTo(program: TS.Program, config: unknown, host?: TS.CompilerHost): void {
  if (ATTACHED in program) return;
  Object.defineProperty(program, ATTACHED, { value: true });
  if (host?.getCancellationToken) return attachOnEmit(program, config);
  const options = program.getCompilerOptions();
  const pretty = (options.pretty as boolean | undefined) ?? (process.stdout.isTTY === true && !process.env.NO_COLOR);
  const build = planBuild(program, config, { showsRelated: pretty, checksAll: !hasBuilder(program) });

  printWarnings(build.warnings, pretty);
  reportErrors(program, build.errors);
  reviseVersions(program, build);
  hookEmit(program, build);
}

/**
 * Only a language service has a cancellation token. Where ts-patch has patched TypeScript in place, an editor's
 * makes a program at each keystroke and owns standard output, so nothing is done unless something is emitted.
 */
function attachOnEmit(program: TS.Program, config: unknown): void {
  const { emit } = program;
  let build: Build | undefined;
  program.emit = (file, write, token, onlyDts, custom, ...rest) => {
    build ??= planBuild(program, config, { showsRelated: true });
    const before = [embed(build.additions), ...(custom?.before ?? [])];
    const result = emit(file, write, token, onlyDts, { ...custom, before }, ...rest);
    return { ...result, diagnostics: [...result.diagnostics, ...build.errors] };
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
  for (const warning of warnings) ts.sys.write(format([warning], formatHost()) + (pretty ? ts.sys.newLine : ""));
}
