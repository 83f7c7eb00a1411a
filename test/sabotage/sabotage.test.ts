// Search is not trusted, and refutation is not what keeps a twin from being proved.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

function expectNoWrongProof(targets, ...flags) {
  const args = ["test/sabotage/run.mjs", ...targets, "--programs", "30", ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const lines = (stdout + stderr).trimEnd().split("\n");
  // Some programs prove whatever search does, so the copy is known to be able to.
  const names = [...targets, String.raw`fuzzed programs \([1-9]\d* proved\)`];
  expect(lines).toEqual(
    names.map((name) => expect.stringMatching(new RegExp(`^${name}: 0 of [1-9]\\d* wrongly proved$`))),
  );
}

test("nothing is wrongly proved when search lies, and proposes wrong and random lemmas", () => {
  expectNoWrongProof(["test/invariants", "test/state", "payments"]);
});

test("nor when it does its best, with refutation off", () => {
  expectNoWrongProof(["test/conformance"], "--honest");
});
