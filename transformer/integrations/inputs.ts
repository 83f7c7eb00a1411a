// `tsc -b` watches a project's own files and its references, and nothing else. The rest of what a build rests on is
// noted in its .tsbuildinfo, where `surety build -b` finds it.
import type { KeyObject } from "node:crypto";
import path from "node:path";
import type * as TS from "typescript";
import type { Dependency } from "../attest/attestation.js";
import { fileDigest, follow } from "../attest/contents.js";
import { keyId, signingKey } from "../attest/keys.js";
import { namedPackage, routesTo } from "../attest/packages.js";
import { attestedFolder } from "../emit/places.js";
import { referencedProjects } from "../emit/references.js";
import type { Analysis } from "../engine/index.js";
import { isWithin, realPath, relativePath } from "../files.js";
import { summaryFile } from "../lower/summaries/format.js";
import { scriptsOf } from "../lower/summaries/load.js";
import { memoised } from "../memoised.js";
import { BUILD_ID, PACKAGE_ROOT, VERSION } from "../version.js";

export interface Inputs {
  builder: string;
  /** Each is found again as an import would find it, since an upgrade may only move a link. */
  packages: { route: Dependency["route"]; files: Record<string, string> }[];
}

export function inputsOf(analysis: Analysis, pinned: Dependency[], key?: KeyObject): Inputs {
  const root = realPath(analysis.scope.root);
  const homeOf = memoised((folder: string) => namedPackage(folder)?.home ?? root);
  const byHome = new Map<string, Record<string, string>>();
  const note = (home: string, file: string, digest?: string): void => {
    if (!byHome.has(home)) byHome.set(home, {});
    byHome.get(home)![relativePath(home, file)] ??= digest ?? digestOf(file);
  };
  for (const { route, folder, pin } of pinned) {
    const home = follow(route, attestedFolder(analysis.program.getCompilerOptions())!)!;
    note(home, path.join(home, "package.json"));
    for (const [name, digest] of Object.entries("scripts" in pin ? pin.scripts : {}))
      note(home, path.join(home, folder, name), digest);
  }
  for (const file of unwatchedFiles(analysis)) note(homeOf(path.dirname(file)), file);
  for (const home of [homeOf(root), ...byHome.keys()]) note(home, path.join(home, "package.json"));

  const routeTo = routesTo([...byHome.keys()], root);
  const packages = [...byHome].map(([home, files]) => ({ route: routeTo(home), files }));
  return { builder: builderOf(key), packages };
}

/** `root` is the folder of the tsconfig. */
export function hasSameInputs({ builder, packages }: Inputs, root: string): boolean {
  const isSame = ({ route, files }: Inputs["packages"][number]): boolean => {
    const home = follow(route, root);
    return !!home && Object.entries(files).every(([name, digest]) => digestOf(path.join(home, name)) === digest);
  };
  return builder === builderOf(signingKey()) && packages.every(isSame);
}

function builderOf(key: KeyObject | undefined): string {
  return [VERSION, BUILD_ID, key && keyId(key)].join(" ");
}

function digestOf(file: string): string {
  return fileDigest(file) ?? "";
}

/** Whether a verdict can turn on the code of a package that `-b` does not watch. */
export function readsPackages({ program, lowered }: Analysis): boolean {
  const isReferenced = referencedBy(program);
  const isBundled = (file: string): boolean => isWithin(realPath(path.join(PACKAGE_ROOT, "dist")), file);
  return lowered.libraries().some(({ declarationFile: file }) => !isReferenced(file) && !isBundled(file));
}

function unwatchedFiles({ program, lowered }: Analysis): string[] {
  const roots = new Set(program.getRootFileNames().map((name) => program.getSourceFile(name)));
  const imported = program
    .getSourceFiles()
    .filter((file) => !roots.has(file) && !program.isSourceFileDefaultLibrary(file))
    .map(({ fileName }) => realPath(fileName));
  const summarised = lowered.libraries().flatMap((built) => [summaryFile(built.declarationFile), ...scriptsOf(built)]);
  const isReferenced = referencedBy(program);
  return [...imported, ...summarised].filter((file) => !isReferenced(file));
}

/** A referenced project speaks through its stamps. */
function referencedBy(program: TS.Program): (file: string) => boolean {
  const references = referencedProjects(program).map(({ commandLine }) => commandLine);
  const outDirs = references.flatMap(({ options }) => (options.outDir ? [realPath(options.outDir)] : []));
  const sources = new Set(references.flatMap(({ fileNames }) => fileNames.map(realPath)));
  return (file) => sources.has(file) || outDirs.some((folder) => isWithin(folder, file));
}
