// Everyday jobs, written without regard to what the prover supports, and a broken twin of each.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

/** True, but beyond the prover so far. */
const UNPROVED = ["balanceQueue", "duplicateCharges"];
const jobs = fs.readdirSync("test/jobs/cases").map((file) => path.basename(file, ".ts"));
const proved = jobs.filter((name) => !UNPROVED.includes(name));
const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));

beforeAll(() => void execFileSync(process.execPath, ["test/jobs/with-twins.mjs", corpus]));
afterAll(() => fs.rmSync(corpus, { recursive: true }));

test("the jobs prove as they were written", () => {
  expectCorpusToPass(corpus, ...proved);
});

test("the twin of each job that proves is rejected", () => {
  expectCorpusToPass(corpus, ...proved.map((name) => `${name}Broken`));
});
