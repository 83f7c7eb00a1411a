// A module's summary is drafted before anything is emitted, because its stamp depends on it. It is written
// whenever the module's JavaScript is, since it holds that file's digest.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import { relativePath, sha256 } from "../files.js";
import { emittedSources, importedFiles, outputPaths } from "../internals.js";
import { withoutOffsets, withoutSpans } from "../ir/text.js";
import { HOISTED } from "../lower/modules/timeline.js";
import { encodeSummary, scriptDigest, SUMMARY_VERSION, type Summary } from "../lower/summaries/format.js";
import { memoised } from "../memoised.js";
import { reachable } from "../reachable.js";
import { digestSource } from "./digests.js";
import { attestedFolder, summaryPath } from "./places.js";

export interface Summariser {
  /** Covers what another project could read of `source`: its summary, and all of a layer's source. */
  digest(source: TS.SourceFile): string;
  /** Given a file that is being written for `source`, the summary to write with it, if any. */
  companion(source: TS.SourceFile, file: string, text: string): { file: string; text: string } | undefined;
}

/** The project that builds a layer need not be one that trusts it. */
const DECLARES = /"kind":"api","name":"(effect|contract|state|policyFor)"/;

/** A comment moves every position. A proof only compares them, so their ranks stand for them. */
function inOrder(summary: Summary | undefined): unknown {
  if (!summary) return undefined;
  const { definitions } = summary;
  const positions = new Set([HOISTED, ...definitions.flatMap(({ span, setAt = span.start }) => [span.start, setAt])]);
  const ranks = new Map([...positions].sort((a, b) => a - b).map((position, rank) => [position, rank]));
  return {
    ...summary,
    definitions: definitions.map(({ setAt, ...rest }) => [rest, ranks.get(rest.span.start), ranks.get(setAt!)]),
  };
}

export function summariser({ program, scope, lowered }: Analysis): Summariser {
  const emitted = new Set(emittedSources(program));
  const placeOf = (source: TS.SourceFile): string | undefined => {
    const paths = emitted.has(source) ? outputPaths(program, source) : {};
    const place = source.fileName.endsWith(".json") ? paths.jsFilePath : paths.declarationFilePath;
    return place && path.resolve(place);
  };
  const draftOf = memoised((source: TS.SourceFile): Summary | undefined =>
    summaryPath(program, source) ? lowered.summarise(source, { scripts: {}, placeOf }) : undefined,
  );
  const textOf = memoised((source: TS.SourceFile) =>
    withoutOffsets(withoutSpans([SUMMARY_VERSION, inOrder(draftOf(source))])),
  );
  // A receipt, and a policy's pin, stand for the whole of a layer and of what its effects' bodies import.
  const findLayers = (): Set<TS.SourceFile> => {
    const isLayer = (source: TS.SourceFile): boolean => scope.trusted(source.fileName) || DECLARES.test(textOf(source));
    return reachable([...emitted].filter(isLayer), (layer) =>
      importedFiles(program, layer).filter((next) => emitted.has(next)),
    );
  };
  const isAttested = attestedFolder(program.getCompilerOptions()) !== undefined;
  let layers: Set<TS.SourceFile> | undefined;
  return {
    digest(source) {
      // With no attestation to vouch for its JavaScript, dependents pin that, so any edit concerns them.
      if (!isAttested) return sha256(textOf(source) + source.text.replace(/\r\n?/g, "\n"));
      const isWhole = !draftOf(source) || (layers ??= findLayers()).has(source);
      return sha256(textOf(source) + (isWhole ? digestSource(source) : ""));
    },
    companion(source, file, text) {
      const draft = file === outputPaths(program, source).jsFilePath && draftOf(source);
      if (!draft) return undefined;
      const target = summaryPath(program, source)!;
      const scripts = { [relativePath(path.dirname(target), file)]: scriptDigest(file, text), ...draft.scripts };
      return { file: target, text: encodeSummary({ ...draft, scripts }) };
    },
  };
}
