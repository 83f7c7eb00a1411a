// A refuted entry, a proved one and a type error, one after another in one folder, through every way to build.
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { readAttestation } from "../../transformer/attest/attestation.js";
import { fee, Project, ROOT, tsconfig } from "./project.js";
import { PATCHER, WAYS } from "./ways.js";

/** The verdict turns on a file two imports away, and the door needs a mark in till.ts, which holds no entry. */
const SOURCES = {
  "src/till.ts": `import { fee } from "./fee";
import * as bank from "./trusted/bank";

export class Till {
  take() {
    bank.pay(fee());
  }
}
`,
  "src/job.ts": `import { guaranteed } from "ts-surety";
import type { Till } from "./till";
import * as bank from "./trusted/bank";

export function jobFor(till: Till) {
  const payFee = guaranteed([bank.maxSpend(500)], () => till.take());
  return payFee;
}
`,
  "src/main.ts": 'import { jobFor } from "./job";\nimport { Till } from "./till";\n\njobFor(new Till())();\n',
};

const REFUTED = /till\.ts\W+6\W+5\W+error TS990001: \S*payFee can break bank\.maxSpend\(500\)[^]*total 501/;
const ILL_TYPED = /fee\.ts\W+2\W+3\W+error TS2322: Type 'string' is not assignable to type 'number'/;

const TOOLS = [
  "@rollup/plugin-typescript",
  "esbuild",
  "rollup",
  "ts-jest",
  "ts-loader",
  "tslib",
  "vite",
  "vitest",
  "webpack",
];

function projectFor({ files, options }) {
  const project = Project.bank({
    ...SOURCES,
    "package.json": "{}",
    "tsconfig.json": tsconfig({ module: "commonjs", ...options }),
    "patched.cjs": PATCHER,
    ...files,
  });
  for (const name of TOOLS) link(`${ROOT}/node_modules/${name}`, project.path(`node_modules/${name}`));
  project.env.SURETY_CACHE_DIR = project.path("../../proofs");
  return project;
}

async function build(project, { args, main, attests }, amount) {
  const { status, output } = await project.write({ "src/fee.ts": fee(amount) }).node(...args);
  const ran = main && project.has(main) ? (await project.node(main)).output : "";
  const attestation = `${attests}/surety.intoto.json`;
  const receipts = project.has(attestation) ? readAttestation(project.path(attestation)).predicate.receipts : [];
  return {
    passed: status === 0,
    output: stripVTControlCharacters(output),
    // An entry pays only if it has its receipt, and its till the mark.
    paid: /paid \d+/.exec(main ? ran : output)?.[0] ?? "nothing",
    attested: receipts.flatMap(({ contracts }) => contracts.map(({ name }) => name)),
  };
}

test.each(Object.entries(WAYS))("%s", async (_, way) => {
  const project = projectFor(way);
  const failed = (message) => ({ passed: false, output: expect.stringMatching(message), attested: [] });

  expect(await build(project, way, 501)).toEqual({ ...failed(REFUTED), paid: "nothing" });
  if (way.onlyChecks || way.writesNothingOnError) expect(project.has("out")).toBe(false);

  expect(await build(project, way, 400)).toEqual({
    passed: true,
    output: expect.not.stringMatching(/TS\d+/),
    paid: way.onlyChecks ? "nothing" : "paid 400",
    attested: way.attests ? ["bank.maxSpend"] : [],
  });

  // Some leave the last good output in place.
  const paid = expect.toBeOneOf(["nothing", "paid 400"]);
  const attested = way.keepsLastBundle ? ["bank.maxSpend"] : [];
  expect(await build(project, way, '"300"')).toEqual({ ...failed(ILL_TYPED), paid, attested });
});

test("a host that compiles only what is imported still has the whole project proved", async () => {
  const project = projectFor({
    files: {
      "src/fee.ts": "export const FEES = { late: 400 };\nexport const fee = (): number => FEES.late;\n",
      "src/raise.ts": 'import { FEES } from "./fee";\nFEES.late = 501;\n',
    },
  });
  const run = await project.node(...WAYS["ts-node"].args);
  expect(run).toMatchObject({ status: 1, stdout: "", output: expect.stringMatching(/error TS99000[12]: \S*payFee/) });
});

test("Jest's cache does not keep a file from the marks that a new entry needs", async () => {
  const project = projectFor(WAYS.Jest).write({ "src/job.ts": "export const jobFor = (_: unknown) => () => {};\n" });
  expect(await build(project, WAYS.Jest, 400)).toMatchObject({ passed: true, paid: "nothing" });
  expect(await build(project.write({ "src/job.ts": SOURCES["src/job.ts"] }), WAYS.Jest, 400)).toMatchObject({
    passed: true,
    paid: "paid 400",
  });
});
