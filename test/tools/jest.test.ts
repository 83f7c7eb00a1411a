import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT, tsconfig } from "../build/project.js";
import { blocks } from "../examples/pages.js";

test("under the manual's Jest set-up, modules can be reset, and a Date that crosses an effect is a Date", async () => {
  const project = Project.bank({
    "package.json": "{}",
    "jest.config.json": blocks("docs/toolchains.md", "json")[0],
    "tsconfig.json": tsconfig({ module: "commonjs", isolatedModules: true }),
    "src/trusted/bank.ts": `import { calls, contract, effect } from "ts-surety";
      export const book = effect("book", (when: Date) => ({ wasDate: when instanceof Date, when }));
      export const once = contract("once", () => calls(book).count().atMost(1));`,
    "src/job.ts": `import { guaranteed } from "ts-surety";
      import { book, once } from "./trusted/bank";
      export const plan = guaranteed([once()], (when: Date) => book(when));`,
    "src/main.ts": "",
    "job.test.js": `beforeEach(() => jest.resetModules());
      test.each([1, 2])("books %d", (time) => {
        require("ts-surety/layers/fs");
        const { wasDate, when } = require("./src/job").plan(new Date(time));
        expect([wasDate, when instanceof Date, when.getTime()]).toEqual([true, true, time]);
        expect(() => require("./src/trusted/bank").book(new Date())).toThrow("outside any run");
        expect(() => require("ts-surety").effect("book", () => {})).toThrow("declared twice");
      });`,
  });
  link(`${ROOT}/node_modules/ts-jest`, project.path("node_modules/ts-jest"));
  const run = await project.node(`${ROOT}/node_modules/jest/bin/jest.js`, "--runInBand", "--cacheDirectory=cache");
  expect(run).toMatchObject({ status: 0, output: expect.stringMatching(/Tests: +2 passed/) });
});
