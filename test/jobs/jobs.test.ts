// Everyday jobs, written without regard to what the prover supports. All the sets take too long: see `npm run jobs`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished, test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";
import { writeCorpus } from "./sets.mjs";

test("a sample of jobs prove as they were written, and a sample of twins get their verdicts", () => {
  const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  onTestFinished(() => fs.rmSync(corpus, { recursive: true }));
  const { proved, twins } = writeCorpus("first", corpus);
  expectCorpusToPass(corpus, ...proved.slice(0, 15), ...twins.slice(0, 5));
});
