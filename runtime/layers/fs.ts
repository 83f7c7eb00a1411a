// Files and folders, named by plain absolute paths. No symbolic link is ever followed.
import fs from "node:fs/promises";
import { allOf, calls, contract, effect, type Calls, type Claim } from "../index.js";
import {
  appendText,
  copyFile,
  hasFolder,
  listNames,
  located,
  makeFolder,
  readFile,
  readText,
  writeFile,
} from "./internal/files.js";
import { reaches } from "./internal/links.js";
import { inWords, isName, isPath, isTaken, isWithin } from "./internal/paths.js";

export { isName, isPath };

let root = "/";

/** Call at start-up. With a `root`, that folder is `/` to every effect and every contract of this layer. */
export function configure(settings: { root: string }): void {
  root = settings.root;
}

export interface Stats {
  kind: "file" | "folder" | "other";
  bytes: number;
  modifiedMs: number;
}

const isThere = (path: string): Promise<boolean> => located(root, [path], isTaken);
const canBeMade = (path: string): Promise<boolean> => located(root, [path], hasFolder);

const onExisting = {
  requires: (path: string): boolean => isPath(path),
  identifiers: { path: { of: (path: string): string => path, exists: isThere } },
};
/** The top folder can be looked at, and nothing else. */
const onExistingOrTop = { ...onExisting, requires: (path: string): boolean => path === "/" || isPath(path) };
const onNew = {
  requires: (path: string): boolean => isPath(path),
  identifiers: { "folder to hold": { of: (path: string): string => path, exists: canBeMade } },
};
const onBoth = {
  requires: (from: string, to: string): boolean => isPath(from) && isPath(to),
  identifiers: {
    path: { of: (from: string): string => from, exists: isThere },
    "folder to hold": { of: (_from: string, to: string): string => to, exists: canBeMade },
  },
};

/** A file's text. It fails unless that is UTF-8. */
export const read = effect(
  "fs.read",
  async (path: string): Promise<string> => located(root, [path], readText),
  onExisting,
);

/** A file's bytes. */
export const readBytes = effect(
  "fs.readBytes",
  async (path: string): Promise<Buffer> => located(root, [path], readFile),
  onExisting,
);

/** The names in a folder, sorted. */
export const list = effect(
  "fs.list",
  async (path: string): Promise<string[]> => located(root, [path], listNames),
  onExistingOrTop,
);

/** What is at a path. */
export const stat = effect(
  "fs.stat",
  async (path: string): Promise<Stats> => {
    const stats = await located(root, [path], (real) => fs.stat(real));
    const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
    return { kind, bytes: stats.size, modifiedMs: stats.mtimeMs };
  },
  onExistingOrTop,
);

/** Creates or replaces a file, atomically. */
export const write = effect(
  "fs.write",
  async (path: string, text: string): Promise<void> => located(root, [path], (real) => writeFile(real, text)),
  onNew,
);

/** The same with bytes. */
export const writeBytes = effect(
  "fs.writeBytes",
  async (path: string, bytes: Uint8Array): Promise<void> => located(root, [path], (real) => writeFile(real, bytes)),
  onNew,
);

/** Adds to the end of a file, creating it if need be. */
export const append = effect(
  "fs.append",
  async (path: string, text: string): Promise<void> => located(root, [path], (real) => appendText(real, text)),
  onNew,
);

/** Makes a folder unless it is there. Its parent must exist, since that may lie outside what a contract allows. */
export const mkdir = effect(
  "fs.mkdir",
  async (path: string): Promise<void> => located(root, [path], makeFolder),
  onNew,
);

/** Copies one file, replacing any at `to`. */
export const copy = effect(
  "fs.copy",
  async (from: string, to: string): Promise<void> => located(root, [from, to], copyFile),
  onBoth,
);

/** Renames a file or a folder. It reads and deletes `from`, and writes `to`. */
export const move = effect(
  "fs.move",
  async (from: string, to: string): Promise<void> => located(root, [from, to], fs.rename),
  onBoth,
);

/** Removes a file, or a folder with all that it holds. */
export const remove = effect(
  "fs.remove",
  async (path: string): Promise<void> => located(root, [path], (real) => fs.rm(real, { recursive: true })),
  onExisting,
);

// Removing or moving a folder reaches everything beneath it: those calls are kept apart as "trees".
const movedFrom = calls(move).map((from) => from);
const movedTo = calls(move).map((_from, to) => to);
const pathsRead = calls(read)
  .concat(calls(readBytes))
  .concat(calls(list))
  .concat(calls(stat))
  .concat(calls(copy).map((from) => from));
const textWrites = calls(write).concat(calls(append));
const pathsWritten = textWrites
  .map((path) => path)
  .concat(calls(writeBytes).map((path) => path))
  .concat(calls(mkdir))
  .concat(calls(copy).map((_from, to) => to));
