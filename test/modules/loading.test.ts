import { expect, test } from "vitest";
import { Project, tsconfig } from "../build/project.js";
import { errorsOf, job, outcomesOf, projectOf } from "./support.js";

const FEE = "export const FEE: number = 400;";
const barrel = (...names) => names.map((name) => `export * from "./${name}.js";`).join("\n");
const READS_EARLY = 'import { FEE } from "./index.js";\nconst fee = read();';
const READ = "function read(): number { try { return FEE ?? 900; } catch { return 900; } }";
const IN_A_FIELD = `import { guarantee } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { FEE } from "./index.js";
class Service {
  private readonly fees = [read()];
  @guarantee(bank.maxSpend(500)) run() { bank.pay(this.fees[0]!); }
}
const service = new Service();
export const job = () => service.run();
${READ}`;

const CASES = {
  inOrder: { index: barrel("fee", "job"), fee: FEE, job: job(READS_EARLY, "fee", READ) },
  outOfOrder: { index: barrel("job", "fee"), fee: FEE, job: job(READS_EARLY, "fee", READ) },
  fieldInOrder: { index: barrel("fee", "job"), fee: FEE, job: IN_A_FIELD },
  fieldOutOfOrder: { index: barrel("job", "fee"), fee: FEE, job: IN_A_FIELD },
  fieldInOneFile: { index: `${IN_A_FIELD.replace('import { FEE } from "./index.js";', "")}\n${FEE}` },
  readInARun: { index: barrel("job", "fee"), fee: FEE, job: job('import { FEE } from "./index.js";', "FEE") },
  calledEarly: { index: job("", "read()", `job();\n${FEE}\n${READ}`) },
  calledLast: { index: job("", "read()", `console.log("");\n${FEE}\n${READ}\njob();\ndeclare const console: any;`) },
  list: { index: job("export const FEES = { all: [400] };", "FEES.all[0]!") },
  returned: { index: job("const FEES = [400];\nexport const fees = () => FEES;", "FEES[0]!") },
  staticField: { index: job("export class Fees { static usual = 400; }", "Fees.usual") },
  method: { index: job("export class Fees { usual() { return 400; } }", "new Fees().usual()") },
  called: { index: job("export function fee() { return 400; }", "fee.call(null)") },
  borrowed: { index: job("export class Fees { usual() { return 400; } }", "new Fees().usual.call(null)") },
  promise: { index: job("export const ready = Promise.resolve();", "(void ready.then(() => {}), 400)") },
  variable: { index: job("export let fee = 400;", "fee") },
};
const MEDDLING = {
  list: "it.FEES.all[0] = 900",
  returned: "it.fees().unshift(900)",
  staticField: "it.Fees.usual = 900",
  method: "it.Fees.prototype.usual = () => 900",
  called: "it.fee.call = () => 900",
  borrowed: "it.Fees.prototype.usual.call = () => 900",
  promise: "it.ready.then = () => {}",
  variable: 'Reflect.set(it, "fee", 900)',
};

test.each([
  ["module", "es2022"],
  ["commonjs", "es2017"],
])("as %s, a run opens only if its constants were set in time, and are unchanged", async (type, target) => {
  const project = projectOf(CASES, { manifest: { type }, target });
  expect(await errorsOf(project)).toEqual({});
  const scripts = Object.keys(CASES).flatMap((name) => [
    [name, `(await load("${name}/index")).job()`],
    ...(name in MEDDLING
      ? [[`${name} changed`, `const it = await load("${name}/index"); ${MEDDLING[name]}; it.job()`]]
      : []),
  ]);
  const changed = expect.stringContaining("code that the proof did not see has changed");
  expect(await outcomesOf(project, Object.fromEntries(scripts))).toEqual({
    ...Object.fromEntries(scripts.map(([name]) => [name, name.endsWith("changed") ? changed : "paid 400"])),
    outOfOrder: expect.stringContaining("job cannot run: FEE was read before it was set"),
    fieldOutOfOrder: expect.stringContaining("Service.run cannot run: FEE was read before it was set"),
    fieldInOneFile: expect.stringContaining("Service.run cannot run: FEE was read before it was set"),
    calledEarly: expect.stringContaining("job cannot run: it was called before FEE was set"),
    "variable changed": type === "module" ? "paid 400" : changed,
  });
});

test("a run is refused if CommonJS has kept an export as it was in the middle of a cycle", async () => {
  const uses = (imports) => job(imports, "read()", READ);
  const cases = {
    stars: {
      first: barrel("index", "fee"),
      index: barrel("first"),
      fee: FEE,
      job: uses('import { FEE } from "./index.js";'),
    },
    copied: {
      first: 'import "./index.js";\nexport default 400 as number;',
      index: 'import FEE from "./first.js";\nexport { FEE };',
      job: uses('import { FEE } from "./index.js";'),
    },
    replaced: {
      first: 'import "./job.js";\nconst all = { FEE: 400 };\nexport = all;',
      job: uses('import all = require("./first.js");').replace("return FEE", "return all.FEE"),
    },
  };
  const project = projectOf(cases, { manifest: { type: "commonjs" } });
  expect(await errorsOf(project)).toEqual({});
  const names = Object.keys(cases);
  const from = (first) =>
    Object.fromEntries(
      names.map((name) => [name, `await load("${name}/${first}"); (await load("${name}/job")).job()`]),
    );
  const each = (outcome) => Object.fromEntries(names.map((name) => [name, outcome]));
  expect(await outcomesOf(project, from("job"))).toEqual(each("paid 400"));
  expect(await outcomesOf(project, from("first"))).toEqual(each(expect.stringContaining("was read before it was set")));
});

test("a built package's constant is refused if it may have been read too early", async () => {
  const project = projectOf({
    early: { index: job('import { early } from "fees";', "early") },
    late: { index: job('import { late } from "fees";', "late") },
    cyclic: { index: job('import { cyclic } from "fees";', "cyclic") },
  });
  project.write({
    "node_modules/fees/package.json": '{ "name": "fees", "type": "module", "exports": "./out/index.js" }',
    "node_modules/fees/tsconfig.json": tsconfig({ declaration: true }, { trusted: [] }),
    "node_modules/fees/src/index.ts": `${barrel("cyclic")}\nexport const early = read();\n${FEE}\nexport const late = read();\n${READ}`,
    "node_modules/fees/src/cyclic.ts": `import { FEE } from "./index.js";\nexport const cyclic = read();\n${READ}`,
  });
  expect(await errorsOf(project, "-p", "node_modules/fees")).toEqual({});
  const early = expect.stringMatching(/^TS990003: .*`FEE` may be read before it is set/);
  expect(await errorsOf(project)).toEqual({ early, cyclic: early });
});

test("the constants of a program with hundreds of modules stay constants", async () => {
  const fillers = Array.from({ length: 200 }, (_, index) => [`src/a/${index}.ts`, "export const list = [1];"]);
  const fee = "export const FEES = [400];\nexport const fee = () => FEES[0]!;";
  expect(await errorsOf(Project.bank({ ...Object.fromEntries(fillers), "src/fee.ts": fee }))).toEqual({});
});
