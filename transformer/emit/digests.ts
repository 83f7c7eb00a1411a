// Digests of what a proof read. They ignore comments, layout, line endings and the checkout's path.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis, Result } from "../engine/index.js";
import { relativePath, sha256 } from "../files.js";
import { importedFiles } from "../internals.js";
import type { GlobalId } from "../ir/nodes.js";
import { ts } from "../typescript.js";

export function digestIr(ir: unknown): string {
  return sha256(JSON.stringify(ir, (_key, value: unknown) => (isSpan(value) ? undefined : value)));
}

function isSpan(value: unknown): boolean {
  return typeof value === "object" && value !== null && "line" in value && "column" in value && "file" in value;
}

/** The whole of a file's code and types. */
export function digestSource(file: TS.SourceFile): string {
  return sha256(ts.createPrinter({ removeComments: true }).printFile(file).replace(/\r\n?/g, "\n"));
}

/**
 * For a receipt: `code` covers the IR of the entry and of every global read. An effect's body is not in the IR, so
 * each trusted file that was read, or that one of those imports, has a digest of its own.
 */
export function digester({ program, scope, lowered }: Analysis): (result: Result) => Record<string, string> {
  const globalDigest = memoised((id: GlobalId) => digestIr(lowered.program.global(id)));
  const sourceDigest = memoised(digestSource);
  const importsOf = memoised((file: TS.SourceFile) => importedFiles(program, file));

  return ({ entry, proof }) => {
    const stated = entry.guarantees.map(({ expr }) => expr);
    const code = digestIr([{ ...entry, guarantees: stated }, proof.globals.map(globalDigest)]);
    const layers = new Set<TS.SourceFile>();
    for (const { trusted, span } of proof.globals.map((id) => lowered.program.global(id))) {
      const file = trusted && program.getSourceFile(path.resolve(scope.root, span.file));
      if (file) layers.add(file);
    }
    for (const layer of layers) {
      for (const file of importsOf(layer)) if (scope.trusted(file.fileName)) layers.add(file);
    }
    const named = [...layers].map((file) => [relativePath(scope.root, file.fileName), sourceDigest(file)]);
    return { code, ...Object.fromEntries(named) };
  };
}

function memoised<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}
