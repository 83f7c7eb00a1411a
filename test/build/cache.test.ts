import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { proofCache } from "../../transformer/engine/cache.js";
import { openStore } from "../../transformer/engine/store.js";
import { CLEAN, codes, JOB, Project, TSPC } from "./project.js";
import { NEEDS_SOLVER, solverThat } from "./solver.js";

let project;
beforeEach(() => {
  project = Project.bank({ "src/job.ts": JOB + NEEDS_SOLVER });
  project.env.SURETY_CACHE_DIR = project.path("cache");
});

/** Whether the project builds when Z3 cannot be used. */
const isCached = async (where = project) => (await where.node(...solverThat(where, "crashes"))).status === 0;

test("a cached build needs no solver and emits the same bytes, from another checkout too", async () => {
  expect(await isCached()).toBe(false);
  expect(await project.tspc()).toMatchObject(CLEAN);
  const other = Project.bank({ "src/job.ts": JOB + NEEDS_SOLVER });
  other.env.SURETY_CACHE_DIR = project.path("cache");
  expect(await isCached(other)).toBe(true);
  expect(other.snapshot("out")).toEqual(project.snapshot("out"));
  other.env.SURETY_CACHE = "off";
  expect(await isCached(other)).toBe(false);
});

test("it is on by default, and the CLI shares it", async () => {
  delete project.env.SURETY_CACHE_DIR;
  expect((await project.surety("check")).status).toBe(0);
  const kinds = fs.readdirSync(project.path("node_modules/.cache/ts-surety")).map((name) => name.split(".")[1]);
  expect(kinds.sort()).toEqual(["globals", "proof", "proof"]);
  expect(await isCached()).toBe(true);
});

test("a change to anything that the proof read is a miss, and undoing it is a hit, also under a comment", async () => {
  expect(await project.tspc()).toMatchObject(CLEAN);
  project.edit("src/trusted/bank.ts", "atMost(limit)", "atMost(limit - 200)");
  expect(codes(await project.tspc())).toEqual(["error 990001", "error 990001"]);
  project.edit("src/trusted/bank.ts", "atMost(limit - 200)", "atMost(limit)");
  // This one moves nothing.
  project.edit("src/fee.ts", "400", "900");
  expect(codes(await project.tspc())).toEqual(["error 990001"]);
  project.edit("src/fee.ts", "900", "400");
  for (const file of ["src/job.ts", "src/trusted/bank.ts"]) project.write({ [file]: `// New.\n${project.read(file)}` });
  expect(await isCached()).toBe(true);
});

test("a proof follows code that has moved, unless other places now coincide, or it names one", () => {
  const at = (line, column = 1) => ({ file: "a.ts", start: 100 * line + column, length: 3, line, column });
  const reused = (words, first, second) => {
    const cacheFor = (span) =>
      proofCache(openStore(project.path("cache"), new Uint8Array()), { global: () => ({ span }) });
    const name = JSON.stringify(words);
    const proof = { verdict: "proved", globals: ["g"], sites: [at(2), at(1)], contracts: [], ...words };
    cacheFor(at(2)).set({ name, span: at(1) }, proof);
    return cacheFor(second).get({ name, span: first })?.sites;
  };
  expect(reused({}, at(7), at(4, 9))).toEqual([at(4, 9), at(7)]);
  expect(reused({}, at(7), at(7, 9))).toBeUndefined();
  for (const words of [{ verdict: "refuted" }, { assumptions: ["as at a.ts:2"] }, { contracts: [{ args: [at(2)] }] }]) {
    expect(reused(words, at(1), at(2))).toEqual([at(2), at(1)]);
    expect(reused(words, at(7), at(8))).toBeUndefined();
  }
});

test("a write in a file that the entry never imports is a miss", async () => {
  project.write({ "src/fee.ts": "export const fees = [400];\nexport const fee = (): number => fees[0]!;\n" });
  expect(await project.tspc()).toMatchObject(CLEAN);
  const failed = await project
    .write({ "src/raise.ts": 'import { fees } from "./fee.js";\nfees.unshift(900);\n' })
    .tspc();
  expect(failed.output).toMatch(/error TS99000[123]: payFee /);
});

test("a truncated or altered file is a miss", async () => {
  project.edit("src/fee.ts", "400", "900");
  expect(codes(await project.tspc())).toEqual(["error 990001"]);
  for (const [file, text] of Object.entries(project.snapshot("cache"))) {
    project.write({
      [`cache/${file}`]: text.includes("refuted") ? text.replaceAll("refuted", "proved") : text.slice(0, 200),
    });
  }
  expect(codes(await project.tspc())).toEqual(["error 990001"]);
});

test("a signing build believes only what was cached under its own key", async () => {
  const newKey = () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  expect(await project.tspc()).toMatchObject(CLEAN);
  project.env.SURETY_SIGNING_KEY = newKey();
  expect(await isCached()).toBe(false);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(await isCached()).toBe(true);
  expect(JSON.stringify(project.snapshot("cache"))).not.toContain(project.env.SURETY_SIGNING_KEY.split("\n")[1]);
  project.env.SURETY_SIGNING_KEY = newKey();
  expect(await isCached()).toBe(false);
});

test("parallel builds share it, and one that cannot be written costs nothing", async () => {
  const builds = await Promise.all([1, 2, 3].map(() => project.tspc("--noEmit")));
  expect(builds).toMatchObject([CLEAN, CLEAN, CLEAN]);
  expect(await isCached()).toBe(true);
  project.env.SURETY_CACHE_DIR = project.path("package.json/cache");
  expect(await project.tspc()).toMatchObject(CLEAN);
});

test("a build killed halfway through a write leaves nothing that the next one believes", async () => {
  project.write({
    "die.cjs": `const fs = require("node:fs"), write = fs.writeFileSync;
      fs.writeFileSync = (file, text, ...rest) => {
        if (!String(file).includes(".proof")) return write(file, text, ...rest);
        write(file, text.slice(0, text.length / 2));
        process.kill(process.pid, "SIGKILL");
      };`,
  });
  expect((await project.node("--require", "./die.cjs", TSPC)).status).toBe(null);
  expect(Object.keys(project.snapshot("cache"))).toEqual([expect.stringMatching(/\.tmp$/)]);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(await isCached()).toBe(true);
});

test("past its size it drops the least recently used, a killed build's draft, and nothing else", () => {
  const draft = `cache/${"0".repeat(64)}.proof.1234.tmp`;
  project.write({ "cache/notes.txt": "x".repeat(5000), [draft]: "half" });
  const store = openStore(project.path("cache"), new Uint8Array(), 2500);
  const cache = proofCache(store, {});
  const proof = { globals: [], padding: "x".repeat(1000) };
  for (const name of ["a", "b"]) cache.set({ name }, proof);
  for (const file of Object.keys(project.snapshot("cache"))) fs.utimesSync(project.path(`cache/${file}`), 9, 9);
  fs.utimesSync(project.path(draft), 1, 1);
  cache.get({ name: "a" });
  cache.set({ name: "c" }, proof);
  store.trim();
  expect(["a", "b", "c"].filter((name) => cache.get({ name }))).toEqual(["a", "c"]);
  expect([project.has("cache/notes.txt"), project.has(draft)]).toEqual([true, false]);
});
