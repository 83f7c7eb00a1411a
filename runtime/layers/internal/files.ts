// What the fs layer's effects do, given real paths that have been checked.
import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { SuretyError } from "../../index.js";
import { demandNoLinks, isTaken } from "./paths.js";

let queue: Promise<unknown> = Promise.resolve();

/**
 * Gives `action` the real places of `paths`. Actions take turns, or else a move could bring a link into a path between
 * its check and its use.
 */
export function located<P extends string[], T>(
  root: string,
  paths: [...P],
  action: (...real: P) => Promise<T>,
): Promise<T> {
  const result = queue.then(async () => {
    const base = await fs.realpath(root);
    const real = paths.map((path) => join(base, path));
    for (const path of real) await demandNoLinks(path);
    return action(...(real as P));
  });
  queue = result.catch(() => {});
  return result;
}

export async function hasFolder(path: string): Promise<boolean> {
  return (await isTaken(dirname(path))) && (await fs.stat(dirname(path))).isDirectory();
}

/** A pipe or a device could block every later call, or act on something other than a file. */
async function demandFile(path: string): Promise<{ mode: number; nlink: number }> {
  const stats = await fs.stat(path);
  if (!stats.isFile()) throw new SuretyError("argument", `${JSON.stringify(path)} is not a regular file.`);
  return stats;
}

export async function readText(path: string): Promise<string> {
  await demandFile(path);
  return fs.readFile(path, "utf8");
}

export async function writeText(path: string, text: string): Promise<void> {
  await replace(path, (draft, mode) => fs.writeFile(draft, text, { flag: "wx", mode }));
}

export async function copyFile(from: string, to: string): Promise<void> {
  await demandFile(from);
  await replace(to, (draft) => fs.copyFile(from, draft, fs.constants.COPYFILE_EXCL));
}

/** Atomic, and leaves alone any other hard link to the old file. */
async function replace(path: string, fill: (draft: string, mode?: number) => Promise<void>): Promise<void> {
  const old = (await isTaken(path)) ? await demandFile(path) : undefined;
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await fill(draft, old?.mode);
    if (old) await fs.chmod(draft, old.mode);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

export async function appendText(path: string, text: string): Promise<void> {
  if ((await isTaken(path)) && (await demandFile(path)).nlink > 1) {
    throw new SuretyError("argument", `${JSON.stringify(path)} has another hard link, which would change too.`);
  }
  await fs.appendFile(path, text);
}

export async function makeFolder(path: string): Promise<void> {
  if (!(await isTaken(path)) || !(await fs.stat(path)).isDirectory()) await fs.mkdir(path);
}
