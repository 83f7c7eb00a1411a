// Aliasing, unread code, state from outside the run, tasks and recursion: each case has its verdict written above it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { check, expectations, scaffold } from "./conformance/run.mjs";

const CASES = "test/state/cases";
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "state-"));
let entries;

beforeAll(() => {
  fs.cpSync("test/conformance/trusted", path.join(dir, "trusted"), { recursive: true });
  fs.cpSync("test/state", dir, { recursive: true });
  scaffold(dir, ["cases"], { effectFree: ["zod", "./cases/support/logger.ts"] });
  fs.symlinkSync(path.resolve("node_modules/zod"), path.join(dir, "node_modules/zod"));
  ({ entries } = check(dir));
});
afterAll(() => fs.rmSync(dir, { recursive: true }));

const entryOf = (file, name) => entries.find((e) => e.file === `cases/${file}` && e.name.split(".").at(-1) === name);

describe.each(fs.readdirSync(CASES).filter((name) => name.endsWith(".ts")))("%s", (file) => {
  test.each(expectations(fs.readFileSync(path.join(CASES, file), "utf8")))("$name is $verdict", ({ name, verdict }) => {
    const entry = entryOf(file, name);
    // A rejected case fails on its guarantee, whether or not a run that shows it is found.
    const accepted = verdict === "rejected" ? ["refuted", "unknown"] : [verdict];
    expect(accepted).toContain(entry.verdict);
    if (verdict !== "unsupported")
      expect(accepted).toContain(entry.obligations.find(({ kind }) => kind === "guarantee").verdict);
  });
});

test("a proof that rests on zod and a logger says so", () => {
  const assumptions = entryOf("effect-free.ts", "parsedAndLogged").assumptions.join("\n");
  expect(assumptions).toContain("zod");
  expect(assumptions).toContain("logger.ts");
});
