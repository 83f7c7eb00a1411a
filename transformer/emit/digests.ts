// Digests of what a proof read. They ignore comments, line endings and the checkout's path.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { namedPackage } from "../attest/packages.js";
import type { Analysis, Result } from "../engine/index.js";
import { realPath, relativePath, sha256 } from "../files.js";
import { importedFiles } from "../internals.js";
import type { GlobalId } from "../ir/nodes.js";
import { withoutOffsets, withoutSpans } from "../ir/text.js";
import { stampIn } from "../lower/summaries/format.js";
import type { Loaded } from "../lower/summaries/load.js";
import { memoised } from "../memoised.js";
import { reachable } from "../reachable.js";
import { ts } from "../typescript.js";

/** The whole of a file's code and types. */
export function digestSource(file: TS.SourceFile): string {
  return sha256(ts.createPrinter({ removeComments: true }).printFile(file).replace(/\r\n?/g, "\n"));
}

/** A trusted file, of this project or of a built package. */
type Layer = TS.SourceFile | Loaded;

interface LayerGraph {
  readBy(result: Result): Set<Layer>;
  importsOf(layer: Layer): Layer[];
  describe(layer: Layer): [name: string, digest: string];
}

/**
 * For a receipt: `code` covers the IR of the entry and of every global read. An effect's body is not in the IR, so
 * each trusted file that was read, or that one of those imports, has a digest of its own.
 */
export function digester(analysis: Analysis): (result: Result) => Record<string, string> {
  const globalText = memoised((id: GlobalId) => withoutSpans(analysis.lowered.program.global(id)));
  const { readBy, describe } = layerGraph(analysis);
  return (result) => {
    const { entry, proof } = result;
    const stated = withoutSpans({ ...entry, guarantees: entry.guarantees.map(({ expr }) => expr) });
    const code = sha256(withoutOffsets([stated, ...proof.globals.map(globalText)].join()));
    return { code, ...Object.fromEntries([...readBy(result)].map(describe)) };
  };
}

/**
 * Which layers in the receipts import which: a pin on one is worth nothing without the others. A built layer's stamp
 * covers its imports, and the bundled layers are pinned with the runtime.
 */
export function layerImports(analysis: Analysis): [layer: string, imported: string][] {
  const { readBy, importsOf, describe } = layerGraph(analysis);
  const layers = new Set(analysis.results.flatMap((result) => [...readBy(result)]));
  return [...layers]
    .filter((layer) => !("summary" in layer))
    .flatMap((layer) => importsOf(layer).map((next): [string, string] => [describe(layer)[0], describe(next)[0]]))
    .filter(([, next]) => !/(^|\/)ts-surety\/(dist\/)?runtime\//.test(next))
    .sort();
}

const graphs = new WeakMap<Analysis, LayerGraph>();

function layerGraph(analysis: Analysis): LayerGraph {
  if (!graphs.has(analysis)) graphs.set(analysis, newLayerGraph(analysis));
  return graphs.get(analysis)!;
}

function newLayerGraph({ program, scope, lowered }: Analysis): LayerGraph {
  const builtAs = memoised((file: string) =>
    lowered.libraries().find((built) => built.declarationFile === realPath(file)),
  );

  const layerAt = memoised((file: string): Layer | undefined => {
    const source = path.resolve(scope.root, file);
    return program.getSourceFile(source) ?? lowered.libraries().find((built) => sourceOf(built) === source);
  });
  /** All that a layer imports, up to the next layer or built module. */
  const reachOf = memoised((layer: TS.SourceFile): TS.SourceFile[] => {
    const files = new Set(importedFiles(program, layer));
    for (const file of files) {
      if (file.isDeclarationFile || scope.trusted(file.fileName)) continue;
      for (const next of importedFiles(program, file)) files.add(next);
    }
    return [...files].filter((file) => file !== layer);
  });
  const importsOf = memoised((layer: Layer): Layer[] => {
    if ("summary" in layer) {
      const folder = path.dirname(layer.declarationFile);
      const files = layer.summary.imports.flatMap((each) => (each.specifier ? [] : [path.resolve(folder, each.path!)]));
      return files.flatMap((file) => builtAs(file) ?? []);
    }
    const files = reachOf(layer).filter((file) => scope.trusted(file.fileName));
    return files.map((file) => (file.isDeclarationFile && builtAs(file.fileName)) || file);
  });
  const digestOf = memoised((file: TS.SourceFile) =>
    file.isDeclarationFile ? stampIn(file.text) : digestSource(file),
  );
  // A file that is not trusted has no digest of its own, and can loosen a contract as well as the layer can.
  const describe = memoised((layer: Layer): [string, string] => {
    if ("summary" in layer) return describeBuilt(layer, scope.root);
    const untrusted = reachOf(layer).flatMap((file) => (!scope.trusted(file.fileName) && digestOf(file)) || []);
    const own = digestSource(layer);
    return [relativePath(scope.root, layer.fileName), untrusted.length > 0 ? sha256([own, ...untrusted].join()) : own];
  });
  const readBy = ({ proof }: Result): Set<Layer> => {
    const globals = proof.globals.map((id) => lowered.program.global(id));
    const layers = globals.flatMap(({ trusted, span }) => (trusted && layerAt(span.file)) || []);
    return reachable(layers, importsOf);
  };
  return { readBy, importsOf, describe };
}

function sourceOf({ declarationFile, summary }: Loaded): string {
  return path.resolve(path.dirname(declarationFile), summary.source);
}

/** A stamp stands for the source. The bundled layers have none, and go by their JavaScript. */
function describeBuilt(built: Loaded, root: string): [name: string, digest: string] {
  const owner = namedPackage(path.dirname(built.declarationFile));
  const name = owner
    ? `${owner.name}/${relativePath(owner.home, sourceOf(built))}`
    : relativePath(root, sourceOf(built));
  return [
    name,
    stampIn(fs.readFileSync(built.declarationFile, "utf8")) ?? sha256(JSON.stringify(built.summary.scripts)),
  ];
}
