// What is on disk, as both the build and the gate see it.
import fs from "node:fs";
import path from "node:path";
import { installedPackage, readJson, realPath, relativePath, sha256 } from "../files.js";
import type { Dependency } from "./attestation.js";

/**
 * The files under a folder that Node could run, or that could change which file it runs: code, a package.json,
 * a file with no extension, and any link.
 */
export function scriptsIn(folder: string, { installed }: { installed: boolean }, base = folder): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const file = path.join(folder, item.name);
    if (installed && item.name === "node_modules") return [];
    if (item.isDirectory()) return scriptsIn(file, { installed }, base);
    // An installed package is full of files that its installer rewrites or prunes. Its manifest is pinned apart.
    const counts = installed ? item.isFile() && isScript(item.name) : !item.isFile() || canRun(item.name);
    return counts ? [relativePath(base, file)] : [];
  });
}

export const isScript = (name: string): boolean => /\.([cm]?js|node|wasm)$/i.test(name);

/** Source maps, declarations and their summaries are for tools, so a deployment may leave them out. */
export const isForTools = (name: string): boolean => /\.(map|d\.[cm]?ts(\.surety\.json)?)$/.test(name);

function canRun(name: string): boolean {
  const isTypeScript = /\.([cm]?ts|[jt]sx)$/i.test(name) && !/\.d\.[cm]?ts$/.test(name);
  return isScript(name) || isTypeScript || !name.includes(".") || name.toLowerCase() === "package.json";
}

/** Nothing if it is missing or is not a plain file. */
export function fileDigest(file: string): string | undefined {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? sha256(fs.readFileSync(file)) : undefined;
}

export function manifestDigest(packageFolder: string): string {
  const file = path.join(packageFolder, "package.json");
  const { type, main, exports, imports } = (fs.existsSync(file) ? readJson(file) : {}) as Record<string, unknown>;
  return sha256(JSON.stringify({ type, main, exports, imports }));
}

export const nameOf = ({ route }: Dependency): string => (typeof route === "string" ? route : route.at(-1)!);

/** The real folder that a dependency's route leads to, found as Node would find it. */
export function follow(route: Dependency["route"], outDir: string): string | undefined {
  if (typeof route !== "string") {
    return route.reduce<string | undefined>((from, name) => from && installedPackage(name, from), outDir);
  }
  const folder = path.resolve(realPath(outDir), route);
  return fs.existsSync(folder) ? realPath(folder) : undefined;
}
