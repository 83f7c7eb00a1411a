import fs from "node:fs";
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { BANK, CLEAN, codes, JOB, PLUGIN, Project, receiptsIn, tsconfig } from "./project.js";

test.each([
  [
    { trust: ["./src"] },
    990020,
    'no option "trust". Its options are "trusted", "effectFree", "pure", "models", "decorators" and "strict"',
  ],
  [{ trusted: ["./src/trusty"] }, 990021, '"./src/trusty" matches nothing: there is no such file or folder'],
  [{ transformProgram: undefined }, 990022, 'Add "transformProgram": true'],
])("tspc and the CLI refuse the plugin entry %j", async (plugin, code, message) => {
  const project = Project.bank({ "tsconfig.json": tsconfig({}, plugin) });
  for (const flags of [[], ["--noEmit"]]) {
    const build = await project.tspc(...flags);
    expect(codes(build)).toEqual([`error ${code}`]);
    expect(build.output).toContain(message);
    expect(build.status).not.toBe(0);
  }
  expect(receiptsIn(project.read("out/job.js"))).toEqual([]);
  expect(await project.surety("check")).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});

test.each([
  [{ trusted: "./src/trusted" }, '"trusted" must be a list of paths or package names'],
  [{ strict: "yes" }, '"strict" must be true or false'],
  [{ trusted: ["src/trusted"] }, 'For a path, write "./src/trusted"'],
  [{ trusted: ["./empty"] }, "the project has no file there"],
  [{ effectFree: ["left-out"] }, "no such package is installed"],
  [{ effectFree: ["node"] }, "no such package is installed"],
  [{ effectFree: ["node:fs"] }, "name a whole package"],
  [{ effectFree: ["./src"] }, 'src/trusted/bank.ts is both "trusted" and "effectFree"'],
])("the plugin entry %j is an error that names the fix", async (plugin, message) => {
  const project = Project.bank({ "tsconfig.json": tsconfig({}, plugin), "empty/notes.txt": "" });
  expect(await project.surety("check")).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});

test("the plugin listed twice is an error", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ plugins: [PLUGIN, { ...PLUGIN, strict: true }] }) });
  expect(codes(await project.tspc("--noEmit"))).toEqual(["error 990022"]);
});

test("only the real folder is trusted: not a look-alike, a link out of it, or a package installed in it", async () => {
  const places = ["src/trusted-not", "src/x/src/trusted", "src/trusted/link", "src/trusted/node_modules/x"];
  const project = Project.bank({ "elsewhere/bank.ts": BANK, "tsconfig.json": tsconfig({ rootDir: "." }) });
  link(project.path("elsewhere"), project.path("src/trusted/link"));
  project.write({ "src/trusted/node_modules/x/package.json": '{ "type": "module" }' });
  for (const [index, place] of places.entries()) {
    project.write({ [`${place}/bank.ts`]: BANK, [`src/job${index}.ts`]: JOB.replace("./trusted", `../${place}`) });
  }
  const { entries } = JSON.parse((await project.surety("check", "--json")).stdout);
  expect(Object.fromEntries(entries.map(({ file, verdict }) => [file, verdict]))).toEqual({
    "src/job.ts": "proved",
    ...Object.fromEntries(places.map((_, index) => [`src/job${index}.ts`, "malformed"])),
  });
});

test("effectFree names a package, with its types, and not one whose name merely starts the same", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({}, { effectFree: ["log"] }) });
  for (const name of ["log", "logger"]) {
    project.write({
      [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: "1.0.0" }),
      [`node_modules/${name}/index.js`]: "exports.note = () => {};",
      [`node_modules/@types/${name}/package.json`]: JSON.stringify({ name: `@types/${name}`, version: "1.0.0" }),
      [`node_modules/@types/${name}/index.d.ts`]: "export function note(text: string): void;",
      [`src/${name}.ts`]: `import { note } from "${name}";\n${JOB.replace("bank.pay(", 'note("paying");\n  bank.pay(')}`,
    });
  }
  const { entries } = JSON.parse((await project.surety("check", "--json")).stdout);
  expect(entries.find(({ file }) => file === "src/logger.ts").verdict).toBe("unsupported");
  const allowed = entries.find(({ file }) => file === "src/log.ts");
  expect(allowed.verdict).toBe("proved");
  expect(allowed.assumptions.join("\n")).toMatch(/\blog\b/);
});

test("effectFree covers what a package generates beside itself, and not what another does", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({}, { effectFree: ["@orm/client"] }) });
  for (const name of ["orm", "mail"]) {
    project.write({
      [`node_modules/@${name}/client/package.json`]: JSON.stringify({ name: `@${name}/client`, version: "1.0.0" }),
      [`node_modules/@${name}/client/index.d.ts`]: `export * from ".${name}/client";`,
      [`node_modules/.${name}/client/package.json`]: JSON.stringify({ name: `${name}-client-1f2e` }),
      [`node_modules/.${name}/client/index.d.ts`]: "export function note(text: string): void;",
      [`src/${name}.ts`]: `import { note } from "@${name}/client";\n${JOB.replace("bank.pay(", 'note("paying");\n  bank.pay(')}`,
    });
  }
  const { entries } = JSON.parse((await project.surety("check", "--json")).stdout);
  expect(entries.find(({ file }) => file === "src/mail.ts").verdict).toBe("unsupported");
  expect(entries.find(({ file }) => file === "src/orm.ts").verdict).toBe("proved");
});

test("a project reached through a link builds the same bytes", async () => {
  const project = Project.bank();
  expect(await project.tspc()).toMatchObject(CLEAN);
  const direct = project.snapshot("out");
  project.remove("out");
  fs.symlinkSync(project.dir, `${project.dir}-link`, "junction");
  expect(await project.tspc("-p", `${project.dir}-link`)).toMatchObject(CLEAN);
  expect(project.snapshot("out")).toEqual(direct);
});
