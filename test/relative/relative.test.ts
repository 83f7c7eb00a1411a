// Guarantees that depend on the run: their verdicts, what is said of them, and what a real run is held to.
import { beforeAll, expect, test } from "vitest";
import { BANK, CLEAN, Project, receiptsIn, tsconfig } from "../build/project.js";
import { expectCorpusToPass } from "../corpus.js";

test("the cases get their verdicts", () => expectCorpusToPass("test/relative"));

const project = Project.bank({
  "tsconfig.json": tsconfig({ types: ["node"] }),
  "src/trusted/bank.ts": `import { acrossRuns } from "ts-surety";\n${BANK}
    export const send = effect("bank.send", async (to: string): Promise<void> => console.log(\`sent \${to}\`));
    export const only = contract("bank.only", (all: readonly string[]) => calls(send).every((to) => all.includes(to)), {
      says: (all) => \`Sends only to \${all.join(", ")}\`,
    });
    export const orAny = contract("bank.orAny", (all: readonly string[]) => calls(send).every((to) => all.includes("*") || all.includes(to)), {
      says: (all) => (all.includes("*") ? "Sends to anyone" : \`Sends only to \${all.join(", ")}\`),
    });
    export const unless = contract("bank.unless", (rule: { open: boolean }) => calls(send).every(() => rule.open), {
      says: (rule) => (rule.open ? "Sends to anyone" : "Sends nothing"),
    });
    export const onceEver = contract("bank.onceEver", () => acrossRuns("sent", calls(send).distinct((to) => to)));`,
  "src/job.ts": `import { guarantee, guaranteed, SuretyError } from "ts-surety";
    import * as bank from "./trusted/bank.js";
    const FEE = 1;
    export const refund = guaranteed(({ lines: [first] }) => [bank.maxSpend(first.cents + FEE)], (order: { lines: { cents: number }[] }) => {
      const { cents } = order.lines[0];
      order.lines[0].cents = 0;
      if (cents >= 0) bank.pay(cents + FEE);
    });
    export class Notices {
      @guarantee(bank.onceEver())
      @guarantee((list: string[]) => [bank.only(list)])
      async send(to: string[]) {
        try {
          for (const each of to) await bank.send(each);
        } catch (error) {
          if (error instanceof SuretyError && error.code === "quota") return "later";
          throw error;
        }
      }
    }`,
  "src/edges.ts": `import { guarantee, guaranteed } from "ts-surety";
    import * as bank from "./trusted/bank.js";
    export const open = guaranteed((all, rule) => [bank.orAny(all), bank.unless(rule)], async (all: string[], rule: { open: boolean }) => {
      if (rule.open && all.includes("*")) await bank.send("anyone");
    });
    const order = () => ({ total: 1000 });
    function line() { return 1000; }
    export const shadows = guaranteed((a, b) => [bank.maxSpend(order().total + a + line() + b)], (order: number, line: number) => {
      if (1000 + order + 1000 + line >= 1) bank.pay(1);
    });
    export class Nested {
      @guarantee((cents: number, extra?: { cents: number }) => [bank.maxSpend(extra ? (extra.cents = 1000) : cents)])
      static inner(cents: number) {
        if (cents >= 5) bank.pay(5);
      }
      @guarantee(bank.maxSpend(1))
      static outer() {
        const own = { cents: 1 };
        (Nested.inner as (...args: unknown[]) => void)(1, own);
        bank.pay(own.cents);
      }
    }`,
  "src/main.ts": `export function pay(order: { id: string; total: number }, asked: number) {
      if (asked <= order.total) bank.pay(asked);
    }
    import * as bank from "./trusted/bank.js";`,
});
const run = async (code) => {
  project.write({ "run.mjs": `import * as job from "./out/job.js";\n${code}` });
  return (await project.node("run.mjs")).output;
};

beforeAll(async () => expect(await project.tspc()).toMatchObject(CLEAN));

test("a receipt has each expression in the entry's own names, and says which limits are per run or enforced", () => {
  expect(receiptsIn(project.read("out/job.js")).flatMap(({ contracts }) => contracts)).toMatchObject([
    {
      args: [{ $: "expression", text: "order.lines[0].cents + FEE", uses: expect.stringMatching(/^\w{32}$/) }],
      says: "Spends at most order.lines[0].cents + FEE in total per run",
    },
    {
      says: 'No two calls of bank.send have the same to, over all runs that share the account "sent", ever',
      enforced: "all",
    },
    { args: [{ $: "expression", text: "to" }], says: "Sends only to those in to (with all = to)" },
  ]);
});

test("no words are given that an argument could make false, and no name stands for two things", () => {
  const [open, shadows] = receiptsIn(project.read("out/edges.js")).map(({ contracts }) => contracts);
  for (const { says } of open) expect(says).toMatch(/^In every call of bank\.send/);
  expect(shadows[0].args[0].text).toBe("order().total + arguments[0] + line() + arguments[1]");
});

test("guarantees are given only the arguments that they were proved for", async () => {
  expect(await run('(await import("./out/edges.js")).Nested.outer();')).toBe("paid 1\n");
});

test("a contract copies an argument as what it is, whatever it calls itself", async () => {
  const rule = "new (class { open = true; get [Symbol.toStringTag]() { console.log('ran'); return 'Set'; } })()";
  expect(await run(`await (await import("./out/edges.js")).open(["*"], ${rule});`)).toBe("sent anyone\n");
});

test("a run is monitored with its own arguments, as they were when it opened", async () => {
  const calls = "for (const cents of [5, 70]) job.refund({ lines: [{ cents }] });";
  expect(await run(calls)).toBe("paid 6\npaid 71\n");
  const built = project.read("out/job.js");
  project.edit("out/job.js", "bank.pay(cents + FEE)", "bank.pay(7)");
  expect(await run("job.refund({ lines: [{ cents: 6 }] }); job.refund({ lines: [{ cents: 5 }] });")).toMatch(
    /^paid 7\n[^]*refund would break bank\.maxSpend\(6\): "Spends at most 6 in total per run"/,
  );
  project.write({ "out/job.js": built });
});

test("a run does not open if its guarantees throw, or if its arguments are ill-typed", async () => {
  const tries = `for (const lines of [[], [{ cents: "5" }]])
    try { job.refund({ lines }); } catch (error) { console.log(error.code ?? error.name); }`;
  expect(await run(tries)).toBe("TypeError\nargument\n");
});

test("an entry can catch a refusal by the ledger", async () => {
  const sends = `import * as ledger from "ts-surety/ledger";
    ledger.configure({ inMemory: true });
    console.log(await new job.Notices().send(["a", "b", "a", "c"]));
    await ledger.close();`;
  expect(await run(sends)).toBe("sent a\nsent b\nlater\n");
});

test("suggest offers a part of the arguments where no constant will do", async () => {
  expect((await project.surety("suggest", "src/main.ts")).stdout).toContain(
    "guaranteed((order, asked) => [\n  bank.maxSpend(order.total), // Spends at most order.total in total per run\n",
  );
});
