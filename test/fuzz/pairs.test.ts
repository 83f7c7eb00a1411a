import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("a proved program sends the same mail whatever the secret, on a seeded slice", () => {
  const args = [join(import.meta.dirname, "pairs/run.mjs"), "--programs", "60", "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stderr).toBe("");
  const { findings, verdicts, leaking } = JSON.parse(stdout);
  expect(findings).toEqual([]);

  // A pass that refused everything would have no findings either, and nor would programs that never leak.
  expect(verdicts.proved).toBeGreaterThanOrEqual(15);
  expect(leaking).toBeGreaterThanOrEqual(10);
});
