// A demand is met by a tighter guarantee. Which way is tighter comes from the claims, whatever a contract is called.
import { beforeAll, expect, test } from "vitest";
import { readPolicy } from "../../transformer/attest/policy.js";
import { verify } from "../../transformer/attest/verify.js";
import { Project, tsconfig } from "../build/project.js";

const LAYER = `import { acrossRuns, adopt, allOf, calls, contract, effect } from "ts-surety";
export const pay = effect("pay", async (_to: string, _cents: number): Promise<void> => {});
export const ask = effect("ask", async (): Promise<number> => 0, { benign: true });
export const shop = adopt("shop", { charge: async (_charge: { currency: string; at?: Date; cents?: bigint }): Promise<void> => {} });
export const payMany = effect("payMany", async (..._cents: number[]): Promise<void> => {});
const payments = calls(pay);
const total = payments.sum((_to, cents) => cents);

export const maxSpend = contract("maxSpend", (n: number) => total.atMost(n));
export const maxDollars = contract("maxDollars", (n: number) => total.atMost(n * 100));
export const maxEach = contract("maxEach", (n: number) => payments.every((_to, cents) => cents <= n));
export const maxKept = contract("maxKept", (n: number) => total.atMost(1000 - n));
export const maxButFor = contract("maxButFor", (n: number) => total.atMost(n === 500 ? 1e9 : n));
export const atLeast = contract("atLeast", (n: number) => payments.count().atLeast(n));
export const exactly = contract("exactly", (n: number) => allOf(payments.count().atLeast(n), payments.count().atMost(n)));
export const fewAbove = contract("fewAbove", (n: number, most: number) => payments.where((_to, cents) => cents > n).count().atMost(most));
export const sumAbove = contract("sumAbove", (n: number) => payments.where((_to, cents) => cents > n).sum((_to, cents) => cents).atMost(9));
export const afterScore = contract("afterScore", (n: number) => payments.after(ask, (_args, { result }) => result >= n));
export const only = contract("only", (all: readonly string[]) => payments.every((to) => all.includes(to)));
export const onlyAt = contract("onlyAt", (all: readonly string[]) => payments.every((to) => all.some((each) => to.endsWith("@" + each))));
export const onlyFirst = contract("onlyFirst", (all: readonly string[]) => payments.every((to) => to === all[0]));
export const onlyNot = contract("onlyNot", (all: readonly string[]) => payments.where((to) => all.includes(to)).none());
export const currencies = contract("currencies", (all: readonly string[]) => calls(shop.charge).every(({ currency }) => all.includes(currency)));
export const live = contract("live", (_n: number) => payments.count().atMost(9), { monitored: (n) => payments.every((_to, cents) => cents >= n) });
export const notBefore = contract("notBefore", (n: number) => calls(shop.charge).every(({ at }) => at instanceof Date && at.getTime() >= n));
export const bigAtLeast = contract("bigAtLeast", (n: number) => calls(shop.charge).every(({ cents }) => typeof cents === "bigint" && Number(cents) >= n));
export const loneAtLeast = contract("loneAtLeast", (n: number) => calls(payMany).every((...all) => all.length !== 1 || all[0] >= n));
export const hides = contract("hides", (all: readonly string[]) => allOf(payments.every((to) => all.includes(to)), payments.notDerivedFrom(ask, { fields: all })));
export const daily = contract("daily", (account: string, n: number, seconds: number) => acrossRuns(account, total.atMost(n), { seconds }));
`;

const JOB = `import { guaranteed, onlyEffects } from "ts-surety";
import * as b from "./trusted/bank.js";
const SHARE = 1;
export const job = guaranteed(
  [b.maxSpend(500), b.maxDollars(5), b.maxEach(5), b.maxKept(500), b.maxButFor(500), b.atLeast(1), b.exactly(1),
    b.fewAbove(5, 2), b.sumAbove(0), b.afterScore(5), b.only(["a@x", "b@x"]), b.onlyAt(["x"]), b.onlyFirst(["a@x"]),
    b.onlyNot(["c", "d"]), b.currencies(["eur"]), b.live(1), b.notBefore(1), b.bigAtLeast(1), b.loneAtLeast(1),
    b.hides(["a@x"]), b.daily("all", 5, 60), onlyEffects(b.pay, b.ask)],
  async () => {
    if (!((await b.ask()) >= 9)) throw new Error("No.");
    await b.pay("a@x", 1);
  },
);
export const refund = guaranteed((o) => [b.maxEach(o.total), b.maxSpend(o.total * SHARE)], async (order: { total: number }) => {
  if (order.total >= 1) await b.pay("a@x", 1);
});`;

async function built(...edits) {
  const project = Project.bank({ "src/trusted/bank.ts": LAYER, "src/job.ts": JOB, "src/main.ts": "export {};" });
  for (const [file, from, to] of edits) project.edit(file, from, to);
  const { status, output } = await project.tspc();
  expect(status, output).toBe(0);
  return project;
}

let project;
beforeAll(async () => void (project = await built()));

function faults(entry, name, args) {
  const policy = JSON.stringify({ version: 1, entries: [{ name: entry, guarantees: [{ name, args }] }] });
  return verify(project.path("out"), [], readPolicy(project.write({ "policy.json": policy }).path("policy.json")))
    .faults;
}

