// Everyday jobs, written without regard to what the prover supports.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished, test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";
import { SETS, writeCorpus } from "./sets.mjs";

test.each(SETS)("the %s set's jobs prove as they were written, and their twins get their verdicts", (set) => {
  const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  onTestFinished(() => fs.rmSync(corpus, { recursive: true }));
  writeCorpus(set, corpus);
  expectCorpusToPass(corpus);
});
