import fs from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { fee, JOB, Project, ROOT, tsconfig } from "../build/project.js";

const MORE = `export const closing = guaranteed([bank.maxSpend(9)], () => { bank.pay(9); bank.close(); });
export const sneaky = guaranteed([bank.maxSpend(9)], () => eval("1"));
`;
const mixed = Project.bank({ "src/job.ts": JOB + MORE, "src/fee.ts": fee(501) }, "my project");

describe("usage", () => {
  const empty = new Project();

  test("--version and --help work without a project", async () => {
    const { version } = JSON.parse(fs.readFileSync(`${ROOT}/package.json`, "utf8"));
    expect(await empty.surety("--version")).toMatchObject({ status: 0, output: `${version}\n` });
    expect(await empty.surety("--help")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/check .*\n {2}test /),
    });
    expect(await empty.surety("check", "--help")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--json"),
    });
  });

  test.each([
    [[], "Name a command."],
    [["toString"], 'There is no command "toString".'],
    [["check", "--jsno"], "Unknown option '--jsno'"],
    [["check", "--format", "xml"], 'There is no format "xml".'],
    [["check", "-p", "nowhere"], "There is no nowhere."],
  ])("%j exits 2", async (args, message) => {
    expect(await empty.surety(...args)).toMatchObject({
      status: 2,
      stdout: "",
      output: expect.stringContaining(message),
    });
  });

  test.each([
    ["{ nonsense", "tsconfig.json: "],
    [tsconfig({ plugins: [] }), 'tsconfig.json does not use ts-surety. Add { "transform"'],
  ])("a broken tsconfig exits 2", async (text, message) => {
    const run = await Project.bank({ "tsconfig.json": text }).surety("check");
    expect(run).toMatchObject({ status: 2, output: expect.stringContaining(message) });
  });
});

test("the text shows each guarantee in words, with its effects and sites, and no colour in a pipe", async () => {
  const project = Project.bank();
  project.env.CI = "true";
  expect(await project.surety("check")).toMatchObject({
    status: 0,
    output: `proved payFee src/job.ts:5
  ✓ bank.maxSpend(500): Spends at most 500 in total per run
    bank.pay at 1 call site: src/job.ts:6

1 entry: 1 proved.
`,
  });
  expect((await project.surety("check", "--verbose")).output).toMatch(/the claim itself: .*500[^]*assumes: /);
  expect(project.has("out")).toBe(false);
});

test("the JSON has every entry's verdict, with paths from the tsconfig", async () => {
  const run = await new Project().surety("check", "-p", mixed.dir, "--json");
  expect(run.status).toBe(1);
  const counterexample = { inputs: {}, trace: [{ effect: "bank.pay", args: [501], file: "src/job.ts", line: 6 }] };
  const obligation = {
    kind: "guarantee",
    text: "bank.maxSpend(500)",
    says: "Spends at most 500 in total per run",
    sites: 1,
    intentOnly: false,
  };
  expect(JSON.parse(run.stdout)).toMatchObject({
    version: 1,
    errors: [],
    entries: [
      {
        file: "src/job.ts",
        name: "payFee",
        line: 5,
        verdict: "refuted",
        obligations: [{ ...obligation, verdict: "refuted", counterexample }],
      },
      { name: "closing", verdict: "proved", warnings: [{ kind: "unconstrained" }] },
      { name: "sneaky", verdict: "unsupported", problems: [{ message: expect.stringContaining("eval"), line: 9 }] },
    ],
  });
});

