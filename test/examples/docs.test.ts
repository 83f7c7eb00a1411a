import fs from "node:fs";
import { expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { CATALOGUE } from "../../transformer/report/catalogue.js";
import { CLEAN, Project, ROOT } from "../build/project.js";

const read = (file) => fs.readFileSync(`${ROOT}/${file}`, "utf8");
const blocks = (file, language) =>
  [...read(file).matchAll(/^```(\w*)\n([^]*?)^```$/gm)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

test("getting started works as written, and so does the gate's first recipe", async () => {
  const page = read("docs/getting-started.md");
  const files = [...page.matchAll(/^`(\S+)`:\n\n```\w+\n([^]*?)^```$/gm)].map(([, file, text]) => [file, text]);
  const project = new Project().write({ "package.json": "{}", ...Object.fromEntries(files) });
  linkToolchain(project.dir);
  const shell = (script) => {
    const tools = script
      .replaceAll("npx tspc", "node node_modules/ts-patch/bin/tspc.js")
      .replaceAll("npx surety", "node node_modules/ts-surety/dist/cli.cjs");
    return project.exec("sh", "-ec", tools);
  };

  const [, build, check, cases] = blocks("docs/getting-started.md", "sh");
  expect(await shell(build)).toMatchObject({ ...CLEAN, output: "paid 15\n" });
  expect((await shell(check)).output).toContain("1 entry: 1 proved.");
  expect((await shell(cases)).output).toContain("1 of 1 case as expected.");
  expect((await shell(blocks("docs/deployment-gate.md", "sh")[0])).output).toContain("The signature holds.");

  project.edit("src/main.ts", "amount > 0 && amount <= 20", /replace the condition with `(.*?)`/.exec(page)[1]);
  expect((await project.tspc()).output).toMatch(/TS990001[^]*bank\.pay\(NaN\)/);
});

test("snippets that stand for an example's file are that file", () => {
  expect(read("examples/bank/src/billing.ts")).toContain(blocks("README.md", "ts")[0]);
  expect(JSON.parse(blocks("docs/deployment-gate.md", "json")[0])).toEqual(
    JSON.parse(read("examples/monorepo/policy.json")),
  );
  expect(JSON.parse(blocks("docs/monorepos.md", "json")[1])).toEqual(JSON.parse(read("examples/monorepo/turbo.json")));
});

test("every diagnostic code is documented", () => {
  const documented = [...read("docs/diagnostics.md").matchAll(/^\| TS(\d+) /gm)].map(([, code]) => Number(code));
  expect(documented.sort()).toEqual(Object.values(CATALOGUE).map(({ code }) => code));
});
