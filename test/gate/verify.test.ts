import { createHash } from "node:crypto";
import fs from "node:fs";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { CLEAN, codes, fee, Project, receiptsIn, tsconfig } from "../build/project.js";

const ATTESTATION = "out/surety.intoto.json";
const KEY = "keys/surety.public.pem";
const statementOf = (project) => JSON.parse(Buffer.from(JSON.parse(project.read(ATTESTATION)).payload, "base64"));

const project = Project.bank({
  "tsconfig.json": tsconfig({ sourceMap: true, declaration: true, declarationMap: true, emitBOM: true }),
});
const verify = (...args) => project.surety("verify", "out", "--key", KEY, ...args);
const refused = (message) => ({ status: 1, stdout: "", output: expect.stringContaining(message) });
let pristine;

function signing(other = Project.bank()) {
  other.env.SURETY_SIGNING_KEY = project.read("keys/surety.private.pem");
  return other.write({ [KEY]: project.read(KEY) });
}

beforeAll(async () => {
  for (const folder of ["keys", "other"]) {
    const made = await project.surety("keygen", "--out", folder);
    expect(made.status).toBe(0);
    expect(made.output).not.toContain("KEY-----");
  }
  expect(await signing(project).tspc()).toMatchObject(CLEAN);
  pristine = Object.entries(project.snapshot("out")).map(([file, text]) => [`out/${file}`, text]);
});

beforeEach(() => {
  project.remove("out");
  project.write(Object.fromEntries(pristine));
  delete project.env.SURETY_PUBLIC_KEYS;
});

test("keygen keeps the private key private, and never replaces one", async () => {
  expect(fs.statSync(project.path("keys/surety.private.pem")).mode & 0o077).toBe(0);
  const before = project.snapshot("keys");
  expect(await project.surety("keygen", "--out", "keys")).toMatchObject({
    status: 2,
    output: expect.stringContaining("exists already"),
  });
  expect(project.snapshot("keys")).toEqual(before);
});

test.each([
  ["its own folder", ".", {}],
  ["a folder that it publishes", "keys", { files: ["keys"] }],
  ["a folder with an .npmignore", ".", {}, { ".npmignore": "notes", ".gitignore": "notes" }],
])("neither Git nor npm takes a private key from a package, in %s", async (_name, out, manifest, files = {}) => {
  const other = new Project().write({
    "package.json": JSON.stringify({ name: "p", version: "1.0.0", ...manifest }),
    ...files,
  });
  expect((await other.surety("keygen", "--out", out)).status).toBe(0);
  await other.exec("git", "init");
  for (const taken of [
    await other.exec("git", "add", "-An"),
    await other.exec("npm", "pack", "--dry-run", "--offline"),
  ]) {
    expect(taken.output).toContain("surety.public.pem");
    expect(taken.output).not.toContain("surety.private.pem");
  }
});

test("keygen refuses a folder whose package publishes everything", async () => {
  const other = new Project().write({ "package.json": '{ "files": ["**/*"] }' });
  expect(await other.surety("keygen")).toMatchObject({ status: 2, output: expect.stringContaining("would publish") });
  expect(other.has("surety.private.pem")).toBe(false);
});

test("the attestation is an in-toto statement of every emitted file and receipt, and holds no secret", () => {
  expect(JSON.parse(project.read(ATTESTATION)).payloadType).toBe("application/vnd.in-toto+json");
  const files = Object.entries(project.snapshot("out")).filter(([name]) => name !== "surety.intoto.json");
  expect(statementOf(project)).toMatchObject({
    _type: "https://in-toto.io/Statement/v1",
    subject: files.map(([name, text]) => ({
      name,
      digest: { sha256: createHash("sha256").update(text).digest("hex") },
    })),
    predicate: { receipts: receiptsIn(project.read("out/job.js")) },
  });
  const everything = JSON.stringify([project.snapshot("out"), statementOf(project)]);
  expect(everything).not.toContain(project.read("keys/surety.private.pem").split("\n")[1]);
  expect(everything).not.toContain(project.dir);
});

