import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("the prover agrees with Node on a seeded slice of programs and built-ins", () => {
  const args = [
    join(import.meta.dirname, "run.mjs"),
    "--programs",
    "30",
    "--relative",
    "16",
    "--builtins",
    "30",
    "--seed",
    "1",
    "--json",
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stderr).toBe("");
  const { findings, programs, relative, builtins, counterexamples } = JSON.parse(stdout);
  expect(findings).toEqual([]);

  // A prover that decided nothing would have no findings either.
  expect(programs.proved).toBeGreaterThanOrEqual(7);
  expect(relative.proved).toBeGreaterThanOrEqual(3);
  expect(builtins.refuted).toBeGreaterThanOrEqual(7);
  expect(counterexamples["reproduced in Node"]).toBeGreaterThanOrEqual(15);
});
