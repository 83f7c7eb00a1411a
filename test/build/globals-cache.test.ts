// The globals of an unchanged program are reused. Each change here leaves the entry's own files as they were.
import fs from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { CLEAN, Project, tsconfig } from "./project.js";

const FEES = "export const fees = [400];\nexport const fee = (): number => fees[0]!;\n";
const NOT_PROVED = /error TS99000[123]: payFee /;

let project;
beforeEach(() => {
  project = Project.bank({ "src/fee.ts": FEES });
  project.env.SURETY_CACHE_DIR = project.path("cache");
});

function stored() {
  const name = fs.readdirSync(project.path("cache")).find((each) => each.endsWith(".globals"));
  return { inode: fs.statSync(project.path(`cache/${name}`)).ino, text: project.read(`cache/${name}`) };
}

test("they are reused by the CLI, and can be proved from", async () => {
  expect(await project.tspc("-p", ".")).toMatchObject(CLEAN);
  const [before, built] = [stored(), project.snapshot("out")];
  expect(before.text).not.toContain(project.dir);
  expect((await project.surety("check")).status).toBe(0);
  for (const name of fs.readdirSync(project.path("cache")))
    if (name.endsWith(".proof")) project.remove(`cache/${name}`);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect([stored(), project.snapshot("out")]).toEqual([before, built]);
});

test("an edit to another file drops them", async () => {
  project.write({ "src/other.ts": 'import { fees } from "./fee.js";\nfees.indexOf(900);\n' });
  expect(await project.tspc()).toMatchObject(CLEAN);
  project.edit("src/other.ts", "indexOf", "unshift");
  expect((await project.tspc()).output).toMatch(NOT_PROVED);
});

test("an import that leads elsewhere drops them, though the same files have the same text", async () => {
  const manifest = (target) =>
    JSON.stringify({ ...JSON.parse(project.read("package.json")), imports: { "#fees": target } });
  project.write({
    "src/spare.ts": FEES,
    "src/tamper.ts": 'import "./fee.js";\nimport "./spare.js";\nimport { fees } from "#fees";\nfees.unshift(900);\n',
    "package.json": manifest("./out/spare.js"),
  });
  expect(await project.tspc()).toMatchObject(CLEAN);
  project.write({ "package.json": manifest("./out/fee.js") });
  expect((await project.tspc()).output).toMatch(NOT_PROVED);
});

test("a change to what is trusted or unread drops them", async () => {
  project.write({ "src/trusted/empty.ts": "export {};\n" });
  for (const plugin of [{ trusted: ["./src/trusted/empty.ts"] }, { effectFree: ["./src/fee.ts"] }]) {
    expect(await project.write({ "tsconfig.json": tsconfig() }).tspc()).toMatchObject(CLEAN);
    expect((await project.write({ "tsconfig.json": tsconfig({}, plugin) }).tspc()).output).toMatch(
      /error TS99.*payFee/,
    );
  }
});
