import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("every conformance case gets the verdict written above it", () => {
  const run = spawnSync(process.execPath, ["test/conformance/run.mjs"], { encoding: "utf8" });
  expect(run.stdout + run.stderr).toMatch(/^(\d+) of \1 as expected, 0 wrongly proved\n$/);
  expect(run.status).toBe(0);
});
