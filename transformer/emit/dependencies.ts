// The other packages that a build's proofs rest on, pinned so that the gate can check them where they are deployed.
import fs from "node:fs";
import path from "node:path";
import type { Analysis } from "../engine/index.js";
import { installedPackage, isWithin, realPath, relativePath } from "../files.js";
import type { Dependency } from "../gate/attestation.js";
import { fileDigest, follow, manifestDigest, scriptsIn } from "../gate/contents.js";
import { manifestOf, namedPackage } from "./packages.js";
import { referencedProjects } from "./references.js";
import { builtLogic, stampIn } from "./stamps.js";

/** `home` is the real folder of a package, and `folder` is where its JavaScript is. */
type Found = Pick<Dependency, "read" | "pin"> & { home: string; folder: string };

export function dependenciesOf(analysis: Analysis, outDir: string): Dependency[] {
  const readFiles = filesRead(analysis);
  const referenced = referencedOutputs(analysis, readFiles);
  const found = [...referenced, ...installedPackages(analysis, readFiles, referenced)];
  const routes = routesTo(
    found.map(({ home }) => home),
    outDir,
  );
  return found
    .map(({ home, folder, read, pin }) => ({
      route: routes.get(home) ?? relativePath(realPath(outDir), home),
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

/** Those that were read, and those whose stamps show that a proof could have passed through their re-exports. */
function installedPackages({ program, scope, results }: Analysis, readFiles: string[], referenced: Found[]): Found[] {
  const stampedFiles = program
    .getSourceFiles()
    .filter((file) => file.isDeclarationFile && stampIn(file.text.slice(-STAMP_REACH)))
    .map((file) => realPath(file.fileName));
  const readHomes = new Set(readFiles.map((file) => packageOf(path.dirname(file))));
  // Every entry also rests on the runtime that monitors it.
  if (results.length > 0) readHomes.add(installedPackage("ts-surety", scope.root));
  const homes = new Set([...readHomes, ...stampedFiles.map((file) => packageOf(path.dirname(file)))]);
  for (const home of [packageOf(realPath(scope.root)), ...referenced.map((project) => project.home)])
    homes.delete(home);

  return [...homes].flatMap((home) => {
    if (!home) return [];
    const folder = shippedFolder(home);
    const scripts = scriptsIn(folder, { installed: true }).sort();
    const pin = { scripts: Object.fromEntries(scripts.map((name) => [name, fileDigest(path.join(folder, name))!])) };
    return [{ home, folder, read: readHomes.has(home), pin }];
  });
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

/** The shortest chain of imports to each package, through the others, as a strict installer such as pnpm needs. */
function routesTo(homes: string[], outDir: string): Map<string, string[]> {
  const routes = new Map<string, string[]>();
  const starts: string[][] = [[]];
  for (const start of starts) {
    for (const home of homes.toSorted()) {
      const { name } = manifestOf(home);
      if (routes.has(home) || !name || follow([...start, name], outDir) !== home) continue;
      routes.set(home, [...start, name]);
      starts.push([...start, name]);
    }
  }
  return routes;
}

function packageOf(folder: string): string | undefined {
  return namedPackage(folder)?.home;
}