const deletes = calls(remove).concat(movedFrom);
const reads = pathsRead.concat(movedFrom);
const writes = pathsWritten.concat(movedTo);
/** A delete is a change too, so the contracts on where a run writes bound it as well. */
const treesChanged = deletes.concat(movedTo);

type Folders = readonly string[];

function inside(paths: Calls<[string]>, folders: Folders): Claim {
  return paths.every((path) => folders.some((folder) => isWithin(path, folder)));
}

function outside(paths: Calls<[string]>, folders: Folders): Claim {
  return paths.every((path) => folders.every((folder) => isPath(folder) && !isWithin(path, folder)));
}

function clearOf(trees: Calls<[string]>, folders: Folders): Claim {
  return trees.every((path) =>
    folders.every((folder) => isPath(folder) && !isWithin(path, folder) && !folder.startsWith(`${path}/`)),
  );
}

/** Only the disk knows whether a forbidden folder is named through a link, so this is monitored and not proved. */
function clearOnDisk(paths: Calls<[string]>, folders: Folders, isTree = false): Claim {
  return paths.every((path) => {
    if (reaches(root, path, folders, isTree))
      throw new Error(`through a link, ${JSON.stringify(path)} is or holds a forbidden place`);
    return true;
  });
}

export const readOnly = contract("fs.readOnly", () => pathsWritten.concat(treesChanged).none(), {
  says: () => "Changes no file or folder",
});

export const noDeletes = contract("fs.noDeletes", () => deletes.none(), {
  says: () => "Removes and moves nothing, though a write may replace a file",
});

export const onlyUnder = contract(
  "fs.onlyUnder",
  (folders: Folders) => inside(pathsRead.concat(pathsWritten).concat(treesChanged), folders),
  { says: (folders) => `Touches files only under ${inWords(folders)}` },
);

export const readsOnlyUnder = contract("fs.readsOnlyUnder", (folders: Folders) => inside(reads, folders), {
  says: (folders) => `Reads only under ${inWords(folders)}`,
});

export const writesOnlyUnder = contract(
  "fs.writesOnlyUnder",
  (folders: Folders) => inside(pathsWritten.concat(treesChanged), folders),
  { says: (folders) => `Writes and deletes only under ${inWords(folders)}` },
);

export const deletesOnlyUnder = contract("fs.deletesOnlyUnder", (folders: Folders) => inside(deletes, folders), {
  says: (folders) => `Deletes only under ${inWords(folders)}`,
});

export const neverUnder = contract(
  "fs.neverUnder",
  (folders: Folders) => allOf(outside(pathsRead.concat(pathsWritten), folders), clearOf(treesChanged, folders)),
  {
    says: (folders) => `Touches nothing under ${inWords(folders)}`,
    monitored: (folders) =>
      allOf(clearOnDisk(pathsRead.concat(pathsWritten), folders), clearOnDisk(treesChanged, folders, true)),
  },
);

export const neverReadsUnder = contract(
  "fs.neverReadsUnder",
  (folders: Folders) => allOf(outside(pathsRead, folders), clearOf(movedFrom, folders)),
  {
    says: (folders) => `Reads nothing under ${inWords(folders)}`,
    monitored: (folders) => allOf(clearOnDisk(pathsRead, folders), clearOnDisk(movedFrom, folders, true)),
  },
);

export const neverWritesUnder = contract(
  "fs.neverWritesUnder",
  (folders: Folders) => allOf(outside(pathsWritten, folders), clearOf(treesChanged, folders)),
  {
    says: (folders) => `Writes and deletes nothing under ${inWords(folders)}`,
    monitored: (folders) => allOf(clearOnDisk(pathsWritten, folders), clearOnDisk(treesChanged, folders, true)),
  },
);

export const neverDeletesUnder = contract("fs.neverDeletesUnder", (folders: Folders) => clearOf(deletes, folders), {
  says: (folders) => `Deletes nothing under ${inWords(folders)}`,
  monitored: (folders) => clearOnDisk(deletes, folders, true),
});

export const readsAtMost = contract("fs.readsAtMost", (n: number) => reads.count().atMost(n), {
  says: (n) => `Reads, lists, inspects, copies or moves at most ${n} times`,
});

export const writesAtMost = contract("fs.writesAtMost", (n: number) => writes.count().atMost(n), {
  says: (n) => `Writes, appends, makes a folder, copies or moves at most ${n} times`,
});

export const deletesAtMost = contract("fs.deletesAtMost", (n: number) => deletes.count().atMost(n), {
  says: (n) => `Removes or moves at most ${n} files or whole folders`,
});

const lengthsWritten = textWrites
  .map((_path, text) => text.length)
  .concat(calls(writeBytes).map((_path, bytes) => bytes.length));

/** Counts `length`, at most three bytes each. Only the disk knows the size of a copy, so none is allowed. */
export const charactersWrittenAtMost = contract(
  "fs.charactersWrittenAtMost",
  (n: number) => allOf(lengthsWritten.sum((length) => length).atMost(n), calls(copy).none()),
  { says: (n) => `Writes at most ${n} characters, and copies no file` },
);
