import disk from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import * as fs from "../../runtime/layers/fs.js";
import { runUnproved, smokeTest } from "../../runtime/testing/index.js";
import { outcome } from "./support.js";

let root;
const at = (file) => path.join(root, file);
const KEY = "/home/a/.ssh/key";
const tree = () =>
  disk.readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    return [file, entry.isFile() && disk.readFileSync(file, "utf8")];
  });

beforeEach(() => {
  root = disk.realpathSync(disk.mkdtempSync(path.join(os.tmpdir(), "surety fs é-")));
  for (const folder of ["sandbox/sub", "sandbox-evil", "home/a/.ssh"]) disk.mkdirSync(at(folder), { recursive: true });
  disk.writeFileSync(at(KEY), "secret");
  disk.writeFileSync(at("sandbox/a.txt"), "a");
  fs.configure({ root });
});
afterEach(() => disk.rmSync(root, { recursive: true }));

test("every effect does its work", async () => {
  disk.chmodSync(at("sandbox/a.txt"), 0o600);
  await runUnproved(async () => {
    await fs.mkdir("/sandbox/new");
    await fs.mkdir("/sandbox/new");
    await fs.write("/sandbox/a.txt", "é");
    await fs.append("/sandbox/a.txt", "!");
    await fs.copy("/sandbox/a.txt", "/sandbox/new/..b c");
    await fs.move("/sandbox/new", "/sandbox/moved");
    await fs.remove("/sandbox/sub");
    expect(await fs.read("/sandbox/moved/..b c")).toBe("é!");
    expect(await fs.list("/sandbox")).toEqual(["a.txt", "moved"]);
    expect(await fs.stat("/sandbox/a.txt")).toMatchObject({ kind: "file", bytes: 3 });
  }, [fs.onlyUnder(["/sandbox"])]);
  expect(disk.statSync(at("sandbox/a.txt")).mode & 0o777).toBe(0o600);
});

