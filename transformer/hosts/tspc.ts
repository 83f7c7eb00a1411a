// The ts-patch plugin. It is a program transformer because a source transformer never runs under `--noEmit`,
// and cannot stop `--noEmitOnError` from writing.
import type * as TS from "typescript";
import { NEEDS_TRANSFORM_PROGRAM } from "../report/catalogue.js";
import { projectDiagnostic } from "../report/diagnostics.js";
import { useTypeScript } from "../typescript.js";
import { attachTo } from "./compiler.js";

interface SourceExtras {
  ts: typeof TS;
  addDiagnostic(diagnostic: TS.Diagnostic): void;
}

export default function surety(
  program: TS.Program,
  host: TS.CompilerHost | undefined,
  config: unknown,
  extras?: { ts: typeof TS },
): TS.Program | TS.TransformerFactory<TS.SourceFile> {
  if (!extras) return refuseSourceMode(config as Partial<SourceExtras> | undefined);
  useTypeScript(extras.ts);
  attachTo(program, config, host);
  return program;
}

/** Without `transformProgram`, ts-patch passes its helpers third, or for some values of `type` not at all. */
function refuseSourceMode(extras: Partial<SourceExtras> | undefined): TS.TransformerFactory<TS.SourceFile> {
  if (!extras?.ts || !extras.addDiagnostic) throw new Error(NEEDS_TRANSFORM_PROGRAM);
  useTypeScript(extras.ts);
  extras.addDiagnostic(projectDiagnostic("setup", NEEDS_TRANSFORM_PROGRAM));
  return () => (file) => file;
}
