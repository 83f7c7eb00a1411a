// Paths as contracts see them. A plain path with no link in it is the only spelling of its file, so comparing the text
// compares the files: the proof demands the first, and `demandNoLinks` the second.
import { lstat, realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { SuretyError } from "../../index.js";

// eslint-disable-next-line no-control-regex -- a NUL would cut the path short
const PLAIN = /^(?:\/(?:\.?[^/\\\x00.][^/\\\x00]*|\.\.[^/\\\x00]+))+$/;

/** Whether a value is an absolute path with no `.`, `..` or empty part, no backslash and no slash at the end. */
export function isPath(path: unknown): path is string {
  return typeof path === "string" && PLAIN.test(path);
}

/** Whether a value is safe as one part of a path: letters, digits, `_`, `-` and `.`, starting with neither of the last two. */
export function isName(name: unknown): name is string {
  return typeof name === "string" && /^\w[\w.-]*$/.test(name);
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "/" || (isPath(folder) && (path === folder || path.startsWith(`${folder}/`)));
}

/** Points out a folder that is not plain, since it makes a contract refuse every call. */
export function inWords(folders: readonly string[]): string {
  return folders
    .map((folder) => (folder === "/" || isPath(folder) ? folder : `${folder} (not a plain absolute path)`))
    .join(", ");
}

/** Whether something is at `path`. A link that leads nowhere is something. */
export async function isTaken(path: string): Promise<boolean> {
  try {
    await lstat(path);
    return true;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

/** Refuses a path unless the part of it that exists is spelled as the file system spells it. */
export async function demandNoLinks(path: string): Promise<void> {
  let existing = path;
  while (!(await isTaken(existing))) existing = dirname(existing);
  if ((await realpath(existing).catch(() => undefined)) !== existing) {
    throw new SuretyError(
      "argument",
      `${JSON.stringify(existing)} is reached through a symbolic link, or is spelled differently on disk. Use its real path.`,
    );
  }
}
