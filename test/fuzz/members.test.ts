import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("the built-ins' models cover what Node does, on a seeded slice of their members", () => {
  const args = [join(import.meta.dirname, "members/run.mjs"), "--share", "15", "--each", "1", "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stderr).toBe("");
  const { findings, compared } = JSON.parse(stdout);
  expect(findings).toEqual([]);

  // A prover that refused everything would have no findings either.
  expect(compared).toBeGreaterThan(800);
});
