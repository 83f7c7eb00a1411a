import fs from "node:fs";
import path from "node:path";
import { findUp, readJson } from "../files.js";

export interface Manifest {
  name?: string;
  main?: string;
  exports?: unknown;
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
