// Digests of what a proof read. They ignore comments, line endings and the checkout's path.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis, Result } from "../engine/index.js";
import { realPath, relativePath, sha256 } from "../files.js";
import { importedFiles } from "../internals.js";
import type { GlobalId } from "../ir/nodes.js";
import { memoised } from "../memoised.js";
import type { Loaded } from "../summary/load.js";
import { ts } from "../typescript.js";
import { namedPackage } from "./packages.js";
import { stampIn } from "./stamps.js";

// Quotes inside a string are escaped, so only real properties can match these.
const SPAN = /\{"file":"(?:[^"\\]|\\.)*","start":\d+,"length":\d+,"line":\d+,"column":\d+\}/g;
const ID = /"(?:id|global|owner)":"[^"#]*#[^"]*@\d[^"]*/g;

export function withoutSpans(ir: unknown): string {
  return JSON.stringify(ir).replace(SPAN, "0");
}

/** The id of a variable that is not top-level holds its offset, which a comment moves. This numbers them instead. */
export function withoutOffsets(json: string): string {
  let count = 0;
  const ordinal = memoised(() => `@${count++}`);
  return json.replace(ID, (id) => id.replace(/(?<=#.*)@\d+/g, ordinal));
}

/** The whole of a file's code and types. */
export function digestSource(file: TS.SourceFile): string {
  return sha256(ts.createPrinter({ removeComments: true }).printFile(file).replace(/\r\n?/g, "\n"));
}

/** A trusted file, of this project or of a built package. */
type Layer = TS.SourceFile | Loaded;

/**
 * For a receipt: `code` covers the IR of the entry and of every global read. An effect's body is not in the IR, so
 * each trusted file that was read, or that one of those imports, has a digest of its own.
 */
export function digester({ program, scope, lowered }: Analysis): (result: Result) => Record<string, string> {
  const globalText = memoised((id: GlobalId) => withoutSpans(lowered.program.global(id)));
  const builtAs = memoised((file: string) =>
    lowered.libraries().find((built) => built.declarationFile === realPath(file)),
  );

  const layerAt = memoised((file: string): Layer | undefined => {
    const source = path.resolve(scope.root, file);
    return program.getSourceFile(source) ?? lowered.libraries().find((built) => sourceOf(built) === source);
  });
  const importsOf = memoised((layer: Layer): Layer[] => {
    if ("summary" in layer) {
      const folder = path.dirname(layer.declarationFile);
      const files = layer.summary.imports.flatMap((each) => (each.specifier ? [] : [path.resolve(folder, each.path!)]));
      return files.flatMap((file) => builtAs(file) ?? []);
    }
    const files = importedFiles(program, layer).filter((file) => scope.trusted(file.fileName));
    return files.map((file) => (file.isDeclarationFile && builtAs(file.fileName)) || file);
  });
  const describe = memoised((layer: Layer) =>
    "summary" in layer
      ? describeBuilt(layer, scope.root)
      : [relativePath(scope.root, layer.fileName), digestSource(layer)],
  );

  return ({ entry, proof }) => {
    const stated = withoutSpans({ ...entry, guarantees: entry.guarantees.map(({ expr }) => expr) });
    const code = sha256(withoutOffsets([stated, ...proof.globals.map(globalText)].join()));
    const globals = proof.globals.map((id) => lowered.program.global(id));
    const layers = new Set(globals.flatMap(({ trusted, span }) => (trusted && layerAt(span.file)) || []));
    for (const layer of layers) for (const next of importsOf(layer)) layers.add(next);
    return { code, ...Object.fromEntries([...layers].map(describe)) };
  };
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
