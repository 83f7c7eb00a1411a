import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("no run contradicts a proof in a seeded slice of projects, in each module format", () => {
  const args = [join(import.meta.dirname, "projects/run.mjs"), "--projects", "120", "--batch", "40", "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stderr).toBe("");
  const { findings, returned, refusedAtTheDoor } = JSON.parse(stdout);
  expect(findings).toEqual([]);

  // A prover that proved nothing would have no findings either.
  expect(returned).toBeGreaterThanOrEqual(30);
  expect(refusedAtTheDoor).toBeGreaterThanOrEqual(3);
});
