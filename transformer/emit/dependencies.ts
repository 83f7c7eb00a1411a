// The other packages that a build's proofs rest on, pinned so that the gate can check them where they are deployed.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import type { Dependency } from "../attest/attestation.js";
import { fileDigest, manifestDigest, scriptsIn } from "../attest/contents.js";
import { manifestOf, namedPackage, routesTo } from "../attest/packages.js";
import type { Analysis } from "../engine/index.js";
import { installedPackage, isWithin, realPath, relativePath } from "../files.js";
import { stampIn } from "../lower/summaries/format.js";
import { scriptsOf } from "../lower/summaries/load.js";
import { memoised } from "../memoised.js";
import { referencedProjects } from "./references.js";
import { builtLogic } from "./stamps.js";

/** `home` is the real folder of a package, and `folder` is where its JavaScript is. */
type Found = Pick<Dependency, "read" | "pin"> & { home: string; folder: string };

export function dependenciesOf(analysis: Analysis, outDir: string): Dependency[] {
  const readFiles = filesRead(analysis);
  const referenced = referencedOutputs(analysis, readFiles);
  const found = [...referenced, ...builtElsewhere(analysis, readFiles, referenced, outDir)];
  const routeTo = routesTo(
    found.map(({ home }) => home),
    outDir,
  );
  return found
    .map(({ home, folder, read, pin }) => ({
      route: routeTo(home),
      folder: relativePath(home, folder),
      manifest: manifestDigest(home),
      read,
      pin,
    }))
    .sort((a, b) => (`${a.route}/${a.folder}` < `${b.route}/${b.folder}` ? -1 : 1));
}

function filesRead({ results, lowered, scope }: Analysis): string[] {
  const ids = new Set(results.flatMap(({ proof }) => proof.globals));
  const files = new Set([...ids].map((id) => lowered.program.global(id).span.file));
  return [...files].map((file) => realPath(path.resolve(scope.root, file)));
}

function referencedOutputs({ program }: Analysis, readFiles: string[]): Found[] {
  return referencedProjects(program).flatMap((project) => {
    const { outDir, emitDeclarationOnly } = project.commandLine.options;
    const logic = builtLogic(project);
    if (!outDir || emitDeclarationOnly || !logic) return [];
    const folder = realPath(outDir);
    const sources = new Set(project.commandLine.fileNames.map(realPath));
    const read = readFiles.some((file) => sources.has(file) || isWithin(folder, file));
    return [{ home: packageOf(folder) ?? folder, folder, read, pin: { logic } }];
  });
}

/** Those that were read, and those that a proof could have passed through or that may hold entries of their own. */
function builtElsewhere(analysis: Analysis, readFiles: string[], referenced: Found[], outDir: string): Found[] {
  const { program, scope, results, lowered } = analysis;
  const homeOf = memoised(packageOf);
  const homesOf = (files: string[]): (string | undefined)[] => files.map((file) => homeOf(path.dirname(file)));
  const declarations = program.getSourceFiles().filter((file) => file.isDeclarationFile);
  const pathsOf = (files: TS.SourceFile[]): string[] => files.map((file) => realPath(file.fileName));
  const stamped = pathsOf(declarations.filter((file) => stampIn(file.text.slice(-STAMP_REACH))));
  const installed = pathsOf(declarations.filter((file) => !program.isSourceFileDefaultLibrary(file)));
  const users = [...new Set(homesOf(installed))].filter((home) => home && usesSurety(home));
  const scripts = lowered.libraries().flatMap(scriptsOf);
  const pinned = (home: string, folder: string, read: boolean): Found => ({
    home,
    folder,
    read,
    pin: { scripts: digestsIn(folder, scripts) },
  });

  const readHomes = new Set(homesOf(readFiles));
  // Every entry also rests on the runtime that monitors it.
  if (results.length > 0) readHomes.add(installedPackage("ts-surety", scope.root));
  const homes = new Set([...readHomes, ...homesOf([...stamped, ...scripts]), ...users]);
  for (const home of [packageOf(realPath(scope.root)), ...referenced.map(({ home }) => home)]) homes.delete(home);
  const packages = [...homes].flatMap((home) => (home ? pinned(home, shippedFolder(home), readHomes.has(home)) : []));

  // What is left lies beside a package's entry points, or is output that was imported by its path.
  const covered = [realPath(outDir), ...[...referenced, ...packages].map(({ folder }) => folder)];
  const strays = scripts.filter((file) => !covered.some((folder) => isWithin(folder, file)));
  const folders = [...new Set(strays.map((file) => path.dirname(file)))].filter(
    (folder) => !isWithin(folder, realPath(outDir)),
  );
  return [...packages, ...folders.map((folder) => pinned(homeOf(folder) ?? folder, folder, results.length > 0))];
}

/** Every script in `folder`, and the JSON files there that a summary describes. */
function digestsIn(folder: string, summarised: string[]): Record<string, string> {
  const described = summarised.filter((file) => isWithin(folder, file)).map((file) => relativePath(folder, file));
  const names = [...new Set([...scriptsIn(folder, { installed: true }), ...described])].sort();
  return Object.fromEntries(names.map((name) => [name, fileDigest(path.join(folder, name))!]));
}

function usesSurety(home: string): boolean {
  const { dependencies, peerDependencies } = manifestOf(home);
  return "ts-surety" in { ...dependencies, ...peerDependencies };
}

/** A stamp is followed at most by the address of a source map. */
const STAMP_REACH = 1000;

/** The one top-level folder that holds all of a package's entry points, or else the package's own. */
function shippedFolder(home: string): string {
  const { main, exports } = manifestOf(home);
  const targetsOf = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(targetsOf);
  const scripts = targetsOf(exports ?? main).filter((target) => !/\.(json|[cm]?ts)$/.test(target));
  const [top, another] = new Set(scripts.map((target) => path.posix.normalize(target).split("/")[0]!));
  const folder = path.join(home, top === undefined || another !== undefined ? "." : top);
  return fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? folder : home;
}

function packageOf(folder: string): string | undefined {
  return namedPackage(folder)?.home;
}
