// Installs the package as a user would, from the registry's real compilers. Needs the network or npm's cache.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, Project, ROOT } from "../build/project.js";

const sources = {};

// Packing may rebuild dist/, which other tests are using, so it is done in a copy of the checkout. The install from git
// shows that the package builds itself.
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
  fs.cpSync(path.join(ROOT, "dist"), copy.path("dist"), { recursive: true });
  expect(await copy.exec("npm", "pack", "--ignore-scripts")).toMatchObject({ status: 0 });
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

const bank = () => Project.example("bank", { linked: false }).write({ "package.json": '{ "type": "module" }' });
const SPENT = { status: 0, output: expect.stringContaining("spent 430 of 500") };

async function expectToBuild(project, typescript, ...packages) {
  const bin = binOf(project);
  await install(project, `typescript@${typescript}`, ...packages);
  project.remove("out");
  project.remove("node_modules/.cache");
  expect((await bin("tspc", "--version")).output).toContain(`Version ${typescript}.`);
  expect(codes(await bin("tspc", "-p", "tsconfig.failing.json"))).toEqual(["error 990001"]);
  expect(await bin("tspc", "-b", "--force")).toMatchObject(CLEAN);
  expect(await project.node("out/src/main.js")).toMatchObject(SPENT);
  expect(await bin("surety", "check")).toMatchObject({
    status: 0,
    output: expect.stringContaining("1 entry: 1 proved."),
  });
  expect(await bin("surety", "verify", "out")).toMatchObject({ status: 0 });
}

test("from git, on TypeScript 5.9 with ts-patch 3", async () => {
  const project = bank();
  await expectToBuild(project, "5.9", "ts-patch@3", "@types/node@20", sources.git);
  expect(project.has("node_modules/ts-surety/dist/runtime.tgz")).toBe(true);
  project.write({ "node_modules/ts-surety/dist/host.cjs": "" });
  expect((await binOf(project)("surety", "verify", "out")).output).toContain("ts-surety/dist/host.cjs has changed");
});

test("from a tarball, on TypeScript 6 with ts-patch 4; then its signed build on the runtime alone", async () => {
  const project = bank();
  const pem = { format: "pem" };
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const SURETY_PUBLIC_KEYS = publicKey.export({ ...pem, type: "spki" });
  Object.assign(project.env, { SURETY_PUBLIC_KEYS, SURETY_SIGNING_KEY: privateKey.export({ ...pem, type: "pkcs8" }) });
  await install(project, "--save-dev", "typescript@6", "ts-patch@4", "@types/node@20");
  // The image has no such file, though the lockfile names it.
  fs.cpSync(sources.tarball, project.path("whole.tgz"));
  await expectToBuild(project, "6", "./whole.tgz");

  // As the last stage of the example's Dockerfile does.
  const image = new Project("image");
  image.env.SURETY_PUBLIC_KEYS = SURETY_PUBLIC_KEYS;
  const dockerfile = fs.readFileSync(path.join(ROOT, "examples/refunds/Dockerfile"), "utf8");
  const [, copied, flags] = /^COPY --from=build (.*) \.\/\nRUN npm install (.*)$/m.exec(dockerfile);
  for (const file of [...copied.split(" "), "/app/out"])
    fs.cpSync(project.path(path.relative("/app", file)), image.path(path.basename(file)), { recursive: true });
  await install(image, ...flags.split(" "));

  const installed = image.snapshot("node_modules");
  expect(Object.keys(installed).filter((file) => !/^(ts-surety|\.bin|\.package-lock)\b/.test(file))).toEqual([]);
  expect(Buffer.byteLength(Object.values(installed).join(""))).toBeLessThan(1_000_000);
  const surety = (...args) => binOf(image)("surety", ...args);
  expect(await surety("verify", "out")).toMatchObject({
    status: 0,
    output: expect.stringContaining("signature holds"),
  });
  expect(await image.node("out/src/main.js")).toMatchObject(SPENT);
  const layers = ["contracts", "db", "email", "env", "flows", "fs", "http", "process"].map(
    (name) => `ts-surety/layers/${name}`,
  );
  for (const load of ["require", "import"]) {
    const script = [...layers, "ts-surety/ledger", "ts-surety/next"].map((name) => `${load}("${name}");`).join("");
    expect(await image.node("-e", script)).toMatchObject(CLEAN);
  }
  expect(await surety("diff", "out", "out")).toMatchObject({ status: 0 });
  expect(await surety("ledger", "--help")).toMatchObject({ status: 0 });
  expect(await surety("build")).toMatchObject({ status: 2, output: expect.stringContaining("Only the runtime") });

  image
    .write({ "node_modules/ts-surety/dist/runtime/index.js": "" })
    .remove("node_modules/ts-surety/dist/runtime/run.js");
  const { status, output } = await surety("verify", "out");
  expect(output).toMatch(/dist\/runtime\/index\.js has changed[^]*dist\/runtime\/run\.js is missing/);
  expect(status).toBe(1);
});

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

test("under Yarn's Plug'n'Play the build and the doctor give the cause, and what they advise works", async () => {
  const tools = new Project("yarn").write({ "package.json": "{}" });
  await install(tools, "@yarnpkg/cli-dist@4");
  const project = Project.bank({ "yarn.lock": "" });
  project.remove("node_modules");
  const registry = (await tools.exec("npm", "config", "get", "registry")).stdout.trim();
  Object.assign(project.env, {
    PATH: `${tools.path("node_modules/.bin")}${path.delimiter}${project.env.PATH}`,
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    YARN_GLOBAL_FOLDER: tools.path("global"),
    YARN_ENABLE_TELEMETRY: "0",
    YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
  });
  const added = await project.exec("yarn", "add", `ts-surety@file:${sources.tarball}`);
  expect(added.status, added.output).toBe(0);

  const refused = { status: expect.toBeOneOf([1, 2]), output: expect.stringContaining("Yarn's Plug'n'Play") };
  expect(await project.exec("yarn", "surety", "build")).toMatchObject(refused);
  const doctor = await project.exec("yarn", "surety", "doctor");
  expect(doctor).toMatchObject(refused);
  const [, advice] = /Run: (.*)/.exec(doctor.output);
  const mended = await project.exec("sh", "-ec", `${advice} && yarn surety build && node out/main.js`);
  expect(mended).toMatchObject({ status: 0, output: expect.stringMatching(/paid 400\n$/) });
});

test.each([["publint", "--strict"], ["attw"]])("%s finds nothing wrong with the tarball", async (tool, ...flags) => {
  const { status, output } = await new Project().exec(
    path.join(ROOT, "node_modules/.bin", tool),
    sources.tarball,
    ...flags,
  );
  expect(status, output).toBe(0);
});
