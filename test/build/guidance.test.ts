// What a failed build says: every obstacle, its real cause, and for an `unknown` the lost value and a guard.
import { expect, test } from "vitest";
import { BANK, CLEAN, Project, receiptsIn, tsconfig } from "./project.js";
import { solverThat } from "./solver.js";

const MAIL = `import { calls, contract, effect } from "ts-surety";
export const send = effect("mail.send", (_message: { to: string; body: string }): void => {});
export const within = contract("mail.within", (domain: string) => calls(send).every(({ to }) => to.endsWith("@" + domain)));
`;
const IMPORTS = `import { guaranteed, onlyEffects } from "ts-surety"; import * as bank from "./trusted/bank.js"; import * as mail from "./trusted/mail.js"; import { log } from "./log.js"; import { build, ask } from "vendor";`;

function projectWith(job) {
  return Project.bank({
    "tsconfig.json": tsconfig({}, { effectFree: ["./src/log.ts"] }),
    "node_modules/vendor/package.json": '{ "name": "vendor", "types": "index.d.ts" }',
    "node_modules/vendor/index.d.ts": "export function build(): { run(): void }; export function ask(): number;",
    "src/trusted/bank.ts": BANK,
    "src/trusted/mail.ts": MAIL,
    "src/log.ts": "export const log = (_what?: unknown): any => 1;",
    "src/main.ts": "",
    "src/job.ts": `${IMPORTS}\n${job}`,
  });
}

async function entriesOf(project) {
  const { entries, errors } = JSON.parse((await project.surety("check", "--json")).stdout);
  expect(errors).toEqual([]);
  return Object.fromEntries(entries.map((entry) => [entry.name, entry]));
}

test("one build names every obstacle on a path, each by its cause", async () => {
  const { job } = await entriesOf(
    projectWith(`const client = build();
const handlers = [() => {}];
export const register = (handler: () => void) => handlers.push(handler);
export const job = guaranteed([bank.maxSpend(5)], () => {
  const amount = ask();
  client.run();
  handlers[0]!();
  if (amount > 0) eval("1");
  if (false) eval("2");
});`),
  );
  expect(job.verdict).toBe("unsupported");
  expect(job.problems.map(({ line, message }) => [line, message])).toEqual([
    [6, expect.stringContaining('`ask` of the package "vendor"')],
    [7, expect.stringContaining('`client`, which is made at src/job.ts:2 with `build` of the package "vendor"')],
    [8, expect.stringContaining("`handlers`, which may hold code, and which src/job.ts:4 may assign, change")],
    [9, expect.stringContaining("`eval`")],
  ]);
});

const LOSSES = `export const lowered = guaranteed([mail.within("corp.example")], (address: string) => {
  if (!address.endsWith("@corp.example")) return;
  const to = address.toLowerCase();
  /* lowered */ mail.send({ to, body: address });
});
export const handedOver = guaranteed([bank.maxSpend(500)], (order: { amount: number }) => {
  if (!(order.amount <= 500)) return;
  log(order);
  log();
  /* handedOver */ bank.pay(order.amount);
});
let limit = 5;
export const raise = () => limit++;
export const changed = guaranteed([bank.maxSpend(500)], () => {
  /* changed */ bank.pay(limit);
});
export const checkedTooSoon = guaranteed([bank.maxSpend(500)], () => {
  const order = log();
  if (!(typeof order.amount === "number" && order.amount <= 500)) return;
  log();
  /* checkedTooSoon */ bank.pay(order.amount);
});
export const twice = guaranteed([bank.maxSpend(500)], (text: string) => {
  for (const _ of text) bank.pay(log());
});`;

test("an unknown names the lost value and its line, and the guard that it offers proves the entry", async () => {
  const project = projectWith(LOSSES);
  const entries = await entriesOf(project);
  const reasonOf = (name) => entries[name].obligations[0].reason;
  expect(Object.values(entries).map(({ verdict }) => verdict)).toEqual(Array(5).fill("unknown"));
  expect(reasonOf("lowered")).toMatch(/^What was known of `to` is lost at src\/job.ts:4, .* `toLowerCase`/);
  expect(reasonOf("handedOver")).toMatch(
    /^What was known of `order.amount` is lost at src\/job.ts:9, where it is handed/,
  );
  expect(reasonOf("changed")).toMatch(/^What was known of `limit` is lost at src\/job.ts:14, which may change/);
  expect(reasonOf("checkedTooSoon")).toMatch(
    /^What was known of `order.amount` is lost at src\/job.ts:21, where other/,
  );
  expect(reasonOf("twice")).toMatch(/argument 1 of bank.pay is lost at src\/job.ts:25/);

  const guarded = ["lowered", "handedOver", "changed", "checkedTooSoon"];
  for (const name of ["handedOver", "checkedTooSoon"]) {
    expect(reasonOf(name)).toContain("hold `order.amount` in a variable `value`, pass that");
    project.edit(
      "src/job.ts",
      `/* ${name} */ bank.pay(order.amount)`,
      `const value = order.amount; /* ${name} */ bank.pay(value)`,
    );
  }
  for (const name of guarded)
    project.edit("src/job.ts", `/* ${name} */`, `if (!(${/unless `(.*)`\.$/.exec(reasonOf(name))[1]})) return;`);
  const mended = await entriesOf(project);
  expect(guarded.map((name) => mended[name].verdict)).toEqual(Array(4).fill("proved"));
  expect(reasonOf("twice")).not.toContain("guard was tried");
});

test("an entry that reaches no effect is proved without the solver", async () => {
  const project = projectWith(`export const total = guaranteed(
  [onlyEffects(), bank.maxSpend(0)],
  (rows: { tags: string[]; price: number }[], query: any) => {
    let sum = 0;
    for (const { tags, price } of rows) if (tags.includes(query.search.text) && price * price > sum) sum += price;
    return log().rest.search.issues(sum, rows.map(({ tags }) => tags.join()));
  },
);`);
  expect(await project.node(...solverThat(project, "crashes"))).toMatchObject(CLEAN);
});

test("a read of process.env is in the receipt and runs, though the env layer is not imported", async () => {
  const project = Project.bank({
    "tsconfig.json": tsconfig({ types: ["node"] }),
    "src/fee.ts": `const MOST = Math.min(Number(process.env.MOST), 500);
      export const fee = () => (process.env.FREE || !(MOST > 0) ? 0 : MOST);`,
  });
  const { output } = await project.tspc();
  expect(output).toMatch(/^src\/fee.ts\(2,\d+\): warning \w+: payFee: Nothing is promised about env.readOptional/);
  const [{ effects, assumptions }] = receiptsIn(project.read("out/job.js"));
  expect(effects.map(({ name }) => name)).toEqual(["bank.pay", "env.readOptional"]);
  expect(assumptions.join("\n")).toMatch(/is not monitored[^]*src\/fee.ts has finished loading/);
  project.env.MOST = "900";
  expect(await project.node("out/main.js")).toMatchObject({ status: 0, output: "paid 500\n" });
});
