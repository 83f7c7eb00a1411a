// What `tsc -b` does not look at, `surety build -b` must.
import fs from "node:fs";
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, fee, Project, tsconfig } from "./project.js";

test("surety build -b notices a new key, a new prover, a moved link and a changed dependency", async () => {
  const project = Project.bank({
    "src/fee.ts": 'export { fee } from "fees";\n',
    "store/1/package.json": '{ "name": "fees", "type": "module", "exports": "./out/fee.js" }',
    "store/1/tsconfig.json": tsconfig({ declaration: true }, { trusted: [] }),
    "store/1/src/fee.ts": fee(400),
  });
  link(project.path("store/1"), project.path("node_modules/fees"));
  expect(await project.tspc("-p", "store/1")).toMatchObject(CLEAN);
  expect(await project.tspc("-b")).toMatchObject(CLEAN);
  const isOutOfDate = async () => (await project.surety("build", "-b", "--dry")).output.includes("would build");
  expect(await isOutOfDate()).toBe(false);

  expect((await project.surety("keygen", "--out", "keys")).status).toBe(0);
  project.env.SURETY_SIGNING_KEY = project.read("keys/surety.private.pem");
  expect(await project.surety("build", "-b")).toMatchObject(CLEAN);
  expect((await project.surety("verify", "out", "--key", "keys/surety.public.pem")).status).toBe(0);
  expect(await isOutOfDate()).toBe(false);

  project.edit("tsconfig.tsbuildinfo", '"builder":"', '"builder":"older');
  expect(await isOutOfDate()).toBe(true);
  project.edit("tsconfig.tsbuildinfo", '"builder":"older', '"builder":"');

  fs.cpSync(project.path("store/1"), project.path("store/2"), { recursive: true });
  expect(await project.write({ "store/2/src/fee.ts": fee(501) }).tspc("-p", "store/2")).toMatchObject(CLEAN);
  fs.unlinkSync(project.path("node_modules/fees"));
  link(project.path("store/2"), project.path("node_modules/fees"));
  expect(await isOutOfDate()).toBe(true);
  // A proof read that package, so even tspc -b looks again.
  expect(codes(await project.tspc("-b"))).toEqual(["error 990001"]);
});