const effects = (...names) => names.map((name) => ({ $: "effect", name }));

test.each([
  ["maxSpend", [1000], [499]],
  ["maxSpend", [500], ["1000"]],
  ["maxDollars", [5.5], [4]],
  ["maxEach", [6], [4]],
  ["maxKept", [400], [600]],
  ["maxButFor", [500], [1000]],
  ["atLeast", [0], [2]],
  ["exactly", [1], [2]],
  ["exactly", [1], [0]],
  ["fewAbove", [6, 3], [4, 3]],
  ["sumAbove", [0], [-5]],
  ["sumAbove", [0], [5]],
  ["afterScore", [4], [6]],
  ["only", [["c", "b@x", "a@x"]], [["a@x", "c"]]],
  ["onlyAt", [["x", "y"]], [["y"]]],
  ["onlyFirst", [["a@x"]], [["b@x", "a@x"]]],
  ["onlyNot", [["d"]], [["c", "d", "e"]]],
  ["currencies", [["eur"]], [["usd", "eur"]]],
  ["live", [1], [5]],
  ["hides", [["a@x"]], [["a@x", "b"]]],
  ["notBefore", [1], [5]],
  ["bigAtLeast", [1], [5]],
  ["loneAtLeast", [1], [5]],
  ["daily", ["all", 6, 60], ["other", 6, 60]],
  ["daily", ["all", 5, 60], ["all", 5, 61]],
  ["onlyEffects", effects("ask", "shop.charge", "pay"), effects("pay")],
])("%s meets %j, and not %j", (name, met, unmet) => {
  expect(faults("job", name, met)).toEqual([]);
  expect(faults("job", name, unmet)).toEqual([expect.stringContaining("which is not known to imply that")]);
});

test("an expression meets only itself, with the constants that it uses", () => {
  const expression = (text) => [{ $: "expression", text }];
  expect(faults("refund", "maxEach", expression("order.total"))).toEqual([]);
  expect(faults("refund", "maxEach", [1e9])).toHaveLength(1);
  const [fault] = faults("refund", "maxSpend", expression("order.total * SHARE"));
  expect(faults("refund", "maxSpend", JSON.parse(/as (\[.*\])\.$/.exec(fault)[1]))).toEqual([]);
});

test("an expression changes with whatever its names stand for", async () => {
  const names = `import { basename as part } from "node:path";
    import { LOW as A, HIGH as B } from "./rates.js";
    const enum Rate { Usual = 1 }
    export const named = guaranteed((n, s) => [b.maxEach(n * A - B), b.maxSpend(n * Rate.Usual), b.maxKept(part(s).length), b.maxDollars(Math.abs(n))],
      async (n: number, s: string) => {});`;
  const build = async (text) => {
    const files = { "src/rates.ts": "export const LOW = 1; export const HIGH = 9;", "src/main.ts": "export {};" };
    const each = Project.bank({
      ...files,
      "tsconfig.json": tsconfig({ types: ["node"] }),
      "src/trusted/bank.ts": LAYER,
      "src/job.ts": JOB.split("const SHARE")[0] + text,
    });
    const { status, output } = await each.tspc();
    expect(status, output).toBe(0);
    return each.path("out");
  };
  const changed = names
    .replace("LOW as A, HIGH as B", "HIGH as A, LOW as B")
    .replace("= 1", "= 9")
    .replace("basename", "dirname");
  const { status, stdout } = await project.surety(
    "diff",
    await build(names),
    await build(`// Moved.\n${changed}`),
    "--only-tighter",
  );
  expect([status, stdout.match(/(?<=the code behind guarantee `)\w+/g)]).toEqual([
    1,
    ["maxEach", "maxSpend", "maxKept"],
  ]);
});

test("diff marks each change, and --only-tighter passes nothing else", async () => {
  const diff = (a, b) => project.surety("diff", a.path("out"), b.path("out"), "--only-tighter");
  const marks = ({ stdout }) =>
    [...stdout.matchAll(/guarantee `(\w+).*\*\*(.*)\*\*/g)].map(([, name, way]) => `${name} ${way}`);
  const tighter = await built(
    ["src/job.ts", "maxSpend(500)", "maxSpend(400), b.maxEach(4)"],
    ["src/job.ts", 'only(["a@x", "b@x"])', 'only(["b@x", "a@x"])'],
    ["src/job.ts", '["c", "d"]', '["c", "d", "e"]'],
  );
  const [forth, back] = [await diff(project, tighter), await diff(tighter, project)];
  expect([forth.status, marks(forth)]).toEqual([
    0,
    ["maxSpend tighter", "only the same", "onlyNot tighter", "maxEach tighter"],
  ]);
  expect([back.status, marks(back)]).toEqual([
    1,
    ["maxSpend looser", "maxEach looser", "only the same", "onlyNot looser"],
  ]);

  const other = await built(
    ["src/job.ts", "SHARE = 1", "SHARE = 2"],
    ["src/job.ts", "maxDollars(5)", "maxDollars(4)"],
    ["src/trusted/bank.ts", "n * 100", "n * 1000"],
  );
  const redefined = await diff(project, other);
  expect([redefined.status, marks(redefined)]).toEqual([
    1,
    ["maxDollars neither tighter nor looser", "maxSpend neither tighter nor looser"],
  ]);
});
