// Where a build's own files go.
import path from "node:path";
import type * as TS from "typescript";
import { outputPaths } from "../internals.js";
import { summaryFile } from "../lower/summaries/format.js";

/** The folder that a build attests. Output that lies among the sources, or has no JavaScript, has none. */
export function attestedFolder({
  outDir,
  outFile,
  noEmit,
  emitDeclarationOnly,
}: TS.CompilerOptions): string | undefined {
  return outDir && !outFile && !noEmit && !emitDeclarationOnly ? path.resolve(outDir) : undefined;
}

/** Nothing unless the project emits both JavaScript and declarations for `source`. */
export function summaryPath(program: TS.Program, source: TS.SourceFile): string | undefined {
  const { jsFilePath, declarationFilePath } = outputPaths(program, source);
  const isModule = jsFilePath && declarationFilePath && !program.getCompilerOptions().outFile;
  return isModule ? summaryFile(declarationFilePath) : undefined;
}
