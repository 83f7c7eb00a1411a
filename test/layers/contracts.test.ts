// The prover against the bundled layers, as a project that has installed the package sees them.
import fs from "node:fs";
import { expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { Project, tsconfig } from "../build/project.js";

test("every case gets exactly its verdict", async () => {
  const project = new Project().write({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": tsconfig({ types: ["node"] }, { trusted: [] }),
  });
  linkToolchain(project.dir);
  fs.cpSync(`${import.meta.dirname}/cases`, project.path("src"), { recursive: true });
  const written = Object.values(project.snapshot("src")).flatMap((text) => text.match(/^\/\/ expect /gm));

  const { status, stdout } = await project.surety("test", "--json");
  const { cases, errors } = JSON.parse(stdout);
  expect(errors).toEqual([]);
  expect(cases.filter(({ failure }) => failure)).toEqual([]);
  expect(cases).toHaveLength(written.length);
  expect(status).toBe(0);
});
