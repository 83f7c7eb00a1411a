import { expect, test } from "vitest";
import { codes, Project, receiptsIn, tsconfig } from "../build/project.js";

const HEAD = 'import { allOf, calls, contract, effect, state } from "ts-surety";\n';
const counted = (name) => `export const few = contract("${name}.few", () => calls(act).count().atMost(1));\n`;
const spec = (text) => (name) =>
  `export const act = effect("${name}.act", (n: number): number => n, ${text});\n${counted(name)}`;
const named = (params, claim, options) => (name) =>
  `export const act = effect("${name}.act", (${params}): void => {}, ${options});
export const only = contract("${name}.only", (names: string[]) => calls(act).every(${claim}));\n`;
const claiming =
  (claim, before = "") =>
  (name) =>
    `export const act = effect("${name}.act", (n: number): void => {});
export const only = contract("${name}.only", (limit: number) => calls(act).every(${claim}));\n${before}`;
const UNCHECKED =
  "with names, but nothing checks that they name anything. Declare it in `identifiers`, with `known`, `exists` or `quiet`.";
const PURE = "Use only its arguments and constants.";

/** By layer: the faulty one, its clean twin, and the one finding, with its line. */
const CASES = {
  zone: [
    named("zone: string", "(zone) => names.includes(zone)", "{}"),
    named(
      "zone: string",
      "(zone) => names.includes(zone)",
      "{ identifiers: { zone: { of: (zone) => zone, known: () => [] } } }",
    ),
    [2, "identifiers", `A contract compares argument 1 of zone.act ${UNCHECKED}`],
  ],
  field: [
    named(
      "call: { a: string; b: string }",
      "({ b }) => !names.includes(b)",
      '{ identifiers: { a: { of: ({ a }) => a, quiet: "x" } } }',
    ),
    named("call: { a: string; b: 'x' | 'y' }", "({ a, b }) => a !== '' && !names.includes(b)", "{}"),
    [2, "identifiers", `A contract compares \`b\` of argument 1 of field.act ${UNCHECKED}`],
  ],
  requires: [
    spec("{ requires: (n) => n > 5 && n < 3 }"),
    spec("{ requires: (n) => n > 3 && n < 5 }"),
    [2, "impossible", "The `requires` of requires.act can never hold, so every call is refused. Correct it."],
  ],
  ensures: [
    spec("{ requires: (n) => n < 0, ensures: (r, n) => r > 0 && r < n }"),
    spec("{ ensures: (r, n) => r > 0 && r < n }"),
    [2, "impossible", "The `ensures` of ensures.act can never hold, so no call can succeed. Correct it."],
  ],
  evals: [
    claiming('(n) => n < eval("limit")'),
    claiming("(n) => n < limit"),
    [3, "unreadable", expect.stringMatching(/^The prover cannot read a predicate of evals\.only: .*`eval`/)],
  ],
  dice: [
    spec("{ requires: (n) => n > Math.random() }"),
    spec("{ requires: (n) => n > Math.abs(-1) }"),
    [2, "impure", `The answer of the \`requires\` of dice.act depends on \`Math.random\`. ${PURE}`],
  ],
  setting: [
    claiming("(n) => n < cap()", "const cap = () => most;\nlet most = 1;\nexport const raise = () => most++;\n"),
    claiming("(n) => n < cap()", "const cap = () => most;\nconst most = 1;\n"),
    [4, "impure", `The answer of a predicate of setting.only depends on \`most\`, which can change. ${PURE}`],
  ],
  loose: [
    (name) => `export const act = effect("${name}.act", (): void => {});\n`,
    (name) => `const lit = state("${name}.lit", false);
export const act = effect("${name}.act", (): void => {}, { sets: () => lit.set("hall", true) });
export const look = effect("${name}.look", (): void => {}, { benign: true });
export const dark = contract("${name}.dark", () => lit.onExit((on) => !on));\n`,
    [
      2,
      "unselected",
      "No contract selects loose.act, so nothing is promised about it. Add one, state one of ts-surety/contracts over it, or mark the effect `benign`.",
    ],
  ],
  twice: [
    (name) => `${spec("{}")(name)}const more = { few: contract("${name}" + ".few", () => calls(act).none()) };\n`,
    (name) => `${spec("{}")(name)}export const alias = { few };\n`,
    [
      4,
      "duplicate",
      'Two contracts are named "twice.few": one at src/trusted/twice.ts:3:20, one at src/trusted/twice.ts:4:21. Rename one.',
    ],
  ],
};
const layers = (which) =>
  Object.fromEntries(Object.entries(CASES).map(([name, each]) => [`src/trusted/${name}.ts`, HEAD + each[which](name)]));
const HELPER = 'import * as bank from "./trusted/bank.js";\nexport function fee() {\n  bank.pay(1);\n  return 1;\n}\n';
const bank = (files) =>
  Project.bank({ "src/fee.ts": HELPER, ...files }).edit(
    "src/trusted/bank.ts",
    '"closed"))',
    '"closed"), { benign: true })',
  );

test("each fault gives exactly its finding", async () => {
  const project = bank({ ...layers(0), "src/stray.ts": HELPER });
  const { status, stdout } = await project.surety("lint", "--json");
  const found = JSON.parse(stdout).findings.map(({ file, line, rule, message }) => [file, line, rule, message]);
  const stray =
    "No entry reaches this call of bank.pay, so it would be refused. Make it from a function with guarantees.";
  expect(found).toEqual([
    ["src/stray.ts", 3, "outside-entry", stray],
    ...Object.keys(CASES)
      .sort()
      .map((name) => [`src/trusted/${name}.ts`, ...CASES[name][2]]),
  ]);
  expect(status).toBe(1);
});

test("their twins are clean", async () => {
  const output = "0 findings in 12 effects and 10 contracts.\n";
  expect(await bank(layers(1)).surety("lint")).toMatchObject({ status: 0, output });
});

test("the bundled layers are clean", async () => {
  const imports = ["db", "email", "env", "fs", "http", "process"].map((name) => `import "ts-surety/layers/${name}";\n`);
  const project = Project.bank({
    "tsconfig.json": tsconfig({}, { trusted: [] }, { include: ["src/all.ts"] }),
    "src/all.ts": imports.join(""),
  });
  const output = expect.stringMatching(/^0 findings in [1-9]\d effects and [1-9]\d contracts/);
  expect(await project.surety("lint")).toMatchObject({ status: 0, output });
});

test("a name that is declared twice fails the build, though no entry reads the second", async () => {
  const project = Project.bank({ "src/trusted/old.ts": `${HEAD}const pay = effect("bank.pay", (): void => {});\n` });
  const build = await project.tspc();
  expect(codes(build)).toEqual(["error 990024"]);
  expect(build.output).toContain(
    'Two effects are named "bank.pay": one at src/trusted/bank.ts:4:20, one at src/trusted/old.ts:2:13.',
  );
  expect(receiptsIn(project.read("out/job.js"))).toEqual([]);
});

test("so does one in a project with no entries, unless other code has changed the name", async () => {
  const project = Project.bank({
    "src/job.ts": "export {};\n",
    "src/main.ts": "export {};\n",
    "src/names.ts": 'export const names = { old: "bank.pay" };\n',
    "src/trusted/old.ts": `${HEAD}import { names } from "../names.js";\nconst pay = effect(names.old, (): void => {});\n`,
  });
  expect(codes(await project.tspc())).toEqual(["error 990024"]);
  project.write({ "src/job.ts": 'import { names } from "./names.js";\nnames.old = "bank.payOld";\n' });
  expect(codes(await project.tspc())).toEqual([]);
});
