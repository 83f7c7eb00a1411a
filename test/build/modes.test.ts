import { describe, expect, test } from "vitest";
import { CLEAN, codes, fee, JOB, Project, receiptsIn, tsconfig } from "./project.js";

test("a failure shows the run and where the guarantee is stated, pretty or not", async () => {
  const project = Project.bank({ "src/fee.ts": fee(501) });
  const plain = await project.tspc("--noEmit");
  expect(plain.output).toMatch(
    /\n {2}bank\.pay\(501\) +total 501\n {2}src\/job\.ts:5:35 - the guarantee is stated here\n/,
  );
  const pretty = await project.tspc("--noEmit", "--pretty");
  expect(pretty.output.match(/the guarantee is stated here/g)).toHaveLength(1);
  expect(pretty.output).toContain("~".repeat("bank.maxSpend(500)".length));
});

const DECORATED = `import { guarantee } from "ts-surety";
import * as bank from "./trusted/bank.js";

export class Billing {
  @guarantee(bank.maxSpend(500))
  @guarantee(bank.maxSpend(100))
  static monthly() {
    bank.pay(70);
  }

  @guarantee(bank.maxSpend(10))
  daily() {
    bank.pay(7);
  }
}
Billing.monthly();
new Billing().daily();
`;

test.each([
  ["module", false],
  ["module", true],
  ["commonjs", false],
  ["commonjs", true],
])("runs as %s, with experimentalDecorators %s", async (type, experimentalDecorators) => {
  const project = Project.bank({
    "package.json": JSON.stringify({ type }),
    "tsconfig.json": tsconfig({ experimentalDecorators, skipLibCheck: false }),
    "src/billing.ts": DECORATED,
  });
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(project.read("out/job.js").includes('require("ts-surety")')).toBe(type === "commonjs");
  expect(await project.node("out/main.js")).toMatchObject({ status: 0, output: "paid 400\n" });
  expect(await project.node("out/billing.js")).toMatchObject({ status: 0, output: "paid 70\npaid 7\n" });
});

test("output of stock tsc refuses to run, and names the fix", async () => {
  const project = Project.bank();
  expect(await project.tsc()).toMatchObject(CLEAN);
  const run = await project.node("out/main.js");
  expect(run.output).toMatch(
    /^SuretyError: .*has no receipt. Build with `tspc`.*"ts-surety\/transformer" in the tsconfig's "plugins"/m,
  );
  expect(run.output).toContain("code: 'no-receipt'");
  expect(run.stdout).toBe("");
});

test("the monitor stops an amount raised in emitted code before the body runs", async () => {
  const project = Project.bank();
  expect(await project.tspc()).toMatchObject(CLEAN);
  const run = await project.edit("out/fee.js", "400", "4000").node("out/main.js");
  expect(run.output).toContain("code: 'guarantee'");
  expect(run.stdout).toBe("");
});

test("source maps lead to the right line and column, on and after a receipt's line", async () => {
  const line = 'export const idle = guaranteed([bank.maxSpend(0)], () => {}); throw new Error("here");';
  const project = Project.bank({ "tsconfig.json": tsconfig({ sourceMap: true }), "src/job.ts": `${JOB}${line}\n` });
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(receiptsIn(project.read("out/job.js"))).toHaveLength(2);
  const run = await project.node("--enable-source-maps", "out/job.js");
  expect(run.output).toContain(`job.ts:8:${line.indexOf("new Error") + 1}`);
});

describe("type errors", () => {
  const OTHER = "export const other = guaranteed([bank.maxSpend(5)], () => { const n: string = 1; bank.pay(1); });\n";

  test.each([[[]], [["--noCheck"]]])("cost only the ill-typed entry its receipt %j", async (flags) => {
    const project = Project.bank({ "src/job.ts": JOB + OTHER });
    expect(codes(await project.tspc(...flags))).toEqual(["error 2322"]);
    expect(receiptsIn(project.read("out/job.js")).map(({ entry }) => entry.name)).toEqual(["payFee"]);
  });

  test("in a helper cost its callers theirs", async () => {
    const project = Project.bank({ "src/fee.ts": "export function fee(): string {\n  return 400;\n}\n" });
    project.edit("src/job.ts", "fee())", "fee() as never)");
    expect(codes(await project.tspc())).toEqual(["error 2322"]);
    expect(receiptsIn(project.read("out/job.js"))).toEqual([]);
  });

  test("are not hidden by a failed proof", async () => {
    const project = Project.bank({ "src/fee.ts": fee(501), "src/else.ts": "export const n: string = 1;\n" });
    expect(codes(await project.tspc("--noEmit"))).toEqual(["error 2322", "error 990001"]);
  });
});

test("a warning is printed and builds; under strict it fails and costs the receipt", async () => {
  const project = Project.bank().edit("src/job.ts", "bank.pay(fee());", "bank.pay(fee());\n  bank.close();");
  const lenient = await project.tspc();
  expect([lenient.status, codes(lenient)]).toEqual([0, ["warning 990011"]]);
  expect(receiptsIn(project.read("out/job.js"))[0].warnings).toMatchObject([{ kind: "unconstrained" }]);

  const strict = await project.write({ "tsconfig.json": tsconfig({}, { strict: true }) }).tspc();
  expect([strict.status, codes(strict)]).toEqual([2, ["error 990011"]]);
  expect(receiptsIn(project.read("out/job.js"))).toEqual([]);
});

test("under a patched language service, nothing is proved or printed until a file is emitted", async () => {
  const project = Project.bank().edit("src/job.ts", "fee());", "fee()); bank.close();");
  const script = `const ts = require("ts-patch/compiler"), fs = require("node:fs");
    const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(require("node:path").resolve("tsconfig.json"), {}, ts.sys);
    const service = ts.createLanguageService({
      ...ts.sys,
      useCaseSensitiveFileNames: () => true,
      getCompilationSettings: () => options,
      getScriptFileNames: () => fileNames,
      getScriptVersion: () => "1",
      getScriptSnapshot: (file) => (fs.existsSync(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
      getDefaultLibFileName: ts.getDefaultLibFilePath,
    });
    service.getSemanticDiagnostics("src/job.ts");
    console.log(fs.existsSync("node_modules/.cache/ts-surety"));
    console.log(service.getEmitOutput("src/job.ts").outputFiles[0].text);`;
  const run = await project.node("-e", script);
  expect(run.stdout).toMatch(/^false\nimport /);
  expect([receiptsIn(run.stdout).length, codes(run)]).toEqual([1, ["warning 990011"]]);
});

test("a build that can have no attestation says so", async () => {
  const amd = { module: "amd", moduleResolution: "node10", ignoreDeprecations: "6.0", outFile: "out/app.js" };
  const build = await Project.bank({ "tsconfig.json": tsconfig(amd) }).tspc();
  expect([build.status, codes(build)]).toEqual([0, ["warning 990025"]]);
  expect(build.output).toContain('A build with "outFile" gets no attestation');
});
