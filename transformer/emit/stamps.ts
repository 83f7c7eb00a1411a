// `tsc -b` rebuilds a project's dependents, and a watcher wakes, only when a declaration file changes. Proofs also
// read bodies, so each declaration file ends with a stamp: a digest of what a proof could read through it.
import type * as TS from "typescript";
import { sha256 } from "../files.js";
import { emittedSources, importedFiles } from "../internals.js";
import { stampIn } from "../lower/summaries/format.js";
import { builtDeclarations, referencedProjects } from "./references.js";

/** The builder ignores what follows `sourceMapUrlPos`, so the stamp goes just before it. No mapped line moves. */
export function stamped(
  declarations: string,
  stamp: string,
  data?: TS.WriteFileCallbackData & { sourceMapUrlPos?: number },
): string {
  const at = data?.sourceMapUrlPos ?? declarations.length;
  const comment = `// ts-surety ${stamp}\n`;
  if (data?.sourceMapUrlPos !== undefined) data.sourceMapUrlPos += comment.length;
  return declarations.slice(0, at) + comment + declarations.slice(at);
}

/** One digest for a whole project. */
export function logicOf(stamps: Iterable<string>): string {
  return sha256([...stamps].sort().join());
}

/** Nothing if the project was not built with ts-surety. */
export function builtLogic(project: TS.ResolvedProjectReference): string | undefined {
  const stamps = builtDeclarations(project).flatMap((text) => stampIn(text) ?? []);
  return stamps.length > 0 ? logicOf(stamps) : undefined;
}

/** `ownDigest` covers what a proof could read of one file. A stamp adds all that the file imports, in any package. */
export function stampsOf(program: TS.Program, ownDigest: (file: TS.SourceFile) => string): Map<TS.SourceFile, string> {
  const sources = emittedSources(program);
  const isOwn = new Set(sources);
  const digests = closureDigests(
    sources,
    (file) => (isOwn.has(file) ? importedFiles(program, file) : []),
    (file) => (isOwn.has(file) ? ownDigest(file) : (stampIn(file.text) ?? "")),
  );
  const modules = sources.filter((file) => !file.fileName.endsWith(".json"));
  const stamps = new Map(modules.map((file) => [file, digests.get(file)!]));

  // `-b` looks neither past direct references nor at deleted files, so one stamp also stands for those.
  const first = modules.toSorted((a, b) => (a.fileName < b.fileName ? -1 : 1))[0];
  if (first)
    stamps.set(
      first,
      sha256([stamps.get(first), modules.length, ...referencedProjects(program).map(builtLogic)].join()),
    );
  return stamps;
}

/** For each node, a digest of all that it reaches. The nodes of a cycle share one (Tarjan's algorithm). */
function closureDigests<T>(roots: T[], edgesOf: (node: T) => T[], digestOf: (node: T) => string): Map<T, string> {
  const done = new Map<T, string>();
  const open = new Map<T, { depth: number; edges: T[] }>();
  const stack: T[] = [];
  /** Returns the shallowest open node that `node` reaches. */
  const visit = (node: T): number => {
    if (done.has(node)) return Infinity;
    if (open.has(node)) return open.get(node)!.depth;
    const place = { depth: stack.push(node) - 1, edges: edgesOf(node) };
    open.set(node, place);
    const shallowest = Math.min(place.depth, ...place.edges.map(visit));
    if (shallowest < place.depth) return shallowest;
    const cycle = stack.splice(place.depth);
    const reached = cycle.flatMap((member) => open.get(member)!.edges.flatMap((next) => done.get(next) ?? []));
    const digest = logicOf([...cycle.map(digestOf), ...reached]);
    for (const member of cycle) done.set(member, digest);
    return Infinity;
  };
  roots.forEach(visit);
  return done;
}