test("an untouched build passes, under any one of several keys, and under none only if told to", async () => {
  project.write({ "out/logo.svg": "<svg/>" });
  expect(await verify("--key", "other/surety.public.pem")).toMatchObject({
    status: 0,
    output: "Verified out: 1 entry proved. The signature holds.\n",
  });
  expect(await project.surety("verify", "out")).toMatchObject({
    status: 2,
    output: expect.stringContaining("is signed, and no key is given"),
  });
  expect((await verify("--ignore-signature")).status).toBe(2);
  expect(await project.surety("verify", "out", "--ignore-signature")).toMatchObject({
    status: 0,
    output: expect.stringContaining("no signature was checked"),
  });
  project.env.SURETY_PUBLIC_KEYS = project.read("other/surety.public.pem");
  expect(await project.surety("verify", "out")).toMatchObject(refused("not signed by a given key"));
  project.env.SURETY_PUBLIC_KEYS = "";
  expect(await project.surety("verify", "out")).toMatchObject({
    status: 2,
    output: expect.stringContaining("SURETY_PUBLIC_KEYS is not"),
  });
});

test("output passes without its source maps, declarations and summaries", async () => {
  const others = pristine.map(([file]) => file).filter((file) => !file.endsWith(".js") && file !== ATTESTATION);
  expect(others).toEqual(expect.arrayContaining(["out/fee.js.map", "out/fee.d.ts", "out/fee.d.ts.surety.json"]));
  for (const file of others) project.remove(file);
  expect((await verify()).status).toBe(0);
});

function rewriteEnvelope(change) {
  project.write({ [ATTESTATION]: JSON.stringify({ ...JSON.parse(project.read(ATTESTATION)), ...change }) });
}

test.each([
  ["an edited file", () => project.edit("out/fee.js", "400", "4000"), "out/fee.js has changed"],
  ["a deleted file", () => project.remove("out/fee.js"), "out/fee.js is missing"],
  [
    "an added script",
    () => project.write({ "out/deep/extra.mjs": "" }),
    "out/deep/extra.mjs was not part of the build",
  ],
  ["a script without an extension", () => project.write({ "out/fee": "" }), "out/fee was not part"],
  ["an added package.json", () => project.write({ "out/package.json": "{}" }), "out/package.json was not part"],
  ["an added link", () => fs.symlinkSync("../src", project.path("out/more.d")), "out/more.d was not part"],
  ["no attestation", () => project.remove(ATTESTATION), "surety.intoto.json is missing"],
  ["a damaged attestation", () => project.write({ [ATTESTATION]: "{" }), "is damaged"],
  ["a stripped signature", () => rewriteEnvelope({ signatures: [] }), "is not signed."],
  [
    "a rewritten statement",
    () => rewriteEnvelope({ payload: btoa(JSON.stringify({ ...statementOf(project), subject: [] })) }),
    "has changed since it was signed",
  ],
])("%s is refused", async (_name, tamper, message) => {
  tamper();
  expect(await verify()).toMatchObject(refused(message));
});

test("the runtime runs only receipts signed by one of its keys", async () => {
  project.env.SURETY_PUBLIC_KEYS = project.read("other/surety.public.pem");
  expect((await project.node("out/main.js")).output).toContain("code: 'bad-receipt'");
  project.env.SURETY_PUBLIC_KEYS += project.read(KEY);
  expect(await project.node("out/main.js")).toMatchObject({ status: 0, output: "paid 400\n" });
});

test.each(["hunter2", ""])("the signing key %j fails the build without being shown", async (key) => {
  const other = Project.bank();
  other.env.SURETY_SIGNING_KEY = key;
  const build = await other.tspc();
  expect(codes(build)).toEqual(["error 990023"]);
  expect(build.output).not.toContain("hunter2");
  expect(other.has(ATTESTATION)).toBe(false);
});

test("a build with no entry is refused", async () => {
  const other = Project.bank({ "src/job.ts": "export const payFee = () => {};" });
  expect(await other.tspc()).toMatchObject(CLEAN);
  expect(await other.surety("verify", "out")).toMatchObject(refused("No entry is proved"));
});

test.each([[[]], [["--incremental", "--noEmitOnError"]], [["-b"]]])(
  "a failed build %j leaves no attestation",
  async (flags) => {
    const other = Project.bank({ "src/else.ts": "export {};" });
    for (const [file, bad] of [
      ["src/fee.ts", fee(501)],
      ["src/else.ts", "export const n: string = 1;"],
    ]) {
      expect(await other.tspc(...flags)).toMatchObject(CLEAN);
      expect((await other.surety("verify", "out")).status).toBe(0);
      const good = other.read(file);
      expect(codes(await other.write({ [file]: bad }).tspc(...flags))).toHaveLength(1);
      expect(other.has(ATTESTATION)).toBe(false);
      other.write({ [file]: good });
    }
  },
);

