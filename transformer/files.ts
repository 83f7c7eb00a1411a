// Paths, packages and digests: the file-system helpers that the engine, the emitter and the gate share.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** The path from `folder` to `file`, with forward slashes. */
export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join("/");
}

/** A path as a message gives it. */
export function shown(file: string): string {
  return relativePath(process.cwd(), file);
}

/** Whether `file` is `place` or lies under it, other than in a package installed there. Compares whole segments. */
export function isWithin(place: string, file: string): boolean {
  const relative = path.relative(place, file);
  const segments = relative.split(path.sep);
  return !path.isAbsolute(relative) && segments[0] !== ".." && !segments.includes("node_modules");
}

/** With links followed, if the file exists. */
export function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : path.resolve(file);
}

/** The nearest of `folder` and its ancestors that holds `name`. */
export function findUp(folder: string, name: string): string | undefined {
  if (fs.existsSync(path.join(folder, name))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : findUp(parent, name);
}

/** The real folder of the package that code in `folder` gets by importing `name`. */
export function installedPackage(name: string, folder: string): string | undefined {
  const owner = findUp(realPath(folder), path.join("node_modules", name, "package.json"));
  return owner && realPath(path.join(owner, "node_modules", name));
}

export function readJson(file: string): unknown {
  return JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
}

/** A reader sees the old content or the new, even if this process is killed. */
export function writeAtomically(file: string, text: string | Uint8Array): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  try {
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** As `writeAtomically`, but it replaces nothing. Says whether it made the file. */
export function createAtomically(file: string, text: string): boolean {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeAtomically(draft, text);
    fs.linkSync(draft, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST" && fs.lstatSync(file, { throwIfNoEntry: false }))
      return false;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** By its name, with forward slashes. */
export const isTestFile = (file: string): boolean => /[.-](spec|test)\.[cm]?[jt]sx?$|\/__(tests|mocks)__\//.test(file);
