import { expect, test } from "vitest";
import { Project } from "../build/project.js";

const project = Project.bank();
const LOADED = 'console.log(Object.keys(require.cache).filter((file) => file.includes("node_modules")))';

test("the runtime, its test helpers and an unused ledger load no other package", async () => {
  const run = await project.node(
    "-e",
    `require("ts-surety"); require("ts-surety/testing"); require("ts-surety/ledger"); ${LOADED}`,
  );
  expect(run).toMatchObject({ status: 0, output: "[]\n" });
});

test.each(["ts-surety", "ts-surety/testing", "ts-surety/ledger"])(
  "%s exports the same to ESM and CommonJS",
  async (name) => {
    const script = `import("${name}").then((esm) => console.log(JSON.stringify([Object.keys(esm), Object.keys(require("${name}")).sort()])))`;
    const [esm, commonJs] = JSON.parse((await project.node("-e", script)).stdout);
    expect(esm.length).toBeGreaterThan(0);
    expect(commonJs).toEqual(esm);
  },
);

test("the declarations carry doc comments", () => {
  const declarations = Object.entries(project.snapshot("node_modules/ts-surety/dist/runtime")).filter(([file]) =>
    file.endsWith(".d.cts"),
  );
  for (const name of ["guarantee", "guaranteed", "effect", "contract", "calls"]) {
    expect(declarations.map(([, text]) => text).join("")).toMatch(
      new RegExp(`\\*/\\s*export declare function ${name}[<(]`),
    );
  }
});
