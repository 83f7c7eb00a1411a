// A module's summary is drafted before anything is emitted, because its stamp depends on it. It is written
// whenever the module's JavaScript is, since it holds that file's digest.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import { relativePath, sha256 } from "../files.js";
import { emittedSources, outputPaths } from "../internals.js";
import { memoised } from "../memoised.js";
import { encodeSummary, scriptDigest, summaryFile, SUMMARY_VERSION, type Summary } from "../summary/format.js";
import { digestSource, withoutSpans } from "./digests.js";

export interface Summariser {
  /** Covers what another project could read of `source`: its summary, and the bodies of its effects. */
  digest(source: TS.SourceFile): string;
  /** Given a file that is being written for `source`, the summary to write with it, if any. */
  companion(source: TS.SourceFile, file: string, text: string): { file: string; text: string } | undefined;
}

export function summariser({ program, lowered }: Analysis): Summariser {
  const emitted = new Set(emittedSources(program));
  const placeOf = (source: TS.SourceFile): string | undefined => {
    const paths = emitted.has(source) ? outputPaths(program, source) : {};
    const place = source.fileName.endsWith(".json") ? paths.jsFilePath : paths.declarationFilePath;
    return place && path.resolve(place);
  };
  const draftOf = memoised((source: TS.SourceFile): Summary | undefined =>
    summaryPath(program, source) ? JSON.parse(lowered.summarise(source, { scripts: {}, placeOf })).content : undefined,
  );
  return {
    digest: (source) => sha256(withoutSpans([SUMMARY_VERSION, digestSource(source), draftOf(source)])),
    companion(source, file, text) {
      const draft = file === outputPaths(program, source).jsFilePath && draftOf(source);
      if (!draft) return undefined;
      const target = summaryPath(program, source)!;
      const scripts = { [relativePath(path.dirname(target), file)]: scriptDigest(file, text), ...draft.scripts };
      return { file: target, text: encodeSummary({ ...draft, scripts }) };
    },
  };
}

/** Nothing unless the project emits both JavaScript and declarations for `source`. */
export function summaryPath(program: TS.Program, source: TS.SourceFile): string | undefined {
  const { jsFilePath, declarationFilePath } = outputPaths(program, source);
  const isModule = jsFilePath && declarationFilePath && !program.getCompilerOptions().outFile;
  return isModule ? summaryFile(declarationFilePath) : undefined;
}
