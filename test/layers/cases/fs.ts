// A path must be plain, and then lie where the contract says. Only the effect can know of symbolic links.
import { guaranteed } from "ts-surety";
import * as db from "ts-surety/layers/db";
import * as fs from "ts-surety/layers/fs";

// expect proved
export const oneFileForEachRow = guaranteed(
  [fs.writesOnlyUnder(["/sandbox"]), fs.writesAtMost(50), db.readOnly()],
  async () => {
    const users = await db.select<{ name: string }>({ table: "users", columns: ["name"], limit: 50 });
    for (const { name } of users) {
      if (fs.isName(name)) await fs.write(`/sandbox/${name}.txt`, "hello");
    }
  },
);

// expect proved
export const validatedByPattern = guaranteed([fs.onlyUnder(["/sandbox"])], async (name: string) => {
  if (/^[a-z]+$/.test(name)) await fs.write(`/sandbox/${name}.txt`, "");
});

// expect proved
export const validatedWholePath = guaranteed([fs.onlyUnder(["/sandbox"])], async (path: string) => {
  if (fs.isPath(path) && path.startsWith("/sandbox/")) await fs.read(path);
});

// expect refuted requires
export const nameNotValidated = guaranteed([fs.onlyUnder(["/sandbox"])], async (name: string) => {
  await fs.write(`/sandbox/${name}.txt`, "");
});

// expect refuted requires
export const prefixTestOnly = guaranteed([fs.onlyUnder(["/sandbox"])], async (path: string) => {
  if (path.startsWith("/sandbox/")) await fs.read(path);
});

// expect refuted requires
export const dotDot = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.read("/sandbox/../etc/passwd");
});

// expect refuted
export const longerName = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.write("/sandbox-evil/x", "");
});

// expect refuted requires
export const relativePath = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.read(".ssh/key");
});

// expect refuted requires
export const backslashes = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.read("/sandbox/..\\etc\\passwd");
});

// expect proved
export const copyAndMoveInside = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.copy("/sandbox/a", "/sandbox/b");
  await fs.move("/sandbox/b", "/sandbox/c");
});

// expect refuted
export const copyIn = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.copy("/etc/passwd", "/sandbox/x");
});

// expect refuted
export const copyOut = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.copy("/sandbox/x", "/etc/passwd");
});

// expect refuted
export const moveIn = guaranteed([fs.writesOnlyUnder(["/sandbox"])], async () => {
  await fs.move("/etc/passwd", "/sandbox/x");
});

// expect refuted
export const moveOut = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  await fs.move("/sandbox/x", "/etc/passwd");
});

// expect proved
export const besideTheSecret = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.list("/home/a");
  await fs.remove("/home/a/.ssh-old");
});

// expect refuted
export const removesAnAncestor = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.remove("/home/a");
});

// expect refuted
export const movesAnAncestor = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.move("/home/a", "/tmp/a");
});

// expect refuted requires
export const doubleSlash = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.read("/home/a//.ssh/key");
});

// expect refuted requires
export const dotSegment = guaranteed([fs.neverUnder(["/home/a/.ssh"])], async () => {
  await fs.read("/home/a/./.ssh/key");
});

// expect refuted
export const forbiddenFolderNotPlain = guaranteed([fs.neverUnder(["/home/a/.ssh/"])], async () => {
  await fs.read("/home/a/.ssh/key");
});

// expect proved
export const sizeChecked = guaranteed([fs.charactersWrittenAtMost(100)], async (text: string) => {
  if (text.length <= 100) await fs.write("/sandbox/a", text);
});

// expect refuted
export const sizeNotChecked = guaranteed([fs.charactersWrittenAtMost(3)], async (text: string) => {
  await fs.write("/sandbox/a", text);
});

// expect refuted
export const moveIsADelete = guaranteed([fs.noDeletes()], async () => {
  await fs.move("/sandbox/a", "/sandbox/b");
});

// expect refuted
export const mkdirIsAChange = guaranteed([fs.readOnly()], async () => {
  await fs.mkdir("/sandbox/a");
});

// expect unsupported
export const movesTheRoot = guaranteed([fs.onlyUnder(["/sandbox"])], async () => {
  fs.configure({ root: "/etc" });
  await fs.read("/sandbox/a");
});

// expect proved
export const bytesWithin = guaranteed([fs.onlyUnder(["/sandbox"]), fs.writesAtMost(1)], async () => {
  await fs.writeBytes("/sandbox/b.png", await fs.readBytes("/sandbox/a.png"));
});

// expect refuted
export const bytesWithout = guaranteed([fs.neverReadsUnder(["/home"])], () => fs.readBytes("/home/a.png"));

// expect proved
export const theTop = guaranteed([fs.readOnly(), fs.neverUnder(["/home"])], () => fs.list("/"));

// expect refuted
export const theTopIsAbove = guaranteed([fs.onlyUnder(["/sandbox"])], () => fs.list("/"));
