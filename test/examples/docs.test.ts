import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { CATALOGUE } from "../../transformer/report/catalogue.js";
import { CLEAN, PLUGIN, Project, ROOT, tsconfig } from "../build/project.js";
import { blocks, read } from "./pages.js";

test("getting started works as written, and so does the gate's first recipe", async () => {
  const page = read("docs/getting-started.md");
  const files = [...page.matchAll(/^`(\S+)`:\n\n```\w+\n([^]*?)^```$/gm)].map(([, file, text]) => [file, text]);
  const project = new Project().write({ "package.json": "{}", ...Object.fromEntries(files) });
  linkToolchain(project.dir);
  const shell = (script) => {
    const tools = script
      .replaceAll("npx tspc", "node node_modules/ts-patch/bin/tspc.js")
      .replaceAll("npx surety", "node node_modules/ts-surety/dist/cli.cjs");
    return project.exec("sh", "-ec", tools);
  };

  const [, build, check, cases] = blocks("docs/getting-started.md", "sh");
  expect(await shell(build)).toMatchObject({ ...CLEAN, output: "paid 15\n" });
  expect((await shell(check)).output).toContain("1 entry: 1 proved.");
  expect((await shell(cases)).output).toContain("1 of 1 case as expected.");
  expect((await shell(blocks("docs/deployment-gate.md", "sh")[0])).output).toContain("The signature holds.");

  project.edit("src/main.ts", "amount > 0 && amount <= 20", /replace the condition with `(.*?)`/.exec(page)[1]);
  expect((await project.tspc()).output).toMatch(/TS990001[^]*bank\.pay\(NaN\)/);
});

test("the layers of the manual build, and the test of one passes", async () => {
  const [bank, home, check] = blocks("docs/writing-a-layer.md", "ts");
  const project = new Project().write({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": tsconfig({ types: ["node"], lib: ["es2023", "esnext.disposable"] }),
    "src/trusted/bank.ts": bank,
    "src/trusted/client.ts": "export const client = { pay(_to: string, _n: number) {}, payees: () => ['gas'] };",
    "src/trusted/home.ts": `import { contract, effect, state } from "ts-surety";
      const bridge = { unlock(_door: string) {} };\n${home}`,
    "src/export.ts": blocks("docs/layers.md", "ts")[0],
    "src/check.ts": `import { deepEqual } from "node:assert";
      import { runUnproved, smokeTest, stub } from "ts-surety/testing";
      import * as bank from "./trusted/bank.js";
      const expect = (actual: unknown) => ({ toEqual: (expected: unknown) => deepEqual(actual, expected) });\n${check}`,
  });
  linkToolchain(project.dir);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(await project.node("out/check.js")).toMatchObject(CLEAN);
});

test("the host of the manual runs its program", async () => {
  const given = "const askTheUser = async () => true, { signal } = new AbortController();\n";
  const project = Project.example("assistant").write({
    "host.js": given + blocks("docs/running-programs.md", "ts")[0],
  });
  expect(await project.node("host.js")).toMatchObject({ status: 0, output: expect.stringMatching(/^ran /) });
});

test("snippets that stand for an example's file are that file", () => {
  expect(JSON.parse(blocks("docs/deployment-gate.md", "json")[0])).toEqual(
    JSON.parse(read("examples/monorepo/policy.json")),
  );
  expect(JSON.parse(blocks("docs/monorepos.md", "json")[1])).toEqual(JSON.parse(read("examples/monorepo/turbo.json")));
  expect(JSON.parse(blocks("docs/monorepos.md", "json")[0])).toEqual({ ...PLUGIN, trusted: ["@example/bank"] });
  expect(JSON.parse(blocks("docs/running-programs.md", "json")[0])).toEqual(
    JSON.parse(read("examples/assistant/policy.json")),
  );
});

test("the reference has every entry point, every export of the main ones, and every command", async () => {
  const reference = read("docs/reference.md");
  const { exports } = JSON.parse(read("package.json"));
  const entryPoints = Object.keys(exports).flatMap((name) => /^\.\/([a-z]+)(\/\*)?$/.exec(name)?.[1] ?? []);
  const load = createRequire(`${ROOT}/package.json`);
  const names = ["", "/testing", "/ledger", "/host"].flatMap((name) => Object.keys(load(`ts-surety${name}`)));
  const { output } = await new Project().surety("--help");
  const commands = [...output.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name);
  expect(commands).toContain("check");
  const missing = [...entryPoints, ...names, ...commands].filter((name) => !RegExp(`\`@?${name}\\b`).test(reference));
  expect(missing).toEqual([]);
});

test("every diagnostic code is documented", () => {
  const documented = [...read("docs/diagnostics.md").matchAll(/^\| TS(\d+) /gm)].map(([, code]) => Number(code));
  expect(documented.sort()).toEqual(Object.values(CATALOGUE).map(({ code }) => code));
});

test("every link between pages leads to a file and a heading, and the README lists every page", () => {
  const manual = fs.readdirSync(`${ROOT}/docs`).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of ["README.md", "examples/README.md", ...manual]) {
    for (const [link, target, anchor] of read(page).matchAll(/\]\((?!https:)([^#) ]*)(?:#([\w-]+))?\)/g)) {
      const file = target ? path.join(path.dirname(page), target) : page;
      expect(fs.existsSync(path.join(ROOT, file)), `${page}: ${link}`).toBe(true);
      if (anchor) expect(anchorsOf(file), `${page}: ${link}`).toContain(anchor);
    }
  }
  for (const page of manual) expect(read("README.md")).toContain(`](${page})`);
});
