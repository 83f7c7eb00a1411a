// Code that the project's own attestation does not list is still held to the gate.
import { beforeAll, expect, test } from "vitest";
import { canonicalJson } from "../../runtime/datum.js";
import { link } from "../../scripts/scratch-project.mjs";
import { embeddedReceipts } from "../../transformer/attest/embedded.js";
import { BANK, CLEAN, fee, Project, receiptsIn, tsconfig } from "../build/project.js";

const manifest = (name) => JSON.stringify({ name, type: "module", exports: "./out/index.js" });
const library = (plugin) => tsconfig({ declaration: true, resolveJsonModule: true }, plugin);

// The project imports `outer`, whose declarations do not mention `inner`, which has an entry.
const project = Project.bank({
  "inner/package.json": manifest("inner"),
  "inner/tsconfig.json": library({}),
  "inner/src/trusted/bank.ts": BANK.replaceAll('"bank.', '"vault.'),
  "inner/src/index.ts": `import { guaranteed } from "ts-surety";
    import * as vault from "./trusted/bank.js";
    export const drain = guaranteed([vault.maxSpend(9000)], () => vault.pay(9000));`,
  "outer/package.json": manifest("outer"),
  "outer/tsconfig.json": library({ trusted: [] }),
  "outer/src/index.ts": 'import { drain } from "inner";\nexport const start = (): void => drain();',
  "loose/tsconfig.json": library({ trusted: [] }),
  "loose/src/fee.json": '{ "amount": 400 }',
  "loose/src/fee.ts": `import data from "./fee.json" with { type: "json" };\n${fee("data.amount")}`,
  "src/fee.ts": 'export { fee } from "../loose/out/fee.js";',
  "src/main.ts": 'import { start } from "outer";\nstart();',
});
const under = (policy) =>
  project
    .write({ "policy.json": JSON.stringify({ version: 1, ...policy }) })
    .surety("verify", "out", "--policy", "policy.json");
const refused = (message) => ({ status: 1, output: expect.stringContaining(message) });
const spend = (limit) => [{ name: "vault.maxSpend", args: [limit] }];

beforeAll(async () => {
  for (const name of ["inner", "outer"]) link(project.path(name), project.path(`node_modules/${name}`));
  expect(await project.tspc("-b", "inner", "outer", "loose", ".")).toMatchObject(CLEAN);
}, 120_000);

test("an entry two packages away can meet a policy", async () => {
  expect(await under({ effects: [{ name: "vault.pay", guarantees: spend(9000) }] })).toMatchObject({ status: 0 });
});

test.each([
  [{ forbidEffects: ["vault.pay"] }, "drain (inner/out/index.js) can reach vault.pay"],
  [{ effects: [{ name: "vault.pay", guarantees: spend(100) }] }, "does not guarantee vault.maxSpend(100)"],
  [{ entries: [{ name: "drain", guarantees: spend(9000) }] }, "demands an entry drain, and none is proved"],
])("%j is refused for it", async (policy, message) => {
  expect(await under(policy)).toMatchObject(refused(message));
});

test.each(["loose/out/fee.js", "loose/out/fee.json"])("%s, which a proof read by its path, is pinned", async (file) => {
  project.edit(file, "amount", "other");
  expect(await under({})).toMatchObject(refused(`${file} has changed`));
  project.edit(file, "other", "amount");
});

test("a diff shows the entries of a package, or says that it could not", async () => {
  const diff = async () => (await project.surety("diff", "other.json", "out")).stdout;
  const envelope = JSON.parse(project.read("out/surety.intoto.json"));
  const withDependencies = (change) => {
    const statement = JSON.parse(Buffer.from(envelope.payload, "base64"));
    statement.predicate.dependencies = change(statement.predicate.dependencies);
    const payload = Buffer.from(JSON.stringify(statement)).toString("base64");
    project.write({ "other.json": JSON.stringify({ ...envelope, payload }) });
  };
  withDependencies((all) => all);
  expect(await diff()).toContain("No entry, effect, guarantee or assumption changed.");
  withDependencies((all) => all.filter(({ route }) => route.at(-1) !== "inner"));
  expect(await diff()).toContain("### Added: `drain` in `src/index.ts` of `inner`");
  withDependencies((all) => all.map((each) => ({ ...each, pin: { scripts: { "index.js": "0" } } })));
  expect(await diff()).toContain("### Not compared: `inner`");
});

test("a receipt is found however a minifier quotes it", () => {
  const receipt = { ...receiptsIn(project.read("inner/out/index.js"))[0], assumptions: ["'\"`\\\n é"] };
  const text = canonicalJson(receipt);
  const quoted = (quote) => quote + text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`) + quote;
  project.write({ "min.js": ["'", '"', "`"].map(quoted).join().replace("é", "\\xE9").replace("é", "\\u{e9}") });
  const found = embeddedReceipts(project.path("min.js")).map(({ assumptions }) => assumptions);
  expect(found).toEqual(Array(3).fill(receipt.assumptions));
});
