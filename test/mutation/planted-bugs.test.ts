import fs from "node:fs";
import { expect, test } from "vitest";
import { PLANTED_BUGS } from "./planted-bugs.mjs";

const TRUSTED = ["lower", "ir", "points-to", "authority", "evaluate", "models", "claims", "smt", "kernel", "engine"];

test("each planted bug still fits the source", () => {
  const misfits = PLANTED_BUGS.filter(({ file, search }) => fs.readFileSync(file, "utf8").split(search).length !== 2);
  expect(misfits.map(({ name }) => name)).toEqual([]);
});

test.each(TRUSTED)("%s has two or more", (folder) => {
  expect(PLANTED_BUGS.filter(({ file }) => file.split("/").includes(folder)).length).toBeGreaterThanOrEqual(2);
});
