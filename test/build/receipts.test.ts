import { beforeAll, expect, test } from "vitest";
import { BANK, CLEAN, fee, JOB, Project, receiptsIn, tsconfig } from "./project.js";

async function receiptOf(project) {
  expect(await project.tspc()).toMatchObject(CLEAN);
  return receiptsIn(project.read("out/job.js"))[0];
}

let original;
beforeAll(async () => {
  original = await receiptOf(Project.bank());
});

test("a receipt names its entry, contracts, effects and what the proof read", () => {
  expect(original).toMatchObject({
    version: 2,
    entry: { file: "src/job.ts", name: "payFee" },
    contracts: [{ name: "bank.maxSpend", args: [500], says: "Spends at most 500 in total per run" }],
    effects: [{ name: "bank.pay", params: { elements: [{ kind: "number" }] } }],
  });
  expect(Object.keys(original.digests)).toEqual(["code", "src/trusted/bank.ts"]);
});

test("comments, CRLF, a BOM and the checkout's path change nothing", async () => {
  const untidy = (text) => `\uFEFF// A note.\n\n${text}`.replaceAll("\n", "\r\n");
  const files = {
    "src/job.ts": JOB.replace("(500)", "(/* budget */ 500)"),
    "src/fee.ts": fee(400),
    "src/trusted/bank.ts": BANK,
    "tsconfig.json": tsconfig(),
  };
  const project = Project.bank(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, untidy(text)])),
    "mon café 2",
  );
  expect(await receiptOf(project)).toEqual(original);
});

test("a helper's body changes the code digest", async () => {
  const { digests } = await receiptOf(Project.bank({ "src/fee.ts": fee(399) }));
  expect(digests.code).not.toBe(original.digests.code);
  expect(digests["src/trusted/bank.ts"]).toBe(original.digests["src/trusted/bank.ts"]);
});

test("an effect's body, and the trusted files that it imports, are digested", async () => {
  const project = Project.bank({ "src/trusted/word.ts": 'export const word = "sent";\n' });
  project.edit("src/trusted/bank.ts", "declare const", 'import { word } from "./word.js";\ndeclare const');
  const { digests } = await receiptOf(project.edit("src/trusted/bank.ts", "`paid", "`${word}"));
  expect(Object.keys(digests)).toEqual(["code", "src/trusted/bank.ts", "src/trusted/word.ts"]);
  expect(digests["src/trusted/bank.ts"]).not.toBe(original.digests["src/trusted/bank.ts"]);
});

test("quotes, line breaks and script tags in a guarantee stay text", async () => {
  const text = "'\"`${1}\\ \n \u2028 </script> é";
  const project = Project.bank().edit(
    "src/trusted/bank.ts",
    "`Spends at most ${limit} in total`",
    JSON.stringify(text),
  );
  expect((await receiptOf(project)).contracts[0].says).toBe(`${text} per run`);
  expect(await project.node("out/main.js")).toMatchObject({ status: 0, output: "paid 400\n" });
});

test("nor does a comment change the digest of an entry inside a function", async () => {
  const nested = `${JOB.split("export")[0]}export function payFee() {
    const amount = fee();
    return guaranteed([bank.maxSpend(500)], () => bank.pay(amount === 400 ? 400 : 1));
  }`;
  const [plain, commented] = await Promise.all(
    [nested, `// A note.\n${nested}`].map((text) => receiptOf(Project.bank({ "src/job.ts": text }))),
  );
  expect(commented.digests).toEqual(plain.digests);
});

test("a bundled layer is digested with the files that it imports, and pinned for the gate", async () => {
  const job = `import { guaranteed } from "ts-surety";
    import * as fs from "ts-surety/layers/fs";
    export const payFee = guaranteed([fs.readOnly()], () => {});`;
  const project = Project.bank({ "src/job.ts": job });
  expect((await project.tspc()).status).toBe(0);
  const names = Object.keys(receiptsIn(project.read("out/job.js"))[0].digests);
  expect(names).toContain("ts-surety/runtime/layers/fs.ts");
  expect(names.filter((name) => name.startsWith("ts-surety/runtime/layers/internal/"))).not.toEqual([]);
  const { predicate } = JSON.parse(atob(JSON.parse(project.read("out/surety.intoto.json")).payload));
  expect(predicate.dependencies).toMatchObject([{ route: ["ts-surety"], read: true }]);
  expect(Object.keys(predicate.dependencies[0].pin.scripts)).toContain("runtime/layers/fs.js");
});
