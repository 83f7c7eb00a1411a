import { expect, test } from "vitest";
import { CLEAN, codes, JOB, Project, receiptsIn } from "./project.js";
import { NEEDS_SOLVER, solverThat } from "./solver.js";

test.each([
  ["crashes", /Z3 crashed: on purpose/],
  ["hangs", /Z3 gave no answer|solver/i],
])("a solver that %s fails that entry alone, and the failure is not cached", async (fault, message) => {
  const project = Project.bank({ "src/job.ts": JOB + NEEDS_SOLVER });
  const failed = await project.node(...solverThat(project, fault));
  expect(failed.output).toMatch(message);
  expect(codes(failed)).toEqual([expect.stringMatching(/^error 99000[26]$/)]);
  expect(failed.status).toBe(2);
  expect(receiptsIn(project.read("out/job.js")).map(({ entry }) => entry.name)).toEqual(["payFee"]);
  expect(await project.tspc()).toMatchObject(CLEAN);
});
