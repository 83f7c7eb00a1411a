import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("every case of JavaScript's semantics gets the verdict written above it", () => {
  const args = ["test/conformance/run.mjs", "--corpus", "test/language"];
  const run = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(run.stdout + run.stderr).toMatch(/^(\d+) of \1 as expected, 0 wrongly proved\n$/);
  expect(run.status).toBe(0);
});
