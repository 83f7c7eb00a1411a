// The ts-patch plugin. It is a program transformer because a source transformer never runs under `--noEmit`,
// and cannot stop `--noEmitOnError` from writing.
import type * as TS from "typescript";
import { NEEDS_TRANSFORM_PROGRAM } from "../report/catalogue.js";
import { formatDiagnostic, projectDiagnostic } from "../report/diagnostics.js";
import { useTypeScript } from "../typescript.js";
import { failedBuild } from "./build.js";
import { attachTo } from "./compiler.js";
import { BuildFailure } from "./failure.js";
import { hookEmit } from "./output.js";

interface SourceExtras {
  ts: typeof TS;
  library: string;
  addDiagnostic(diagnostic: TS.Diagnostic): void;
}

/** A builder loads a source transformer again for each file. */
const refused = new WeakSet<TS.Program>();

export default function surety(
  program: TS.Program,
  host: TS.CompilerHost | undefined,
  config: unknown,
  extras?: { ts: typeof TS },
): TS.Program | TS.TransformerFactory<TS.SourceFile> {
  if (!extras) return refuseSourceMode(program, config as Partial<SourceExtras> | undefined);
  useTypeScript(extras.ts);
  attachTo(program, config, host);
  return program;
}

/** Without `transformProgram`, ts-patch passes its helpers third, or for some values of `type` not at all. */
function refuseSourceMode(program: TS.Program, extras?: Partial<SourceExtras>): TS.TransformerFactory<TS.SourceFile> {
  if (!extras?.ts || !extras.addDiagnostic) throw new Error(NEEDS_TRANSFORM_PROGRAM);
  useTypeScript(extras.ts);
  const error = projectDiagnostic("setup", NEEDS_TRANSFORM_PROGRAM);
  // Only the command line is sure to report the diagnostics of an emit, and `-b` only once unless it finds no notes.
  if (extras.library !== "tsc")
    return () => () => {
      throw new BuildFailure([formatDiagnostic(error)]);
    };
  if (!refused.has(program)) {
    refused.add(program);
    extras.addDiagnostic(error);
    hookEmit(program, failedBuild(error));
  }
  return () => (file) => file;
}
