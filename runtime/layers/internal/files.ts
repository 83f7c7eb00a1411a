// What the fs layer's effects do, given real paths that have been checked.
import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { SuretyError } from "../../index.js";
import { demandNoLinks, isTaken } from "./paths.js";
import { demandWhole, utf8Text } from "./text.js";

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
    demandWhole("The path", ...paths);
    const real = paths.map((path) => resolve(base, `.${path}`));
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
async function demandFile(path: string): Promise<Stats> {
  const stats = await fs.stat(path);
  if (!stats.isFile()) throw new SuretyError("argument", `${JSON.stringify(path)} is not a regular file.`);
  return stats;
}

export async function readFile(path: string): Promise<Buffer> {
  await demandFile(path);
  return fs.readFile(path);
}

export async function readText(path: string): Promise<string> {
  return utf8Text(await readFile(path), JSON.stringify(path), "Read it with fs.readBytes.");
}

export async function listNames(path: string): Promise<string[]> {
  const nameOf = (name: Buffer): string =>
    utf8Text(name, `The name ${JSON.stringify(name.toString("latin1"))} in ${JSON.stringify(path)}`, "Rename it.");
  return (await fs.readdir(path, "buffer")).map(nameOf).sort();
}

export async function writeFile(path: string, data: string | Uint8Array): Promise<void> {
  if (typeof data === "string") demandWhole(`The text for ${JSON.stringify(path)}`, data);
  await replace(path, (draft, mode) => fs.writeFile(draft, data, { flag: "wx", mode, flush: true }));
}

export async function copyFile(from: string, to: string): Promise<void> {
  await demandFile(from);
  await replace(to, (draft) => fs.copyFile(from, draft, fs.constants.COPYFILE_EXCL));
}

/** Atomic. Keeps the owner and mode of the old file, and leaves alone any other hard link to it. */
async function replace(path: string, fill: (draft: string, mode?: number) => Promise<void>): Promise<void> {
  const old = (await isTaken(path)) ? await demandFile(path) : undefined;
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await fill(draft, old?.mode);
    if (old) await inherit(draft, old, path);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

async function inherit(draft: string, { uid, gid, mode }: Stats, path: string): Promise<void> {
  const made = await fs.stat(draft);
  try {
    if (made.uid !== uid || made.gid !== gid) await fs.chown(draft, uid, gid);
  } catch (cause) {
    const why = `it belongs to ${uid}:${gid}, and this process cannot give a new file that owner`;
    throw new Error(`${JSON.stringify(path)} was not replaced: ${why}. Remove it first.`, { cause });
  }
  // A change of owner clears the set-id bits, so this comes second.
  await fs.chmod(draft, mode);
}

export async function appendText(path: string, text: string): Promise<void> {
  demandWhole(`The text for ${JSON.stringify(path)}`, text);
  if ((await isTaken(path)) && (await demandFile(path)).nlink > 1) {
    throw new SuretyError("argument", `${JSON.stringify(path)} has another hard link, which would change too.`);
  }
  await fs.appendFile(path, text);
}

export async function makeFolder(path: string): Promise<void> {
  if (!(await isTaken(path)) || !(await fs.stat(path)).isDirectory()) await fs.mkdir(path);
}