test("bytes that are not UTF-8 are refused as text, and kept as bytes", async () => {
  const bytes = Buffer.from("José", "latin1");
  await runUnproved(async () => {
    await fs.writeBytes("/sandbox/a.csv", bytes);
    await expect(fs.read("/sandbox/a.csv")).rejects.toThrow(/a\.csv" is not UTF-8 text.*readBytes/);
    expect(await fs.readBytes("/sandbox/a.csv")).toStrictEqual(bytes);
    await fs.write("/sandbox/a.txt", "\ufeff\ufffd");
    expect(await fs.read("/sandbox/a.txt")).toBe("\ufeff\ufffd");
    disk.writeFileSync(Buffer.concat([Buffer.from(at("sandbox/")), bytes]), "");
    await expect(fs.list("/sandbox")).rejects.toThrow(/The name "José" in .* is not UTF-8/);
  });
});

test.runIf(process.getuid() === 0)("a file that is replaced keeps its owner", async () => {
  disk.chownSync(at("sandbox/a.txt"), 1234, 4321);
  await runUnproved(() => fs.write("/sandbox/a.txt", "b").then(() => fs.copy(KEY, "/sandbox/a.txt")));
  expect(disk.statSync(at("sandbox/a.txt"))).toMatchObject({ uid: 1234, gid: 4321, size: 6 });
});

test("the root can be listed", async () => {
  const look = async () => [await fs.list("/"), (await fs.stat("/")).kind];
  expect(await runUnproved(look, [fs.onlyUnder(["/"])])).toEqual([["home", "sandbox", "sandbox-evil"], "folder"]);
});

test("by default a path is the real one", async () => {
  fs.configure({ root: "/" });
  expect(await runUnproved(() => fs.read(at("sandbox/a.txt")), [fs.onlyUnder([root])])).toBe("a");
});

test("every identifier resolves", async () => {
  const missing = (name) => [`/${name}/x`, ""];
  const twoEnds = (name, word) => (word === "path" ? [`/${name}`, "/sandbox/b"] : ["/sandbox/a.txt", `/${name}/x`]);
  const samples = Object.fromEntries(
    ["read", "readBytes", "list", "stat", "write", "writeBytes", "append", "mkdir", "remove"].map((name) => [
      `fs.${name}`,
      missing,
    ]),
  );
  expect(await smokeTest(fs, { ...samples, "fs.copy": twoEnds, "fs.move": twoEnds })).toHaveLength(13);
});

const sandbox = fs.onlyUnder(["/sandbox"]);
const ssh = fs.neverUnder(["/home/a/.ssh"]);
test.each([
  ...["/sandbox/../home/x", "/sandbox/..", "sandbox/x", "/sandbox/..\\x", "/sandbox/x\0", "/sandbox/"].map((file) => [
    `writing ${JSON.stringify(file)}`,
    sandbox,
    () => fs.write(file, ""),
    "requires",
  ]),
  ...["/home/a//.ssh/key", "/home/a/./.ssh/key", "//home/a/.ssh/key"].map((file) => [
    `reading ${file}`,
    ssh,
    () => fs.read(file),
    "requires",
  ]),
  ["a folder with a longer name", sandbox, () => fs.write("/sandbox-evil/x", ""), "guarantee"],
  ["copying in", sandbox, () => fs.copy(KEY, "/sandbox/k"), "guarantee"],
  ["copying out", fs.writesOnlyUnder(["/sandbox"]), () => fs.copy("/sandbox/a.txt", KEY), "guarantee"],
  ["moving in", fs.writesOnlyUnder(["/sandbox"]), () => fs.move(KEY, "/sandbox/k"), "guarantee"],
  ["moving in, as a read", fs.readsOnlyUnder(["/sandbox"]), () => fs.move(KEY, "/sandbox/k"), "guarantee"],
  ["moving out", sandbox, () => fs.move("/sandbox/a.txt", KEY), "guarantee"],
  ["removing outside", fs.deletesOnlyUnder(["/sandbox"]), () => fs.remove(KEY), "guarantee"],
  ["reading inside", ssh, () => fs.read(KEY), "guarantee"],
  ["removing an ancestor", ssh, () => fs.remove("/home/a"), "guarantee"],
  ["removing an ancestor, as a delete", fs.neverDeletesUnder(["/home/a/.ssh"]), () => fs.remove("/home"), "guarantee"],
  [
    "moving an ancestor away",
    fs.neverReadsUnder(["/home/a/.ssh"]),
    () => fs.move("/home/a", "/sandbox/a"),
    "guarantee",
  ],
  ["moving a tree into place", fs.neverWritesUnder(["/home/b/sub"]), () => fs.move("/sandbox", "/home/b"), "guarantee"],
  ["a forbidden folder that is not plain", fs.neverUnder(["/home/a/.ssh/"]), () => fs.read(KEY), "guarantee"],
  ["an allowed folder that is empty", fs.onlyUnder([""]), () => fs.read(KEY), "guarantee"],
  ["making a folder, if read-only", fs.readOnly(), () => fs.mkdir("/x"), "guarantee"],
  ["moving, with no deletes", fs.noDeletes(), () => fs.move(KEY, "/x"), "guarantee"],
  ["one character too many", fs.charactersWrittenAtMost(2), () => fs.append("/x", "abc"), "guarantee"],
  ["a copy under a size limit", fs.charactersWrittenAtMost(99), () => fs.copy(KEY, "/x"), "guarantee"],
  ["a write too many", fs.writesAtMost(0), () => fs.mkdir("/x"), "guarantee"],
  ["a delete too many", fs.deletesAtMost(0), () => fs.remove(KEY), "guarantee"],
  ["a read too many", fs.readsAtMost(1), async () => [await fs.read(KEY), await fs.stat(KEY)], "guarantee"],
  ["reading bytes inside", ssh, () => fs.readBytes(KEY), "guarantee"],
  ["writing bytes outside", sandbox, () => fs.writeBytes(KEY, Buffer.of(1)), "guarantee"],
  ["one byte too many", fs.charactersWrittenAtMost(1), () => fs.writeBytes("/x", Buffer.of(1, 2)), "guarantee"],
  ["half of an emoji", sandbox, () => fs.write("/sandbox/a.txt", "😀".slice(1)), "argument"],
  ["listing the root", sandbox, () => fs.list("/"), "guarantee"],
  ["listing a forbidden root", fs.neverUnder(["/"]), () => fs.list("/"), "guarantee"],
  ["removing the root", fs.onlyUnder(["/"]), () => fs.remove("/"), "requires"],
  ["making parents", sandbox, () => fs.mkdir("/sandbox/x/y"), "unknown-identifier"],
  ["reading a folder", sandbox, () => fs.read("/sandbox/sub"), "argument"],
  ["listing an ancestor", ssh, () => fs.list("/home/a"), "ok"],
  ["reading, if read-only", fs.readOnly(), () => fs.read(KEY), "ok"],
])("%s", async (_name, contract, action, expected) => {
  const before = tree();
  expect(await outcome(action, contract)).toBe(expected);
  expect(tree()).toEqual(before);
});

test.each([
  ["neverUnder", "/link", () => fs.write(KEY, ""), "guarantee"],
  ["neverUnder", "/link", () => fs.remove("/home"), "guarantee"],
  ["neverUnder", "/above/.ssh", () => fs.read(KEY), "guarantee"],
  ["neverUnder", "/dangling", () => fs.mkdir("/home/b"), "guarantee"],
  ["neverReadsUnder", "/link", () => fs.copy(KEY, "/sandbox/k"), "guarantee"],
  ["neverReadsUnder", "/link", () => fs.move("/home/a", "/sandbox/a"), "guarantee"],
  ["neverWritesUnder", "/link", () => fs.append(KEY, "x"), "guarantee"],
  ["neverDeletesUnder", "/link", () => fs.remove(KEY), "guarantee"],
  ["neverUnder", "/link", () => fs.list("/home/a"), "ok"],
  ["neverUnder", "/loop", () => fs.read(KEY), "ok"],
  ["neverWritesUnder", "/link", () => fs.read(KEY), "ok"],
])("%s follows the links in %s: %s", async (contract, folder, action, expected) => {
  const links = { link: "home/a/.ssh", above: at("home/a"), dangling: "above/../b", loop: "loop" };
  for (const [name, target] of Object.entries(links)) disk.symlinkSync(target, at(name));
  expect(await outcome(action, fs[contract]([folder]))).toBe(expected);
  expect(disk.readFileSync(at(KEY), "utf8")).toBe("secret");
});

test.each([
  () => fs.read("/sandbox/out/key"),
  () => fs.read("/sandbox/file"),
  () => fs.list("/sandbox/out"),
  () => fs.stat("/sandbox/out/absent"),
  () => fs.write("/sandbox/out/new", ""),
  () => fs.append("/sandbox/file", "x"),
  () => fs.append("/sandbox/dangling", "x"),
  () => fs.append("/sandbox/hard", "x"),
  () => fs.mkdir("/sandbox/out/new"),
  () => fs.copy("/sandbox/a.txt", "/sandbox/file"),
  () => fs.move("/sandbox/out/key", "/sandbox/mine"),
  () => fs.remove("/sandbox/out/key"),
])("a link that leads out is refused: %s", async (action) => {
  disk.symlinkSync(at("home/a/.ssh"), at("sandbox/out"));
  disk.symlinkSync(at(KEY), at("sandbox/file"));
  disk.symlinkSync(at("home/a/.ssh/absent"), at("sandbox/dangling"));
  disk.linkSync(at(KEY), at("sandbox/hard"));
  const before = tree();
  expect(await outcome(action, sandbox)).toBe("argument");
  expect(tree()).toEqual(before);
});

test("replacing a hard link, or removing a folder that holds a link, leaves the target alone", async () => {
  disk.linkSync(at(KEY), at("sandbox/hard"));
  disk.symlinkSync(at("home/a/.ssh"), at("sandbox/sub/out"));
  expect(await outcome(() => Promise.all([fs.write("/sandbox/hard", "x"), fs.remove("/sandbox/sub")]), sandbox)).toBe(
    "ok",
  );
  expect(disk.readFileSync(at(KEY), "utf8")).toBe("secret");
});

test("a concurrent move cannot bring a link into a path that was checked", async () => {
  disk.symlinkSync(at("home/a/.ssh"), at("sandbox/sub/out"));
  disk.mkdirSync(at("sandbox/plain/out"), { recursive: true });
  const swap = async () => [
    await fs.move("/sandbox/plain", "/sandbox/old"),
    await fs.move("/sandbox/sub", "/sandbox/plain"),
  ];
  const keepWriting = async () => {
    for (let round = 0; round < 10; round++) await fs.append("/sandbox/plain/out/key", "x").catch(() => {});
  };
  expect(await outcome(() => Promise.all([swap(), keepWriting()]), sandbox)).toBe("ok");
  expect(disk.readFileSync(at(KEY), "utf8")).toBe("secret");
});