test("a race is shown with the order in which its calls start and settle", async () => {
  const project = Project.bank({
    "src/trusted/mail.ts": `import { calls, contract, effect } from "ts-surety";
export const isBlocked = effect("mail.isBlocked", async (_to: string) => false, { benign: true });
export const send = effect("mail.send", async (_to: string) => {});
export const once = contract("mail.once", () => calls(send).count().atMost(1));`,
    "src/job.ts": `import { guaranteed } from "ts-surety";
import * as mail from "./trusted/mail.js";
export const payFee = guaranteed([mail.once()], async () => {
  let isSent = false;
  const tell = async (to: string) => {
    if (isSent || (await mail.isBlocked(to))) return;
    isSent = true;
    await mail.send(to);
  };
  await Promise.all([tell("a"), tell("b")]);
});`,
  });
  const [{ verdict, obligations, diagnostics }] = JSON.parse((await project.surety("check", "--json")).stdout).entries;
  expect(verdict).toBe("refuted");
  expect(diagnostics[0].details).toEqual([
    'mail.isBlocked("a") starts',
    'mail.isBlocked("b") starts',
    'mail.isBlocked("a") returns false',
    'mail.send("a") starts',
    'mail.isBlocked("b") returns false',
    'mail.send("b")   count 2',
  ]);
  expect(obligations[0].counterexample.schedule.slice(1, 3)).toEqual([
    { call: 1, event: "starts" },
    { call: 0, event: "settles" },
  ]);
});

test("no entry, a type error, and a warning under strict each exit 1", async () => {
  const none = await Project.bank({ "src/job.ts": "export const payFee = () => {};" }).surety("check");
  expect(none).toMatchObject({ status: 1, output: expect.stringContaining("No entry was found") });
  const illTyped = await Project.bank({ "src/else.ts": "export const n: string = 1;" }).surety("check");
  expect(illTyped).toMatchObject({ status: 1, output: expect.stringContaining("src/else.ts:1:14 - error TS2322") });
  const strict = Project.bank({ "tsconfig.json": tsconfig({}, { strict: true }) }).edit(
    "src/job.ts",
    "fee());",
    "fee()); bank.close();",
  );
  expect(await strict.surety("check")).toMatchObject({ status: 1, output: expect.stringContaining("error TS990011") });
});

test("a user's text cannot steer the terminal or forge a workflow command", async () => {
  const project = Project.bank({ "src/fee.ts": fee(501) });
  project.edit("src/trusted/bank.ts", "Spends at most", "\\u001b[2J\\n::error::100%");
  for (const run of [
    await project.surety("check"),
    await project.tspc(),
    await project.surety("check", "--format", "github"),
  ]) {
    expect(run.output).toContain("\\u{1b}[2J\\u{a}::error::100%");
  }
});

test("--format github annotates from the repository's root", async () => {
  const outside = new Project();
  outside.env.GITHUB_WORKSPACE = mixed.path("..");
  const { status, stdout } = await outside.surety("check", "-p", mixed.dir, "--format", "github");
  expect(status).toBe(1);
  expect(stdout.split("\n").slice(0, 3)).toEqual([
    expect.stringMatching(
      /^::error file=my project\/src\/job.ts,line=6,col=3,title=TS990001::payFee can break .*%0Abank.pay\(501\)/,
    ),
    expect.stringMatching(/^::warning file=.*,line=8,.*title=TS990011::/),
    expect.stringMatching(/^::error file=.*,line=9,.*title=TS990003::/),
  ]);
});

test("--format sarif puts an error that is in no file on the tsconfig", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ types: ["not-installed"] }) });
  const { results } = JSON.parse((await project.surety("check", "--format", "sarif")).stdout).runs[0];
  const locations = [{ physicalLocation: { artifactLocation: { uri: "tsconfig.json" }, region: { startLine: 1 } } }];
  expect(results).toMatchObject([{ ruleId: "TS2688", locations }]);
});

test("--format sarif is valid against its schema, with the counterexample as a code flow", async () => {
  const outside = new Project();
  outside.env.GITHUB_WORKSPACE = mixed.path("..");
  const log = JSON.parse((await outside.surety("check", "-p", mixed.dir, "--format", "sarif")).stdout);
  const require = createRequire(import.meta.url);
  const ajv = new Ajv({ schemaId: "auto" }).addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
  expect([validate(log), validate.errors]).toEqual([true, null]);

  const { results } = log.runs[0];
  expect(results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual([
    "error TS990001",
    "warning TS990011",
    "error TS990003",
  ]);
  expect(results[0].codeFlows[0].threadFlows[0].locations.at(-1).location).toMatchObject({
    message: { text: "bank.pay(501)" },
    physicalLocation: { artifactLocation: { uri: "my%20project/src/job.ts" }, region: { startLine: 6 } },
  });
});
