// Holds a folder of cases to the verdicts written in them, through one `surety check`.
import { spawnSync } from "node:child_process";
import { expect } from "vitest";

export function expectCorpusToPass(corpus, ...files) {
  const args = ["test/conformance/run.mjs", "--corpus", corpus, ...files];
  const run = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(run.stdout + run.stderr).toMatch(/^(\d+) of \1 as expected, 0 wrongly proved\n$/);
  expect(run.status).toBe(0);
}
