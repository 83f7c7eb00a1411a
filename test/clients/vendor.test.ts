// A small client whose types and behaviour the test controls, so that it can lie and misbehave.
import fs from "node:fs";
import { expect, test } from "vitest";
import { expectToRun, fixture, testVerdicts } from "./support.js";

const project = fixture("vendor");
fs.cpSync(project.path("packages"), project.path("node_modules"), { recursive: true });
project.remove("packages");

testVerdicts(project);

test("the runtime holds the client to what was proved", () => expectToRun(project));

test("a gate's policy can refuse a client that is open outside runs, and methods by their paths", async () => {
  const verify = (policy) =>
    project
      .write({ "policy.json": JSON.stringify({ version: 1, ...policy }) })
      .surety("verify", "out", "--policy", "policy.json");
  expect((await verify({})).status).toBe(0);
  const open = await verify({ refuseOutsideRuns: true });
  expect(open.output).toContain("viaOpenClient (src/safe.ts) calls open, which code outside any run may call too");
  expect(open.status).toBe(1);
  expect((await verify({ forbidEffects: ["shop.*.remove"] })).output).toContain("can reach shop.*.remove");
});
