// Each fixture is a project. Its `src/safe.ts` must be proved, and `use.mjs` then runs it against the real client.
// Each entry of its `src/unsafe.ts` follows a comment `// expect VERDICT: part of the message`.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { link, linkToolchain } from "../../scripts/scratch-project.mjs";
import { Project, ROOT, tsconfig } from "../build/project.js";

export const POSTGRES = process.env.SURETY_TEST_POSTGRES_URL;

export function fixture(name, packages = [], options = {}) {
  const project = new Project(name);
  fs.cpSync(path.join(import.meta.dirname, "fixtures", name), project.dir, { recursive: true });
  linkToolchain(project.dir);
  for (const each of packages) link(`${ROOT}/node_modules/${each}`, project.path(`node_modules/${each}`));
  const settings = { target: "es2023", lib: ["es2023"], types: ["node"], rootDir: ".", ...options };
  return project.write({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": tsconfig(settings, { trusted: ["./trusted"] }, { include: ["src", "trusted"] }),
  });
}

const messagesOf = ({ diagnostics }) => diagnostics.flatMap(({ message, details }) => [message, ...details]);

export function testVerdicts(project) {
  const EXPECTED = /^\/\/ expect (\w+)(?:: (.*))?\nexport const (\w+)/gm;
  const expected = [...project.read("src/unsafe.ts").matchAll(EXPECTED)];
  let entries;
  beforeAll(async () => {
    const { stdout, output } = await project.surety("check", "--json");
    expect(stdout, output).toMatch(/^\{/);
    ({ entries } = JSON.parse(stdout));
  });

  test("the safe cases are proved", () => {
    const safe = entries.filter(({ file }) => file === "src/safe.ts");
    expect(safe.filter(({ verdict }) => verdict !== "proved").flatMap(messagesOf)).toEqual([]);
    expect(safe).toHaveLength(project.read("src/safe.ts").match(/@guarantee\(|\bguaranteed\(/g).length);
    expect(entries).toHaveLength(safe.length + expected.length);
  });

  test.each(expected.map(([, verdict, text = "", name]) => [name, verdict, text]))(
    "%s is %s",
    (name, verdict, text) => {
      const entry = entries.find((each) => each.name === name);
      const shown = messagesOf(entry).join("\n");
      expect(entry.verdict, shown).toBe(verdict);
      const broken = entry.obligations.filter((each) => each.verdict === "refuted").map((each) => each.text);
      expect(verdict === "refuted" ? broken.join() : shown).toContain(text);
    },
  );
}

export async function expectToRun(project) {
  project.remove("src/unsafe.ts");
  const build = await project.tspc();
  expect(build.status, build.output).toBe(0);
  const run = await project.node("use.mjs");
  expect(run.status, run.output).toBe(0);
}
