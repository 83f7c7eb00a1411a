import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, receiptsIn, ROOT, TSPC } from "../build/project.js";
import { outputs, PACKAGES, RENT, verify, workspace } from "./workspace.js";

const LATE = "packages/fees/src/late.ts";
const refused = (message) => ({ status: 1, output: expect.stringContaining(message) });

test.each(["npm", "pnpm"])("tspc -b proves across %s's links, and the gate checks each package", async (layout) => {
  const project = workspace(layout);
  expect(await project.tspc("-b")).toMatchObject(CLEAN);
  expect(await project.node("packages/app/dist/main.js")).toMatchObject(RENT);
  expect((await verify(project)).status).toBe(0);
  const [{ digests }] = receiptsIn(project.read("packages/app/dist/rent.js"));
  expect(Object.keys(digests)).toEqual(["@example/bank/src/index.ts", "code"]);

  project.edit("packages/fees/dist/late.js", "50", "5000");
  expect(await verify(project)).toMatchObject(refused("packages/fees/dist/late.js has changed"));
  project
    .edit("packages/fees/dist/late.js", "5000", "50")
    .edit("packages/fees/package.json", "dist/index.js", "other.js");
  expect(await verify(project)).toMatchObject(refused("package.json of @example/fees have changed"));
  project.edit("packages/fees/package.json", "other.js", "dist/index.js").edit(LATE, "50", "5000");
  expect(await project.tspc("-p", "packages/fees")).toMatchObject(CLEAN);
  expect(await verify(project)).toMatchObject(refused("@example/fees is not the build that"));

  const failed = await project.tspc("-b");
  expect(codes(failed)).toEqual(["error 990001"]);
  expect(failed.output).toMatch(
    /^packages\/app\/src\/rent.ts.*bank.maxSpend\(1000\)[^]*bank.transfer\("landlord", 5000\)/,
  );
  expect(await verify(project)).toMatchObject(refused("surety.intoto.json is missing"));
});

test("surety check follows a solution's references, with nothing built", async () => {
  // A summary would leave out `raise`, so the source must not count it either.
  const table = "const FEES = { low: 10 };\nfunction raise() { FEES.low = 500; }\nexport";
  const project = workspace().edit(LATE, ": 10;", ": FEES.low;").edit(LATE, "export", table);
  const entries = async () => JSON.parse((await project.surety("check", "--json")).stdout).entries;
  expect(await entries()).toMatchObject([{ file: "packages/app/src/rent.ts", name: "payRent", verdict: "proved" }]);
  project.edit(LATE, "= 50;", "= 101;");
  const at = { file: "packages/billing/src/index.ts", line: 6 };
  expect(await entries()).toMatchObject([{ verdict: "refuted", diagnostics: [{ code: 990001, ...at }] }]);
});

test("an edit that no proof could read rebuilds only its own package, and still verifies", async () => {
  const project = workspace();
  project.edit(LATE, "export function", "export class Book {\n  #late = 0;\n}\nexport function");
  expect(await project.tspc("-b")).toMatchObject(CLEAN);
  const unreachable = "function unused(fees: number[]) { fees.push(MAX_FEE); }\n";
  const topLevel = 'const seen = new Set<string>();\nseen.add("a");\nvoid lateFee(seen.size + 1);\n';
  for (const edit of [(text) => `// A note.\n\n${unreachable}${text}`, (text) => text + topLevel]) {
    const { output } = await project.write({ [LATE]: edit(project.read(LATE)) }).tspc("-b", "--verbose");
    expect([...output.matchAll(/Building project '.*?packages\/(\w+)\//g)].map(([, name]) => name)).toEqual(["fees"]);
    expect((await verify(project)).status).toBe(0);
  }
});

test("installed packages with no sources are proved through, and pinned", async () => {
  const project = workspace();
  expect(await project.tspc("-b")).toMatchObject(CLEAN);
  for (const name of PACKAGES.filter((one) => one !== "app")) {
    fs.unlinkSync(project.path(`node_modules/@example/${name}`));
    for (const part of ["dist", "package.json"]) {
      fs.cpSync(project.path(`packages/${name}/${part}`), project.path(`node_modules/@example/${name}/${part}`), {
        recursive: true,
      });
    }
    project.remove(`packages/${name}`);
  }
  project.remove("packages/app/dist");
  project.write({ "packages/app/tsconfig.json": '{ "extends": "../../tsconfig.base.json" }' });
  expect(await project.tspc("-p", "packages/app")).toMatchObject(CLEAN);
  expect(await project.node("packages/app/dist/main.js")).toMatchObject(RENT);
  expect((await verify(project)).status).toBe(0);

  project.edit("node_modules/@example/fees/dist/late.js", "50", "5000");
  expect(await verify(project)).toMatchObject(refused("node_modules/@example/fees/dist/late.js has changed"));
  expect((await project.tspc("-p", "packages/app")).output).toMatch(/error TS99000\d.*@example\/fees/);
});

test("a second checkout is restored from the first one's Turborepo cache, then verified and run", async () => {
  const [first, second] = [workspace(), workspace()];
  expect((await first.surety("keygen", "--out", "../keys")).status).toBe(0);
  const build = async (project) => {
    fs.mkdirSync(project.path("node_modules/.bin"));
    fs.symlinkSync(TSPC, project.path("node_modules/.bin/tspc"));
    link(path.join(ROOT, "node_modules/turbo"), project.path("node_modules/turbo"));
    project.write({ "package-lock.json": '{ "lockfileVersion": 3, "packages": {} }' });
    expect((await project.exec("git", "init")).status).toBe(0);
    const quiet = {
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
      npm_config_update_notifier: "false",
    };
    Object.assign(project.env, quiet, { SURETY_SIGNING_KEY: first.read("../keys/surety.private.pem") });
    const cache = ["--cache=local:rw", `--cache-dir=${first.path("../cache")}`, "--env-mode=loose"];
    const run = await project.node("node_modules/turbo/bin/turbo", "run", "build", ...cache);
    expect(run.status, run.output).toBe(0);
    return run.output;
  };
  expect(await build(first)).toContain("0 cached, 4 total");
  expect(await build(second)).toContain("4 cached, 4 total");

  second.env.SURETY_PUBLIC_KEYS = first.read("../keys/surety.public.pem");
  expect(await verify(second)).toMatchObject({ status: 0, output: expect.stringContaining("The signature holds") });
  expect(await second.node("packages/app/dist/main.js")).toMatchObject(RENT);

  expect(await second.tspc("-b", "--force")).toMatchObject(CLEAN);
  expect(outputs(second)).toEqual(outputs(first));
});
