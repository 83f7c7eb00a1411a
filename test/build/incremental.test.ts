import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLEAN, codes, fee, Project, receiptsIn, tsconfig, TSPC } from "./project.js";

const hasReceipt = (project) => receiptsIn(project.read("out/job.js")).length === 1;

test("editing only a helper's body gives the entry its receipt, and takes it away", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ incremental: true, declaration: true }) });
  for (const amount of [501, 502, 400, 503, 200, 300]) {
    const build = await project.write({ "src/fee.ts": fee(amount) }).tspc();
    expect(codes(build)).toEqual(amount > 500 ? ["error 990001"] : []);
    expect(hasReceipt(project)).toBe(amount <= 500);
  }
  expect(await project.node("out/main.js")).toMatchObject({ status: 0, output: "paid 300\n" });

  const modified = () => fs.statSync(project.path("out/job.js")).mtimeMs;
  const before = modified();
  expect(await project.write({ "src/fee.ts": `// A note.\n${fee(300)}` }).tspc()).toMatchObject(CLEAN);
  expect(modified()).toBe(before);
});

test("a receipt is not lost to a run of stock tsc or of --noEmit in between", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ incremental: true }) });
  expect(await project.tsc()).toMatchObject(CLEAN);
  expect(await project.tspc("--noEmit")).toMatchObject(CLEAN);
  expect(hasReceipt(project)).toBe(false);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(hasReceipt(project)).toBe(true);
});

test.each([[["--watch"]], [["-b", "--watch"]]])(
  "%j follows good, bad, good, to the bytes of a cold build",
  async (flags) => {
    const project = Project.bank();
    const watcher = project.start(process.execPath, [TSPC, ...flags, "--preserveWatchOutput"]);
    onTestFinished(() => watcher.kill());
    let output = "";
    watcher.stdout.on("data", (text) => (output += text));
    const settled = async (errors) => {
      await vi.waitFor(() => expect(output).toMatch(new RegExp(`Found ${errors} errors?\\. Watching`)), {
        timeout: 120_000,
      });
      const seen = codes({ output });
      output = "";
      // `-b` sets up its watchers only after it has printed that line.
      await new Promise((resolve) => setTimeout(resolve, 500));
      return seen;
    };

    await settled(0);
    expect(hasReceipt(project)).toBe(true);
    project.write({ "src/fee.ts": fee(501) });
    expect(await settled(1)).toEqual(["error 990001"]);
    expect(hasReceipt(project)).toBe(false);
    project.write({ "src/fee.ts": fee(300) });
    await settled(0);

    const cold = Project.bank({ "src/fee.ts": fee(300) });
    expect(await cold.tspc()).toMatchObject(CLEAN);
    expect(project.snapshot("out")).toEqual(cold.snapshot("out"));
  },
);
