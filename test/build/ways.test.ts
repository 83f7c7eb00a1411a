// A refuted entry, a proved one and a type error, one after another in one folder, through every way to build.
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { link, linkToolchain } from "../../scripts/scratch-project.mjs";
import { verify } from "../../transformer/attest/verify.js";
import { BANK, fee, Project, ROOT, tsconfig } from "./project.js";
import { projectWithTools } from "./tools.js";
import { NEST, PATCHER, WAYS } from "./ways.js";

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

const PROOFS = new Project("proofs").dir;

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

async function projectFor({ files, options, needsTools }) {
  const project = needsTools ? await projectWithTools() : new Project();
  if (!needsTools) {
    linkToolchain(project.dir);
    for (const name of TOOLS) link(`${ROOT}/node_modules/${name}`, project.path(`node_modules/${name}`));
  }
  project.env.SURETY_CACHE_DIR = PROOFS;
  return project.write({
    ...SOURCES,
    "src/trusted/bank.ts": BANK,
    "src/fee.ts": fee(400),
    "package.json": "{}",
    "tsconfig.json": tsconfig({ module: "commonjs", ...options }),
    "patched.cjs": PATCHER,
    ...files,
  });
}

async function build(project, { args, main, attests }, amount) {
  const { status, output } = await project.write({ "src/fee.ts": fee(amount) }).node(...args);
  const ran = main && project.has(main) ? (await project.node(main)).output : "";
  const isAttested = project.has(`${attests}/surety.intoto.json`);
  const { faults = [], receipts = [] } = isAttested ? verify(project.path(attests)) : {};
  expect(faults).toEqual([]);
  return {
    passed: status === 0,
    output: stripVTControlCharacters(output),
    // An entry pays only if it has its receipt, and its till the mark.
    paid: /paid \d+/.exec(main ? ran : output)?.[0] ?? "nothing",
    attested: receipts.flatMap(({ contracts }) => contracts.map(({ name }) => name)),
  };
}

test.each(Object.entries(WAYS))("%s", async (_, way) => {
  const project = await projectFor(way);
  const failed = (message) => ({ passed: false, output: expect.stringMatching(message), attested: [] });

  expect(await build(project, way, 501)).toEqual({ ...failed(REFUTED), paid: "nothing" });
  if (way.onlyChecks || way.writesNothingOnError) expect(project.has("out")).toBe(false);

  expect(await build(project, way, 400)).toEqual({
    passed: true,
    output: expect.not.stringMatching(/TS\d+/),
    paid: way.onlyChecks ? "nothing" : "paid 400",
    attested: way.attests ? Array(way.entries ?? 1).fill("bank.maxSpend") : [],
  });
  if (way.skipsTypeError) return;

  // Some leave the last good output in place.
  const paid = expect.toBeOneOf(["nothing", "paid 400"]);
  const attested = way.keepsLastBundle ? ["bank.maxSpend"] : [];
  expect(await build(project, way, '"300"')).toEqual({ ...failed(ILL_TYPED), paid, attested });
});

test("a host that compiles only what is imported still has the whole project proved", async () => {
  const project = await projectFor({
    files: {
      "src/fee.ts": "export const FEES = { late: 400 };\nexport const fee = (): number => FEES.late;\n",
      "src/raise.ts": 'import { FEES } from "./fee";\nFEES.late = 501;\n',
    },
  });
  const run = await project.node(...WAYS["ts-node"].args);
  expect(run).toMatchObject({ status: 1, stdout: "", output: expect.stringMatching(/error TS99000[12]: \S*payFee/) });
});

test("Jest's cache does not keep a file from the marks that a new entry needs", async () => {
  const project = (await projectFor(WAYS.Jest)).write({
    "src/job.ts": "export const jobFor = (_: unknown) => () => {};\n",
  });
  expect(await build(project, WAYS.Jest, 400)).toMatchObject({ passed: true, paid: "nothing" });
  expect(await build(project.write({ "src/job.ts": SOURCES["src/job.ts"] }), WAYS.Jest, 400)).toMatchObject({
    passed: true,
    paid: "paid 400",
  });
});

test("under Nest's SWC builder no entry runs, and the doctor says why", async () => {
  const files = { "nest-cli.json": '{ "compilerOptions": { "builder": "swc" } }' };
  const project = await projectFor({ needsTools: true, files, options: { rootDir: undefined, outDir: "dist" } });
  expect(await project.node(NEST, "build")).toMatchObject({ status: 0 });
  const refused = { status: 1, stdout: "", output: expect.stringMatching(/has no receipt.*surety doctor/) };
  expect(await project.node("dist/main.js")).toMatchObject(refused);
  const advice = expect.stringMatching(/SWC builder takes no plugin.*Use its "tsc" builder/);
  expect(await project.surety("doctor")).toMatchObject({ status: 1, output: advice });
});

test("Next's development server takes an edited layer, and stops at a refuted entry until it is mended", async () => {
  const { stdout, output } = await (await projectFor(WAYS["Next.js"])).node("develop.cjs");
  const mended = ["500 nothing", "200 paid out 300"];
  const outcomes = ["200 paid 400", "200 paid out 400", ...mended, ...mended];
  expect(stdout.match(/(?<=^> ).*/gm), output).toEqual(outcomes);
  expect(stripVTControlCharacters(output)).toMatch(REFUTED);
});

test.each([
  ["Rspack", "build.cjs", "resolve: {", 'resolve: { alias: { "./fee": __dirname + "/high.ts" },'],
  ["Next.js", "next.config.mjs", "agentRules", 'turbopack: { resolveAlias: { "@/fee": "./high.ts" } }, agentRules'],
])("%s fails if its alias takes an import elsewhere than the proof did", async (name, config, from, to) => {
  const project = (await projectFor(WAYS[name])).write({ "high.ts": fee(499) }).edit(config, from, to);
  if (name === "Next.js") project.edit("src/till.ts", "./fee", "@/fee");
  const output = expect.stringMatching(/till\.ts was proved with src\/fee\.ts .* but the bundle has high\.ts/);
  expect(await build(project, WAYS[name], 400)).toEqual({ passed: false, output, paid: "nothing", attested: [] });
});

test("Next.js fails at a refuted entry though no route imports any", async () => {
  const project = await projectFor(WAYS["Next.js"]);
  for (const file of ["actions.ts", "pay"]) project.remove(`src/app/${file}`);
  project.write({ "src/app/page.tsx": "export default () => null;\n" });
  const failed = { passed: false, output: expect.stringMatching(REFUTED), attested: [] };
  expect(await build(project, { ...WAYS["Next.js"], main: undefined }, 501)).toMatchObject(failed);
});
