import { expect, onTestFinished, test, vi } from "vitest";
import { fee, Project } from "../build/project.js";

const REGISTER = ["--import", "ts-surety/register"];

test("a script outside the project runs, with its threads, and a stack trace has the source's own lines", async () => {
  const project = Project.bank(
    {
      "scripts/pay.ts": `// @ts-nocheck
import { once } from "node:events";
import { Worker } from "node:worker_threads";
enum Kind {
  Late,
}

await once(new Worker(new URL("../src/main.ts", import.meta.url)), "exit");
await import("../src/" + "job.js").then(({ payFee }) => payFee());
await import("./other" + ".ts").catch(({ message }) => console.log(message));
throw new Error(Kind[0]);
`,
      "scripts/other.ts": "",
    },
    "pay é",
  );
  const { status, stdout, output } = await project.node(...REGISTER, "scripts/pay.ts");
  expect(stdout).toMatch(/^paid 400\npaid 400\n.*other\.ts is no part of the project that was proved\./);
  expect(output).toMatch(/Error: Late\n +at .*pay é.scripts.pay\.ts:11:7/);
  expect([status, project.has("out")]).toEqual([1, false]);
});

test("under --watch, a refuted entry stops the program, and any file of the project starts it again", async () => {
  const project = Project.bank({ "src/fee.ts": fee(501) });
  const watcher = project.start(process.execPath, ["--watch", ...REGISTER, "src/main.ts"]);
  onTestFinished(() => watcher.kill());
  let output = "";
  for (const stream of [watcher.stdout, watcher.stderr]) stream.on("data", (text) => (output += text));
  const shows = (pattern) => vi.waitFor(() => expect(output).toMatch(pattern), { timeout: 120_000 });
  await shows(/TS990001: payFee[^]*Failed running/);
  expect(output).not.toContain("paid");
  project.write({ "src/fee.ts": fee(300) });
  await shows(/paid 300/);
});
