// A rule that could never be broken is an error, and a pin covers all that can loosen its layer.
import { beforeAll, describe, expect, test } from "vitest";
import { usesTesting } from "../../transformer/attest/testing.js";
import { readPolicy } from "../../transformer/attest/policy.js";
import { verify } from "../../transformer/attest/verify.js";
import { BANK, Project, receiptsIn, tsconfig } from "../build/project.js";

const LAYER = "src/trusted/bank.ts";
const LIMITS = "src/trusted/limits.ts";

const project = Project.bank({
  "tsconfig.json": tsconfig({ types: ["node"], incremental: true }),
  [LAYER]: `import { isSmall } from "../small.js";\nimport "./limits.js";\n${BANK}
    export const onlySmall = contract("bank.onlySmall", () => calls(pay).every((amount) => isSmall(amount)));`,
  [LIMITS]: "export const MOST = 1000;",
  "src/small.ts": 'import { SMALL } from "./sizes.js";\nexport const isSmall = (n: number): boolean => n <= SMALL;',
  "src/sizes.ts": "export const SMALL = 500;",
  "src/trusted/shop.ts": `import { adopt, effect } from "ts-surety";
    const orders = { find: async (): Promise<number> => 1, drop: async (): Promise<void> => {} };
    export const shop = adopt("shop", { orders }, { benign: ["*.find"] });
    export const legacy = adopt("legacy", { wipe: async (): Promise<void> => {} }, { outsideRuns: "allow" });
    export const erase = effect("fs.erase", (): void => {});`,
  "src/purge.ts": `import { guaranteed } from "ts-surety";
    import * as db from "ts-surety/layers/db";
    import { shop } from "./trusted/shop.js";
    export const purge = guaranteed([db.onlyTables(["orders"])], async () => {
      await shop.orders.find();
      await db.remove({ table: "orders", where: {}, maxRows: 1000 });
    });`,
});
const build = async () => {
  const { status, output } = await project.tspc();
  expect(status, output).toBe(0);
};
const read = (text) => readPolicy(project.write({ "policy.json": text }).path("policy.json"));
const faults = (policy) => verify(project.path("out"), [], read(JSON.stringify({ version: 1, ...policy }))).faults;

beforeAll(build);

describe("a name", () => {
  test.each([
    ["db.delete", "can reach db.delete"],
    ["db.remove", "can reach db.delete"],
    ["shop.*.find", "can reach shop.*.find"],
    ["Bank.Pay", 'the effect "Bank.Pay", which no layer of this build has. Did you mean "bank.pay"?'],
    ["bank.pay ", 'Did you mean "bank.pay"?'],
    ["bank.closed", 'Did you mean "bank.close"?'],
    ["bank.maxSpend", "no layer of this build has"],
    ["shop", "no layer of this build has"],
    ["shop.orders", "no layer of this build has"],
    ["shop.orders.Drop", "no layer of this build has"],
    ["shop.*.delete", "no layer of this build has"],
    ["fs.remove", "no layer of this build has"],
  ])("%j is refused", (name, message) => {
    expect(faults({ forbidEffects: [name] })).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    "bank.close",
    "shop.orders.drop",
    "*.*.drop",
    "db.selectRows",
    "db.transaction",
    "process.run",
    "http.fetch",
  ])("%j is known, and not reached", (name) => expect(faults({ forbidEffects: [name] })).toEqual([]));

  test("that is documented makes its demands", () => {
    const effects = [{ name: "db.remove", guarantees: [{ name: "db.rowsAffectedAtMost", args: [1] }] }];
    expect(faults({ effects })).toEqual([expect.stringContaining("does not guarantee db.rowsAffectedAtMost(1)")]);
  });

  test("of a contract is held to the layers, even in a rule that applies to no entry", () => {
    const demanding = (name) => faults({ effects: [{ name: "bank.close", guarantees: [{ name, args: [] }] }] });
    expect(demanding("bank.onlySmall")).toEqual([]);
    expect(demanding("bank.onlysmall")).toEqual([expect.stringContaining('the contract "bank.onlysmall"')]);
  });

  test("that code outside any run may call is refused, unless the policy accepts that", () => {
    const forbidEffects = ["legacy.wipe"];
    expect(faults({ forbidEffects })).toEqual([expect.stringContaining("which code outside any run may call")]);
    expect(faults({ forbidEffects, refuseOutsideRuns: false })).toEqual([]);
  });

  test("may be absent if the policy says so, but not misspelt", () => {
    const absent = (name) => faults({ forbidEffects: [name], mayBeAbsent: [name] });
    expect(absent("vault.open")).toEqual([]);
    expect(absent("bank.Pay")).toEqual([expect.stringContaining('Did you mean "bank.pay"?')]);
    expect(absent("bank.pay")).toEqual([expect.stringContaining("can reach bank.pay")]);
  });
});

describe("a policy's text", () => {
  test("may have comments and final commas", () => {
    const text = '// Payments\n{ "version": 1, /* never */ "forbidEffects": ["a//b",], }';
    expect(read(text).forbidEffects).toEqual(["a//b"]);
  });

  test.each([
    [
      '{ "version": 1, "forbidEffects": ["a"],\n"forbid\\u0045ffects": [] }',
      '"forbidEffects" is given again on line 2',
    ],
    ['{ "version": 1, "effects": [{ "name": "a", "name": "b", "guarantees": [] }] }', '"name" is given again'],
    ['{ "version": 1 }\n{ "version": 1 }', "It is not JSON"],
    ["", "It is not JSON"],
  ])("%j is refused", (text, message) => expect(() => read(text)).toThrow(message));
});

test.each([
  ['import { runUnproved as run } from "ts-surety/testing";', true],
  ["const { stub } = require('ts-surety/testing');", true],
  ["await import(`../node_modules/ts-surety/dist/runtime/testing/unproved.js`);", true],
  ["throw new E(`${e} is refused while SURETY_PUBLIC_KEYS is set. Unset it for tests.`)", true],
  ['// Tests import "ts-surety/testing".\nconsole.log("Use ts-surety/testing in tests.");', false],
])("whether %j uses the test helpers is %s", (script, expected) => expect(usesTesting(script)).toBe(expected));

test("a pin covers the files that its layer imports, and shipped code may not use the test helpers", async () => {
  const { code: _code, ...layers } = receiptsIn(project.read("out/job.js"))[0].digests;
  expect(faults({ layers })).toEqual([]);
  expect(faults({ layers: { [LAYER]: layers[LAYER] } })).toEqual([
    `The pinned layer ${LAYER} imports ${LIMITS}, which the policy must pin too. Its digest is ${layers[LIMITS]}.`,
  ]);

  project.edit("src/sizes.ts", "500", "5000");
  project.write({ "src/test/round.ts": 'export { runUnproved } from "ts-surety/testing";' });
  await build();
  expect(faults({})).toEqual([expect.stringContaining("round.js uses ts-surety/testing")]);
  expect(faults({ layers, allowTesting: [project.path("out/test")] })).toEqual([
    expect.stringContaining(`The layer ${LAYER}, with the untrusted files that it imports, is not the one`),
  ]);
});
