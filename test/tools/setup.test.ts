import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, fee, PLUGIN, Project, receiptsIn, ROOT, tsconfig } from "../build/project.js";
import { outputs, workspace } from "../examples/workspace.js";

/** A project with ts-surety, and packages that are no more than their versions. */
function withVersions(versions) {
  const project = new Project();
  link(ROOT, project.path("node_modules/ts-surety"));
  for (const [name, version] of Object.entries(versions))
    project.write({ [`node_modules/${name}/package.json`]: JSON.stringify({ name, version }) });
  return project;
}

describe("init", () => {
  test("keeps comments, a BOM, CRLF and inherited plugins, and changes nothing the second time", async () => {
    const project = withVersions({ typescript: "7.0.0" }).write({
      "base.json":
        '{ "compilerOptions": { "module": "nodenext", "skipLibCheck": true, "plugins": [{ "name": "other" }] } }',
      "tsconfig.json":
        '\uFEFF{\r\n\t// Ours.\r\n\t"extends": "./base.json",\r\n\t"compilerOptions": {\r\n\t\t"rootDir": "lib",\r\n\t\t"outDir": "out", // Here.\r\n\t},\r\n\t"include": ["lib"]\r\n}\r\n',
      "lib/old.ts": "export {};\n",
    });
    expect((await project.surety("init")).output).toContain("Build with: npx surety build\n");
    const config = project.read("tsconfig.json");
    expect(config).toMatch(
      /^\uFEFF\{\r\n\t\/\/ Ours\.[^]*"other"[^]*"\.\/lib\/trusted"[^]*"strict": true[^]*\/\/ Here\./,
    );
    expect(config).not.toMatch(/[^\r]\n/);
    const sources = project.snapshot("lib");
    expect((await project.surety("init")).output).toContain("Nothing was changed.");
    expect([project.read("tsconfig.json"), project.snapshot("lib")]).toEqual([config, sources]);

    expect(await project.surety("build")).toMatchObject(CLEAN);
    expect(await project.node("out/first-entry.js")).toMatchObject({ status: 0, output: "Hello, world\n" });
    const loosened = await project.edit("lib/first-entry.ts", "slice(0, 3)", "slice(0, 4)").surety("build");
    expect([loosened.status, codes(loosened)]).toEqual([2, ["error 990001"]]);
  });

  test.each([
    ["little", (text) => Buffer.from(text, "utf16le")],
    ["big", (text) => Buffer.from(text, "utf16le").swap16()],
  ])("keeps a tsconfig in %s-endian UTF-16", async (order, encode) => {
    const project = Project.bank({ "tsconfig.json": encode('\uFEFF{\r\n  // Größe\r\n  "include": ["src"]\r\n}') });
    expect((await project.surety("init")).status).toBe(0);
    const bytes = fs.readFileSync(project.path("tsconfig.json"));
    expect((order === "big" ? bytes.swap16() : bytes).toString("utf16le")).toMatch(
      /^\uFEFF\{\r\n(?=[^]*"ts-surety\/transformer")(?=[^]*\/\/ Größe\r\n)[^\uFEFF]*$/,
    );
  });

  test("leaves alone a tsconfig that it could not write back", async () => {
    const bytes = Buffer.from('{ /* Größe */ "include": ["src"] }', "latin1");
    const project = Project.bank({ "tsconfig.json": bytes });
    const output = expect.stringContaining("tsconfig.json is neither UTF-8 nor UTF-16");
    expect(await project.surety("init")).toMatchObject({ status: 2, output });
    expect([fs.readFileSync(project.path("tsconfig.json")), project.has("src/first-entry.ts")]).toEqual([bytes, false]);
  });

  test("adds to a list of files, and replaces none", async () => {
    const config = '{ "files": ["a.ts"] }';
    const project = Project.bank({ "tsconfig.json": config, "a.ts": "", "src/first-entry.ts": "// Mine." });
    const output = "surety: src/first-entry.ts is in the way. Move it, and run this again.\n";
    expect(await project.surety("init")).toMatchObject({ status: 2, output });
    expect([project.read("tsconfig.json"), project.read("src/first-entry.ts")]).toEqual([config, "// Mine."]);
    project.remove("src/first-entry.ts");
    expect((await project.surety("init")).output).toContain("Build with: npx tspc\n");
    expect(JSON.parse(project.read("tsconfig.json")).files).toEqual([
      "a.ts",
      "src/trusted/notices.ts",
      "src/first-entry.ts",
    ]);
  });
});

describe("doctor", () => {
  test("finds nothing in a sound project", async () => {
    const project = Project.bank({ "package.json": '{ "scripts": { "build": "tsc --noEmit && tspc" } }' });
    expect(await project.surety("doctor")).toMatchObject({ status: 0, output: "Nothing is wrong with the set-up.\n" });
  });

  test("names stock tsc, a ts-patch that does not fit, and a second runtime", async () => {
    const project = withVersions({ typescript: "7.0.0", "ts-patch": "4.0.1" }).write({
      "package.json": '{ "scripts": { "build": "rm -rf out && tsc -p ." }, "dependencies": { "layer": "1" } }',
      "tsconfig.json": tsconfig(),
      "src/a.ts": "",
      "out/a.js": "",
      "node_modules/layer/package.json": '{ "dependencies": { "ts-surety": "0" } }',
      "node_modules/layer/node_modules/ts-surety/package.json": "{}",
    });
    const { status, output } = await project.surety("doctor");
    expect(output.split("\n")).toEqual([
      "✗ out has output but no attestation, so stock tsc made it, or the last build failed. Rebuild with tspc or surety build.",
      "✗ ts-patch 4.0.1 does not work with TypeScript 7.0.0. Remove ts-patch, and build with surety build.",
      '✗ The script "build" of package.json runs stock tsc, which ignores the plugin. Use tspc or surety build, or add --noEmit.',
      expect.stringMatching(
        /^✗ There are 2 copies of the runtime: .*, node_modules\/layer\/node_modules\/ts-surety\. /,
      ),
      "4 problems.",
      "",
    ]);
    expect(status).toBe(1);
  });
});

describe("build", () => {
  test.each([
    [[], "tsconfig.json does not use ts-surety."],
    [
      [PLUGIN, { transform: "typia/lib/transform" }],
      'surety build runs no other transformer, and "plugins" lists typia',
    ],
  ])("refuses the plugins %j", async (plugins, message) => {
    const project = Project.bank({ "tsconfig.json": tsconfig({ plugins }) });
    expect(await project.surety("build")).toMatchObject({ status: 2, output: expect.stringContaining(message) });
    expect(project.has("out")).toBe(false);
    if (plugins.length === 0) expect((await project.surety("doctor")).output).toContain(`✗ ${message}`);
  });

  test("-b gives the bytes of tspc -b, across packages, which can then be bundled or left external", async () => {
    const [ours, theirs] = [workspace(), workspace()];
    expect(await Promise.all([ours.surety("build", "-b"), theirs.tspc("-b")])).toMatchObject([CLEAN, CLEAN]);
    expect(outputs(ours)).toEqual(outputs(theirs));

    const script = `for (const packages of ["bundle", "external"])
      await require("${ROOT}/node_modules/esbuild").build({ entryPoints: ["src/main.ts"], absWorkingDir: process.argv[1],
        outdir: packages, packages, bundle: true, platform: "node", format: "esm", plugins: [require("ts-surety/esbuild")()] });`;
    expect(await ours.node("-e", `(async () => { ${script} })()`, ours.path("packages/app"))).toMatchObject(CLEAN);
    const verdicts = () =>
      Promise.all(
        ["bundle", "external"].map(async (out) => (await ours.surety("verify", `packages/app/${out}`)).status),
      );
    expect(await verdicts()).toEqual([0, 0]);
    ours.write({ "packages/fees/dist/late.js": "" });
    expect(await verdicts()).toEqual([0, 1]);
  });

  test("--incremental takes a receipt away when a helper's body changes, and --watch gives it back", async () => {
    const project = Project.bank({ "tsconfig.json": tsconfig({ incremental: true }) });
    const receipts = () => receiptsIn(project.read("out/job.js")).length;
    expect(await project.surety("build", "-p", ".")).toMatchObject(CLEAN);
    expect(codes(await project.write({ "src/fee.ts": fee(501) }).surety("build"))).toEqual(["error 990001"]);
    expect([receipts(), fs.existsSync(project.path("out/surety.intoto.json"))]).toEqual([0, false]);

    const watcher = project.start(process.execPath, [`${ROOT}/dist/cli.cjs`, "build", "--watch"]);
    onTestFinished(() => watcher.kill());
    let output = "";
    watcher.stdout.on("data", (text) => (output += text));
    await vi.waitFor(() => expect(output).toContain("Found 1 error"), { timeout: 120_000 });
    await new Promise((resolve) => setTimeout(resolve, 500));
    project.write({ "src/fee.ts": fee(300) });
    await vi.waitFor(() => expect(output).toContain("Found 0 errors"), { timeout: 120_000 });
    expect(receipts()).toBe(1);
  });
});
