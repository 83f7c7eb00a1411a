// Installs the package as a user would, from the registry's real compilers. Needs the network or npm's cache.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, Project, ROOT } from "../build/project.js";

const sources = {};

// Packing rebuilds dist/, which other tests are using, so it is done in a copy of the checkout.
beforeAll(async () => {
  const copy = new Project("checkout");
  const listed = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: ROOT, encoding: "utf8" });
  for (const file of listed.split("\0").filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
    fs.cpSync(path.join(ROOT, file), copy.path(file));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Copy"]]) {
    expect(await copy.exec("git", ...args)).toMatchObject({ status: 0 });
  }
  link(path.join(ROOT, "node_modules"), copy.path("node_modules"));
  expect(await copy.exec("npm", "pack")).toMatchObject({ status: 0 });
  sources.tarball = copy.path(fs.readdirSync(copy.dir).find((name) => name.endsWith(".tgz")));
  sources.git = `git+${pathToFileURL(copy.dir)}`;
});

async function install(project, ...packages) {
  const { status, output } = await project.exec(
    "npm",
    "install",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    ...packages,
  );
  expect(status, output).toBe(0);
}
const binOf =
  (project) =>
  (name, ...args) =>
    project.exec(project.path(`node_modules/.bin/${name}`), ...args);

async function expectToWorkFrom(source) {
  const project = Project.example("bank", { linked: false }).write({ "package.json": '{ "type": "module" }' });
  const bin = binOf(project);
  for (const [typescript, ...packages] of [
    ["6", "ts-patch@4", "@types/node@20", source],
    ["5.9", "ts-patch@3"],
  ]) {
    await install(project, `typescript@${typescript}`, ...packages);
    project.remove("out");
    project.remove("node_modules/.cache");
    expect((await bin("tspc", "--version")).output).toContain(`Version ${typescript}.`);
    expect(codes(await bin("tspc", "-p", "tsconfig.failing.json"))).toEqual(["error 990001"]);
    expect(await bin("tspc", "-b", "--force")).toMatchObject(CLEAN);
    expect(await project.node("out/src/main.js")).toMatchObject({
      status: 0,
      output: expect.stringContaining("spent 430 of 500"),
    });
    expect(await bin("surety", "check")).toMatchObject({
      status: 0,
      output: expect.stringContaining("1 entry: 1 proved."),
    });
    expect(await bin("surety", "verify", "out")).toMatchObject({ status: 0 });
  }
  project.write({ "node_modules/ts-surety/dist/runtime/index.js": "" });
  expect((await bin("surety", "verify", "out")).output).toContain("ts-surety/dist/runtime/index.js has changed");
}

test("from a tarball, on TypeScript 6 with ts-patch 4, then on 5.9 with ts-patch 3", () =>
  expectToWorkFrom(sources.tarball));
test("and from git", () => expectToWorkFrom(sources.git));

test("the README's commands work in an empty folder, beside TypeScript 7, whose tsc stays its own", async () => {
  const readme = fs.readFileSync(path.join(ROOT, "README.md"), "utf8");
  const [, commands] = /^```sh\nnpm install \S+\.tgz\n([^]*?)^```$/m.exec(readme);
  const project = new Project();
  await install(project, sources.tarball, "typescript@7");
  const output = expect.stringMatching(/\nHello, world\n$/);
  expect(await project.exec("sh", "-ec", commands)).toMatchObject({ status: 0, output });
  const bin = binOf(project);
  expect((await bin("tsc", "--version")).output).toContain("Version 7.");
  expect(await bin("tsc", "--noEmit")).toMatchObject(CLEAN);
  expect((await bin("surety", "check")).output).toContain("1 entry: 1 proved.");
});

test.each([["publint", "--strict"], ["attw"]])("%s finds nothing wrong with the tarball", async (tool, ...flags) => {
  const { status, output } = await new Project().exec(
    path.join(ROOT, "node_modules/.bin", tool),
    sources.tarball,
    ...flags,
  );
  expect(status, output).toBe(0);
});
