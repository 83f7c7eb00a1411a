// The authority pass holds on its own: with an evaluator that takes every branch for dead, nothing unseen is proved.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Project, ROOT } from "../build/project.js";
import { expectCorpusToPass } from "../corpus.js";

const EVALUATE = /^function evaluate\d*\(m, expr, frame, awaited = false\) \{$/m;
const SKIP_BRANCHES = 'if (["if", "logical", "loop", "each"].includes(expr.kind)) return UNDEFINED;';

const CONTROL = `import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
// expect proved
export const sabotageWorks = guaranteed([email.none()], (go: boolean) => go && email.sendEmail("ann", ""));
`;

function sabotagedCopy() {
  const copy = new Project("ts-surety");
  for (const name of ["package.json", "dist", "test/conformance", "test/authority"])
    fs.cpSync(path.join(ROOT, name), copy.path(name), { recursive: true });
  fs.symlinkSync(path.join(ROOT, "node_modules"), copy.path("node_modules"));
  for (const file of fs.readdirSync(copy.path("dist")).filter((name) => name.endsWith(".cjs")))
    copy.write({ [`dist/${file}`]: copy.read(`dist/${file}`).replace(EVALUATE, `$& ${SKIP_BRANCHES}`) });
  return copy.write({ "test/authority/cases/control.ts": CONTROL });
}

test("each case gets its verdict", () => expectCorpusToPass("test/authority"));

test("so it does with the evaluator sabotaged", () => {
  const args = ["test/conformance/run.mjs", "--corpus", "test/authority", "unseen", "control"];
  const run = spawnSync(process.execPath, args, { cwd: sabotagedCopy().dir, encoding: "utf8" });
  // With its branch dead, the read is no call that a claim could see, so the pass refuses it.
  const misses = "miss    unseen.ts oneVariable: expected rejected, got unsupported\n";
  expect(run.stdout + run.stderr).toMatch(new RegExp(`^${misses}\\d+ of \\d+ as expected, 0 wrongly proved\n$`));
});

test("the pass is small, and rests on neither the evaluator nor the solver", () => {
  const folder = path.join(ROOT, "transformer/authority");
  const text = fs
    .readdirSync(folder)
    .map((name) => fs.readFileSync(path.join(folder, name), "utf8"))
    .join("");
  expect(text).not.toMatch(/from "\.\.\/(evaluate|smt|kernel|search)\//);
  expect(text.split("\n").length).toBeLessThan(800);
});
