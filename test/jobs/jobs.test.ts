// Everyday jobs, written without regard to what the prover supports. `npm run jobs` also checks the other sets' twins.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished, test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";
import { SETS, writeCorpus } from "./sets.mjs";

function corpusOf(set) {
  const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  onTestFinished(() => fs.rmSync(corpus, { recursive: true }));
  return { corpus, ...writeCorpus(set, corpus) };
}

test.each(SETS)("the jobs of the %s set prove as they were written", (set) => {
  const { corpus, proved } = corpusOf(set);
  expectCorpusToPass(corpus, ...proved);
});

test("each twin of the newest set gets its verdict", () => {
  const { corpus, twins } = corpusOf(SETS.at(-1));
  expectCorpusToPass(corpus, ...twins);
});
