// Picks the TypeScript that reads a project outside `tspc`: its own, or the one that this package brings.
import { createRequire } from "node:module";
import path from "node:path";
import type * as TS from "typescript";
import { installedPackage, readJson } from "../files.js";
import { useTypeScript } from "../typescript.js";
import { PACKAGE_ROOT } from "../version.js";

export function installedVersion(name: string, folder: string): string | undefined {
  const home = installedPackage(name, folder);
  return home && (readJson(path.join(home, "package.json")) as { version: string }).version;
}

/** TypeScript 7 is a native program, with no API for plugins. */
export const hasCompilerApi = (version = ""): boolean => /^(5\.9|6)\./.test(version);

export function loadTypeScript(folder: string): void {
  const home = hasCompilerApi(installedVersion("typescript", folder))
    ? installedPackage("typescript", folder)!
    : path.join(PACKAGE_ROOT, "dist/typescript/lib/typescript.js");
  useTypeScript(createRequire(import.meta.url)(home) as typeof TS);
}