test("an incremental build does not sign a file that was changed behind its back", async () => {
  const other = Project.bank({ "tsconfig.json": tsconfig({ incremental: true }) });
  expect(await other.tspc()).toMatchObject(CLEAN);
  other.edit("out/fee.js", "400", "499");
  expect(await signing(other).tspc()).toMatchObject(CLEAN);
  expect(other.read("out/fee.js")).toContain("400");
  expect((await other.surety("verify", "out", "--key", KEY)).status).toBe(0);
});

describe("a policy", () => {
  const under = (policy) => (
    project.write({ "policy.json": `\uFEFF${JSON.stringify({ version: 1, ...policy })}` }),
    verify("--policy", "policy.json")
  );
  const spend = (limit) => [{ name: "bank.maxSpend", args: [limit] }];

  test("that is met passes", async () => {
    const { digests } = statementOf(project).predicate.receipts[0];
    const run = await under({
      entries: [{ name: "payFee", file: "src/job.ts", guarantees: spend(500) }],
      effects: [{ name: "bank.close", guarantees: spend(1) }],
      layers: { "src/trusted/bank.ts": digests["src/trusted/bank.ts"] },
      forbidEffects: ["bank.close"],
      refuseWarnings: true,
      refuseAssumptions: ["left-pad"],
    });
    expect(run).toMatchObject({ status: 0, output: expect.stringContaining("within the policy") });
  });

  test.each([
    [{ entries: [{ name: "payRent", guarantees: [] }] }, "demands an entry payRent, and none is proved"],
    [{ entries: [{ name: "payFee", guarantees: spend(450) }] }, "does not guarantee bank.maxSpend(450)"],
    [
      { effects: [{ name: "bank.pay", guarantees: [{ name: "bank.atMost", args: [1] }] }] },
      "does not guarantee bank.atMost(1)",
    ],
    [{ layers: { "src/trusted/bank.ts": "0" } }, "is not the one that the policy pins"],
    [{ forbidEffects: ["bank.pay"] }, "payFee (src/job.ts) can reach bank.pay, which the policy forbids"],
    [{ refuseAssumptions: ["built-in"] }, "rests on an assumption that the policy refuses"],
  ])("%j refuses the build", async (policy, message) => {
    expect(await under(policy)).toMatchObject(refused(message));
  });

  test.each([
    [{ forbidEffect: ["bank.pay"] }, "forbidEffect"],
    [{ version: 2 }, "version"],
  ])("%j is not understood", async (policy, field) => {
    expect(await under(policy)).toMatchObject({
      status: 2,
      output: expect.stringContaining(`cannot be read at "${field}"`),
    });
  });
});

test("a loosened build shows in the diff, and a policy can refuse its warning", async () => {
  const next = Project.bank({ "policy.json": '{ "version": 1, "refuseWarnings": ["unconstrained"] }' });
  next.edit("src/job.ts", "maxSpend(500)], () => {", "maxSpend(900)], () => {\n  bank.close();");
  next.edit(
    "src/job.ts",
    "export const",
    "export const extra = guaranteed([bank.maxSpend(1)], () => bank.pay(1));\nexport const",
  );
  next.edit("src/trusted/bank.ts", "`Spends", "`\\`@team\\` <b>Spends");
  expect((await next.tspc()).status).toBe(0);
  expect(await next.surety("verify", "out", "--policy", "policy.json")).toMatchObject(
    refused("has a warning that the policy refuses"),
  );

  const { status, stdout } = await project.surety("diff", "out", next.path(ATTESTATION));
  expect(status).toBe(0);
  for (const line of [
    "### Added: `extra` in `src/job.ts`",
    "### Changed: `payFee` in `src/job.ts`",
    "- Changed guarantee `bank.maxSpend(500): Spends at most 500 in total per run` to `` bank.maxSpend(900): `@team` <b>Spends at most 900 in total per run `` (**looser**)",
    "- Added effect `bank.close`",
    "- Changed trusted layer `src/trusted/bank.ts`",
  ]) {
    expect(stdout.split("\n")).toContain(line);
  }
  expect((await project.surety("diff", next.path("out"), "out")).stdout).toContain("### Removed: `extra`");
  expect((await project.surety("diff", "out", "out")).stdout).toContain(
    "No entry, effect, guarantee or assumption changed.",
  );
});
