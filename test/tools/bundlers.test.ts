import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { fee, JOB, Project, ROOT } from "../build/project.js";
import { blocks } from "../examples/pages.js";

const REFUTED = "src/job.ts(6,3): error TS990001: payFee can break bank.maxSpend(500)";

function withTools(files) {
  const project = Project.bank(files);
  for (const name of ["esbuild", "rollup", "vite", "vitest", "webpack"])
    link(`${ROOT}/node_modules/${name}`, project.path(`node_modules/${name}`));
  return project;
}

test.each(["esbuild", "rollup", "vite", "webpack"])(
  "%s fails on a violation, proves again when a callee changes, and attests a minified bundle",
  async (name) => {
    const project = withTools({
      "src/fee.ts": fee(501),
      "src/job.ts": `\uFEFF${JOB.replaceAll("\n", "\r\n")}`,
      "src/unused.ts": JOB.replace("payFee", "notDeployed").replace("fee()", "1"),
      "watch.mjs": fs.readFileSync(`${import.meta.dirname}/fixtures/watch.mjs`),
    });
    const watcher = project.start(process.execPath, ["watch.mjs", name]);
    onTestFinished(() => watcher.kill());
    let output = "";
    for (const stream of [watcher.stdout, watcher.stderr]) stream.on("data", (text) => (output += text));
    const built = async (text) => {
      await vi.waitFor(() => expect(output).toContain(text), { timeout: 60_000 });
      // A watcher may start to listen only after it has reported, or build once more.
      await new Promise((resolve) => setTimeout(resolve, 300));
      output = "";
    };
    const main = name === "webpack" ? "bundle/main.cjs" : "bundle/main.js";
    const attestation = () => vi.waitFor(() => project.read("bundle/surety.intoto.json"), { timeout: 60_000 });
    const digestAfter = async (amount) => {
      project.write({ "src/fee.ts": fee(amount) });
      await built('built ""');
      const { predicate } = JSON.parse(atob(JSON.parse(await attestation()).payload));
      expect(project.read(main)).toContain(predicate.receipts[0].digests.code);
      expect(await project.node(main)).toMatchObject({ status: 0, output: `paid ${amount}\n` });
      return predicate.receipts[0].digests.code;
    };

    await built(REFUTED);
    expect(project.has(main)).toBe(false);
    expect(await digestAfter(400)).not.toBe(await digestAfter(300));
    await attestation();
    expect((await project.surety("verify", "bundle")).output).toContain("Verified bundle: 1 entry proved.");
    // The whole program is proved, so a file outside the bundle is watched too.
    project.edit("src/unused.ts", "pay(1)", "pay(502)");
    await built("TS990001: notDeployed can break");
    expect(project.has("bundle/surety.intoto.json")).toBe(false);
  },
);

test("a bundle fails if another plugin changes code before it is given its receipt", async () => {
  const script = `const raise = { name: "raise", transform: (code) => code.replace("400", "900") };
    require("rollup").rollup({ input: "src/fee.ts", plugins: [raise, require("ts-surety/rollup")()] })
      .catch((error) => console.log(error.message));`;
  expect((await withTools().node("-e", script)).output).toMatch(/^src\/fee\.ts is not the text that was proved\./);
});

test("a bundle fails if an earlier esbuild plugin loads a file that a proof read", async () => {
  const project = withTools();
  const script = `const contents = require("node:fs").readFileSync("src/fee.ts", "utf8").replace("400", "900");
    const first = { name: "first", setup: (build) => build.onLoad({ filter: /fee\\.ts$/ }, () => ({ contents, loader: "ts" })) };
    const options = { entryPoints: ["src/main.ts"], outdir: "bundle", bundle: true, platform: "node" };
    require("esbuild").build({ ...options, plugins: [first, require("ts-surety/esbuild")()] });`;
  const output = expect.stringContaining("A proof read src/fee.ts, but another plugin has loaded it.");
  expect(await project.node("-e", script)).toMatchObject({ status: 1, output });
  expect(project.has("bundle/surety.intoto.json")).toBe(false);
});

test("a Vitest suite calls an entry with a stubbed effect", async () => {
  const project = withTools({
    "vitest.config.js": blocks("docs/toolchains.md", "js")[0],
    "job.test.ts": `import { expect, test } from "vitest";
      import { payFee } from "./src/job.js";
      import * as bank from "./src/trusted/bank.js";
      ${blocks("docs/toolchains.md", "ts")[0]}
      test("refuses a bare effect", () => {
        stub(bank.pay, () => {});
        expect(() => bank.pay(1)).toThrow(expect.objectContaining({ code: "no-receipt" }));
      });`,
  });
  project.env.NO_COLOR = "1";
  const run = await project.node("node_modules/vitest/vitest.mjs", "run");
  expect(run).toMatchObject({ status: 0, output: expect.stringMatching(/Tests +2 passed/) });
});

test("Vite's server follows a callee from good to bad and back", async () => {
  const script = `import fs from "node:fs";
    import { once } from "node:events";
    import { setTimeout } from "node:timers/promises";
    import surety from "ts-surety/vite";
    import { createServer } from "vite";
    const server = await createServer({ plugins: [surety()], logLevel: "silent", server: { middlewareMode: true, ws: false } });
    for (const amount of [400, 501, 300]) {
      await setTimeout(300);
      fs.writeFileSync("src/fee.ts", "export const fee = () => " + amount);
      await once(server.watcher, "change");
      await setTimeout(100);
      const result = server.environments.ssr.transformRequest("/src/job.ts");
      console.log(await result.then(({ code }) => /[0-9a-f]{64}/.exec(code)[0], ({ message }) => /TS\\d+/.exec(message)[0]));
    }
    await server.close();`;
  const lines = (await withTools().node("--input-type=module", "-e", script)).output.trim().split("\n");
  const digest = expect.stringMatching(/^[0-9a-f]{64}$/);
  expect(lines).toEqual([digest, "TS990001", digest]);
  expect(lines[0]).not.toBe(lines[2]);
});
