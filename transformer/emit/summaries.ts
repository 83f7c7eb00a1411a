// A module's summary is written whenever its JavaScript is, since it holds that file's digest.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import { emittedSources, outputPaths } from "../internals.js";
import { summaryFile } from "../summary/format.js";

/** Given a file that is being written for `source`, the summary to write with it, if any. */
export type Summariser = (
  source: TS.SourceFile,
  file: string,
  text: string,
) => { file: string; text: string } | undefined;

export function summariser({ program, lowered }: Analysis): Summariser {
  const emitted = new Set(emittedSources(program));
  const placeOf = (source: TS.SourceFile): string | undefined => {
    const paths = emitted.has(source) ? outputPaths(program, source) : {};
    const place = source.fileName.endsWith(".json") ? paths.jsFilePath : paths.declarationFilePath;
    return place && path.resolve(place);
  };
  return (source, file, text) => {
    const target = summaryPath(program, source);
    if (!target || file !== outputPaths(program, source).jsFilePath) return undefined;
    return { file: target, text: lowered.summarise(source, { scripts: { [file]: text }, placeOf }) };
  };
}

/** Nothing unless the project emits both JavaScript and declarations for `source`. */
export function summaryPath(program: TS.Program, source: TS.SourceFile): string | undefined {
  const { jsFilePath, declarationFilePath } = outputPaths(program, source);
  const isModule = jsFilePath && declarationFilePath && !program.getCompilerOptions().outFile;
  return isModule ? summaryFile(declarationFilePath) : undefined;
}
