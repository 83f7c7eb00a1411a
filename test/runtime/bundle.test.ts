// The runtime as it ships: minified, loaded twice, and left running.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "surety-bundle-"));
afterAll(() => fs.rmSync(dir, { recursive: true }));
for (const [format, file] of [
  ["esm", "a.mjs"],
  ["cjs", "b.cjs"],
]) {
  buildSync({
    entryPoints: ["runtime/index.ts"],
    bundle: true,
    minify: true,
    platform: "node",
    format,
    outfile: path.join(dir, file),
  });
}

const PRELUDE = `
  import * as a from "./a.mjs";
  import b from "./b.cjs";
  const params = { kind: "tuple", elements: [{ kind: "number" }], required: 1 };
  const receipt = JSON.stringify({
    version: 1, entry: { name: "job" }, contracts: [{ name: "c", args: [] }], effects: [{ name: "e", params }], preflight: [],
  });
  const e = a.effect("e", (n) => n);`;
const node = (script) =>
  execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    cwd: dir,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

test("it is at most 74 kB minified", () => {
  expect(fs.statSync(path.join(dir, "a.mjs")).size).toBeLessThanOrEqual(74_000);
});

test("two copies share their runs, names and errors", () => {
  const output = node(`${PRELUDE}
    const c = b.contract("c", () => a.allOf(b.calls(e).count().atMost(1)));
    try { b.guaranteed([c()], () => [console.log(e(7)), e(8)], receipt)(); }
    catch (error) { console.log(error.code, error instanceof a.SuretyError, error instanceof b.SuretyError); }
    try { b.effect("e", () => {}); } catch (error) { console.log(error.message.slice(0, 32)); }`);
  expect(output.split("\n")).toEqual(["7", "guarantee true true", 'The effect "e" is declared twice']);
});

test("a copy that cannot share refuses to load", () => {
  const script = 'globalThis[Symbol.for("ts-surety.registry")] = { protocol: 0 }; await import("./a.mjs");';
  expect(() => node(script)).toThrow("Two incompatible versions of ts-surety");
});

test("a million calls under every, count and sum take no memory", () => {
  const grown = node(`${PRELUDE}
    const all = a.calls(e), sum = all.sum((n) => n);
    const c = a.contract("c", () => a.allOf(all.every((n) => n > 0), all.count().atMost(1e7), sum.atMost(1e7), sum.atLeast(1)));
    const heapAfter = (count) => { while (count--) e(1); gc(); return process.memoryUsage().heapUsed; };
    a.guaranteed([c()], () => { const before = heapAfter(1e4); console.log(heapAfter(1e6) - before); }, receipt)();`);
  expect(Number(grown)).toBeLessThan(1e6);
});
