// What `surety init` and the doctor make of the tools around a project.
import { expect, test } from "vitest";
import { gapsAround } from "../../cli/setup/tools.js";
import { loadTypeScript } from "../../transformer/integrations/load-typescript.js";
import { Project, ROOT, tsconfig } from "../build/project.js";

loadTypeScript(ROOT);

const NEXT = { "package.json": '{ "dependencies": { "next": "16" } }' };
const NEST = { "nest-cli.json": "{}", "node_modules/ts-patch/package.json": "{}" };
const gapsIn = (files) => gapsAround(new Project().write({ "package.json": "{}", ...files }).dir);

test.each([
  [
    "vite.config.ts",
    'import { defineConfig } from "vite";\r\nexport default defineConfig(() => ({ plugins: [react()] }));',
    'import surety from "ts-surety/vite";\r\nimport { defineConfig } from "vite";\r\nexport default defineConfig(() => ({ plugins: [surety(), react()] }));',
  ],
  [
    "rspack.config.js",
    '// @ts-check\n"use strict";\n/** @type {Config} */\nconst config = {\n  entry: "a",\n};\nmodule.exports = config;',
    '// @ts-check\n"use strict";\nconst surety = require("ts-surety/rspack");\n/** @type {Config} */\nconst config = {\n  plugins: [surety()],\n  entry: "a",\n};\nmodule.exports = config;',
  ],
  ["rollup.config.mjs", "export default [first, second];", undefined],
  ["webpack.config.js", "module.exports = { ...shared };", undefined],
  ["webpack.config.js", "module.exports = { plugins: [], ...shared };", undefined],
  ["vitest.config.ts", "export default { plugins };", undefined],
  ["jest.config.js", "module.exports = { preset: 'ts-jest' };", undefined],
  [
    "jest.config.js",
    "module.exports = { transform: { '\\\\.ts$': 'ts-jest' } };",
    "module.exports = { transform: { '\\\\.ts$': 'ts-surety/jest' } };",
  ],
])("%s with %j is mended, or left to a person", (name, before, after) => {
  const [{ mend }, another] = gapsIn({ [name]: before });
  expect([mend.edit(before), another]).toEqual([after, undefined]);
});

const scripts = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });

test.each([
  [{ "vite.config.ts": 'export { default } from "./base";', "base.ts": 'import "ts-surety/vite";' }, []],
  [{ "jest.config.json": '{ "transform": {} }', ...scripts({ seed: "tsx prisma/seed.ts" }) }, []],
  [
    {
      ...scripts({ prepare: "ts-patch install" }),
      "webpack.config.js": "",
      "jest.config.json": '{ "preset": "ts-jest" }',
    },
    [],
  ],
  [scripts({ dev: "PORT=1 tsx watch src/main.ts" }), ["Use node --import ts-surety/register"]],
  [scripts({ build: "swc src -d out" }), ["runs SWC"]],
  [scripts({ build: "tspc && npx tsc-alias" }), ["changes the output after it is attested"]],
  [NEXT, ["export withSurety(config)"]],
  [NEST, ['Make "ts-patch install -s" the "prebuild" script']],
  [
    { ...NEST, ...scripts({ prepare: "ts-patch install", dev: "nest start -b swc", build: "nest build" }) },
    ["SWC builder"],
  ],
  [{ ...NEST, ...scripts({ build: "nest build --webpack" }) }, ["webpack builder needs ts-surety/webpack"]],
])("%j has the problems %j", (files, problems) => {
  expect(gapsIn(files).map(({ problem }) => problem)).toEqual(problems.map((text) => expect.stringContaining(text)));
});

test("init configures what it finds, and the doctor then finds nothing", async () => {
  const manifest = {
    scripts: { prebuild: "rimraf dist", build: "nest build", bundle: "nest build --builder webpack" },
    dependencies: { next: "16" },
    jest: { transform: { "^.+\\.(t|j)s$": "ts-jest" } },
  };
  const project = Project.bank({
    "package.json": `\uFEFF${JSON.stringify(manifest, null, "\t")}`,
    "tsconfig.json": tsconfig({ plugins: undefined }),
    "nest-cli.json": "{}",
    "next.config.ts": "const config = {};\nexport default config;\n",
  });
  expect((await project.surety("init")).output).toMatch(/Wrote webpack\.config\.js[^]*Build with: npx next build\n$/);
  manifest.scripts.prebuild = "ts-patch install -s && rimraf dist";
  manifest.jest.transform["^.+\\.(t|j)s$"] = "ts-surety/jest";
  expect(project.read("package.json")).toBe(`\uFEFF${JSON.stringify(manifest, null, "\t")}`);
  expect(project.read("next.config.ts")).toBe(
    'import withSurety from "ts-surety/next";\nconst config = {};\nexport default withSurety(config);\n',
  );
  expect(await project.surety("doctor")).toMatchObject({ status: 0 });
});
