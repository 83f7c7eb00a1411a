import fs from "node:fs";
import path from "node:path";
import { findUp, readJson, realPath, relativePath } from "../files.js";
import type { Dependency } from "./attestation.js";
import { follow } from "./contents.js";

export interface Manifest {
  name?: string;
  main?: string;
  exports?: unknown;
  files?: string[];
  dependencies?: object;
  peerDependencies?: object;
}

export function manifestOf(home: string): Manifest {
  const file = path.join(home, "package.json");
  return fs.existsSync(file) ? (readJson(file) as Manifest) : {};
}

/** The package that holds a folder. A package.json without a name only sets a module format. */
export function namedPackage(folder: string): { name: string; home: string } | undefined {
  const home = findUp(folder, "package.json");
  if (!home) return undefined;
  const { name } = manifestOf(home);
  if (name) return { name, home };
  return home === path.dirname(home) ? undefined : namedPackage(path.dirname(home));
}

/**
 * The shortest chain of imports from `folder` to each package, through the others, as a strict installer such as
 * pnpm needs. One that no import leads to gets a path.
 */
export function routesTo(homes: string[], folder: string): (home: string) => Dependency["route"] {
  const names = new Map(homes.toSorted().map((home) => [home, manifestOf(home).name]));
  const routes = new Map<string, string[]>();
  const starts = [{ from: folder, route: [] as string[] }];
  for (const { from, route } of starts) {
    for (const [home, name] of names) {
      if (routes.has(home) || !name || follow([name], from) !== home) continue;
      routes.set(home, [...route, name]);
      starts.push({ from: home, route: [...route, name] });
    }
  }
  return (home) => routes.get(home) ?? relativePath(realPath(folder), home);
}
