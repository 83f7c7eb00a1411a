// Each subject has a test file of its own, so that the subjects are spread over the workers.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished, test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";
import { writeCorpus } from "./subjects.mjs";

export function testJobs(subject: string): void {
  test(`the ${subject} jobs and their twins get their verdicts`, () => {
    const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
    onTestFinished(() => fs.rmSync(corpus, { recursive: true }));
    writeCorpus(subject, corpus);
    expectCorpusToPass(corpus);
  });
}
