import { assertVerdicts, verdictCases } from "ts-surety/testing";
import { beforeAll, expect, test } from "vitest";
import { BANK, Project, tsconfig } from "../build/project.js";

const IMPORTS = 'import { guarantee, guaranteed } from "ts-surety";\nimport * as bank from "./trusted/bank.js";\n';
const REFUND =
  'export const refund = effect("bank.refund", (_n: number): void => {}, { requires: (n) => n > 0, benign: true });\n';

const entry = (name, comment, body) =>
  `// expect ${comment}\nexport const ${name} = guaranteed([bank.maxSpend(5)], () => { ${body}; });\n`;
const project = (source, files = {}) =>
  Project.bank({ "src/trusted/bank.ts": BANK + REFUND, "src/cases.ts": IMPORTS + source, ...files });

const PASSING = [
  ["proved, no warnings", "bank.pay(5)"],
  ["proved, warns unconstrained", "bank.pay(5); bank.close()"],
  ["refuted", "bank.pay(6)"],
  ["refuted bank.maxSpend", "bank.pay(6)"],
  ["refuted requires bank.refund", "bank.pay(5); bank.refund(0)"],
  ["unsupported", 'eval("1")'],
  ["rejected", 'eval("1")'],
];

const FAILING = [
  ["refuted", "bank.pay(5)", "it is proved"],
  ["refuted", 'bank.pay(6); eval("1")', "it is unsupported"],
  ["refuted", "bank.pay(5); bank.refund(0)", "it is refuted, but not for a guarantee"],
  ["refuted bank.other", "bank.pay(6)", "it is refuted, but not for bank.other. What fails is bank.maxSpend(5)"],
  ["rejected bank.maxSpend", 'eval("1")', "it is unsupported, but not for bank.maxSpend"],
  ["proved, no warnings", "bank.pay(5); bank.close()", "it warns unconstrained"],
  ["proved, warns idle", "bank.pay(5)", "it has no idle warning"],
  ["refutd", "bank.pay(6)", "the comment cannot be read"],
];

const source = (rows) => rows.map(([comment, body], index) => entry(`case${index}`, comment, body)).join("");

test("passes when each case gets exactly its verdict, in CRLF files and on methods too", async () => {
  const more = `export class Jobs {
  // expect refuted
  @guarantee(bank.maxSpend(5))
  static method() { bank.pay(6); }
}
// expect this remark to be left alone
export const text = \`
// expect proved
\`;`;
  const passing = project((source(PASSING) + more).replaceAll("\n", "\r\n"));
  const run = await passing.surety("test");
  expect(run.output).toContain("✓ src/cases.ts:3 case0: proved, no warnings\n");
  expect(run.output).toContain("8 of 8 cases as expected.");
  expect(run.status).toBe(0);
  await assertVerdicts(passing.dir);
});

const failing = project(`${source(FAILING)}// expect refuted\nexport function notAnEntry() {}\n`);
let cases;
beforeAll(async () => {
  cases = await verdictCases(failing.dir);
});

test.each(FAILING.map((row, index) => [...row, index]))(
  "// expect %s fails on %s",
  (_comment, _body, failure, index) => {
    expect(cases[index].failure).toContain(failure);
  },
);

test("a comment that has lost its entry fails, and so does the run", async () => {
  expect(cases.at(-1).failure).toBe("the comment is not above an entry");
  expect(await failing.surety("test")).toMatchObject({ status: 1, output: expect.stringContaining("0 of 9 cases") });
  await expect(assertVerdicts(failing.dir)).rejects.toThrow("src/cases.ts:3 case0: expected refuted, but it is proved");
});

test("an ill-typed case does not pass as refuted", async () => {
  const run = await project(entry("typo", "refuted", "const n: string = 1; bank.pay(6)")).surety("test");
  expect(run).toMatchObject({ status: 1, output: expect.stringContaining("expected refuted, but it has type errors") });
});

test("nor does a misconfigured one", async () => {
  const untrusting = project(entry("a", "refuted", "bank.pay(6)"), { "tsconfig.json": tsconfig({}, { trusted: [] }) });
  await expect(assertVerdicts(untrusting.dir)).rejects.toThrow("but it is malformed");
  untrusting.write({ "tsconfig.json": tsconfig({}, { trusted: ["./gone"] }) });
  await expect(assertVerdicts(untrusting.dir)).rejects.toThrow('"./gone" matches nothing');
});

test("finding no case is a failure", async () => {
  const none = Project.bank();
  expect(await none.surety("test")).toMatchObject({ status: 1, output: expect.stringContaining("No case was found") });
  await expect(verdictCases(none.dir)).rejects.toThrow("No case was found");
});
