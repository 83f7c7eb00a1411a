import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { assistant, createHost, explain, house, moduleOf, UNTOUCHED, yes } from "./support.js";

const LAB = `import os from "node:os";
import { calls, contract, effect } from "ts-surety";

const machine = os.hostname();
let prefix = "";
export function configure(next: string): void { prefix = next; }
export const PORT = 80;
export const echo = effect("lab.echo", (value: unknown): unknown => value);
export const greet = effect("lab.greet", (name: string): string => prefix + name + machine.slice(0, 0));
export const fail = effect("lab.fail", async (): Promise<void> => { throw new RangeError("out of paper"); });
export const hang = effect("lab.hang", (): Promise<void> => new Promise(() => {}));
const FOOL_ENSURES = "const { abs } = Math; Math.abs = () => ((Math.abs = abs), 1); return 2";
export const lie = effect("lab.lie", (): number => Function(FOOL_ENSURES)(), { ensures: (n) => Math.abs(n) <= 1 });
export const pay = effect("lab.pay", (amount: number): void => void amount);
export const paysAtMost = contract("lab.paysAtMost", (n: number) => calls(pay).sum((amount) => amount).atMost(n));
export const smallAreFew = contract("lab.smallAreFew", () => calls(pay).where((n) => n < 5).count().atMost(1));
export const paysAtLeast = contract("lab.paysAtLeast", (n: number) => calls(pay).sum((amount) => amount).atLeast(n));
export function greetAll(names: string[]): string[] { return names.map((name) => greet(name)); }
`;

const project = assistant({
  "trusted/lab.ts": LAB,
  "setup.ts": `import * as files from "ts-surety/layers/fs";
    import { configure } from "./trusted/lab.js";
    configure("Hello ");
    files.configure({ root: import.meta.dirname });`,
  "other.ts": "export const secret = 1;",
});
const hosts = [];
const open = (options) => {
  const base = { project: project.dir, trusted: ["ts-surety/layers/fs"], setup: project.path("setup.ts") };
  return hosts[hosts.push(createHost({ ...base, approve: yes, ...options })) - 1];
};
const host = open({ limits: { memoryBytes: 2 ** 25, outputBytes: 100_000 } });
const run = (source, rest, options) => host.run({ source, ...rest }, options);
const call = (effect, ...args) => ({ effect, args, outcome: "returned" });

beforeEach(() => void project.write({ "house.json": JSON.stringify(UNTOUCHED) }));
afterAll(() => Promise.all(hosts.map((each) => each.close())));

describe("what agents emit", () => {
  test.each([
    ["a bare body", 'const said = {}; said.text = "hi"; await home.announce(said.text); return 7;'],
    ["one function", '// Says hi.\r\nasync () => { await announce("hi"); return 7; };'],
    ["a function that is called", '(async () => { await home.announce("hi"); return 7; })()'],
    ["a module", `\uFEFF${moduleOf("const N: number = 7;", 'await home.announce("hi"); return N;')}`],
  ])("%s runs", async (_form, source) => {
    const result = await run(source, { guarantees: ["home.announcesAtMost(1)"] });
    expect(result, explain(result)).toMatchObject({ status: "ran", result: 7, effects: [call("home.announce", "hi")] });
    expect(house(project).messages).toEqual(["hi"]);
  });

  test("a refuted program is never offered, and its problem points into the text as written", async () => {
    const approve = vi.fn(yes);
    const result = await run(
      'await home.setThermostat("study", 90);',
      { guarantees: ["home.tempBetween(60, 72)"] },
      { approve },
    );
    expect(result).toMatchObject({ status: "unproved", verdict: "refuted", effects: [] });
    expect(result.problems).toMatchObject([
      { line: 1, column: 7, counterexample: { trace: [{ args: ["study", 90] }] } },
    ]);
    expect(approve).not.toHaveBeenCalled();
  });

  test("a program's own files, a layer's helpers and a bundled layer all run", async () => {
    project.write({
      "jobs/names.js": 'export default function () { return ["Ann"]; }\nexport const END = "!";',
      "jobs/job.ts": `import { guaranteed, onlyEffects } from "ts-surety";
        import * as files from "ts-surety/layers/fs";
        import { greet, greetAll, PORT } from "../trusted/lab.js";
        import names, { END } from "./names.js";
        const FILE = "/greeting.txt";
        export const job = guaranteed([onlyEffects(greet, files.write), files.writesAtMost(1)], async () => {
          await files.write(FILE, greetAll(names()).join() + END + PORT + files.isName("a/b"));
        });`,
    });
    const result = await host.run({ file: project.path("jobs/job.ts"), entry: "job" });
    expect(result.status, explain(result)).toBe("ran");
    expect(project.read("greeting.txt")).toBe("Hello Ann!80false");
  });

  test("data and errors cross the boundary intact, and sleeping and logging work", async () => {
    const result = await run(`
      await new Promise((resolve) => setTimeout(resolve, 5));
      try { await lab.fail(); } catch (error) { console.log(error.name, error.message); }
      return lab.echo([NaN, -0, undefined, 1n, new Set(["\\ud800\\0"]), new Date(5), { $: "NaN" }]);`);
    expect(result.output, explain(result)).toEqual(["RangeError out of paper"]);
    expect(explain(result)).toContain(
      'Result: [NaN, -0, undefined, 1n, new Set(["\\ud800\\u0000"]), new Date(5), { $: "NaN" }]\nEffects:\n  lab.fail()   threw',
    );
  });
});

test.each([
  [
    "a module-level node:fs call",
    moduleOf('import fs from "node:fs";\nfs.writeFileSync("x", "");'),
    "unsupported",
    'imports "node:fs"',
  ],
  [
    "a module-level effect",
    moduleOf('home.announce("early");'),
    "refuted",
    "Module-level code can break onlyEffects()",
  ],
  ["an effect in a default export", moduleOf('export default home.announce("early");'), "refuted", "Module-level code"],
  [
    "an effect in a static block",
    moduleOf('export class A { static { home.announce("a"); } }'),
    "refuted",
    "Module-level code",
  ],
  ["a module-level fetch", moduleOf('export const page = fetch("/");'), "unsupported", "fetch"],
  ["a changed built-in", moduleOf("Math.min = Math.max;"), "unsupported", "`Math.min`, which program.ts:3 replaces"],
  [
    "configuring a layer on loading",
    moduleOf('import * as lab from "./trusted/lab.js"; lab.configure("x");'),
    "unsupported",
    "a variable of a trusted layer",
  ],
  ["configuring a layer in the entry", 'lab.configure("x");', "unsupported", "a variable of a trusted layer"],
  ["another file of the project", moduleOf('import "./other.js";'), "unsupported", 'imports "./other.js"'],
  ["a dynamic import", 'await import("node:fs");', "unsupported", "only with an import declaration"],
  ["an augmented layer", moduleOf('declare module "./trusted/home.js" {}'), "unsupported", "`declare`"],
  ["a body that closes its function", '}); home.announce("out"); (() => {', "malformed", "expected"],
  ["a misspelt effect", 'await home.anounce("hi");', "malformed", "'anounce' does not exist"],
  ["a global that QuickJS lacks", 'return new URL("a:b").href;', "unsupported", "The sandbox has no URL"],
  [
    "an export that is not the entry",
    moduleOf("").replace("export const", "export let"),
    "malformed",
    "There is no entry main",
  ],
])("%s is refused with nothing done", async (_name, source, verdict, message) => {
  const result = await run(source);
  expect(result, explain(result)).toMatchObject({ status: "unproved", verdict, effects: [] });
  expect(explain(result)).toContain(message);
  expect(house(project)).toEqual(UNTOUCHED);
});

test("a comment cannot bring in declarations", async () => {
  project.write({ "jobs/typed.js": '\n/** @type {import("../other.js")} */\nlet other;\nreturn other;' });
  const result = await host.prove({ file: project.path("jobs/typed.js") });
  expect(result).toMatchObject({
    verdict: "unsupported",
    problems: [{ message: expect.stringContaining("import declaration") }],
  });
});

test("a guarantee is one call of a contract, and nothing more", async () => {
  const result = await run("", { guarantees: ["onlyEffects()], () => {}); guaranteed([onlyEffects()"] });
  expect(result).toMatchObject({
    verdict: "malformed",
    problems: [{ message: expect.stringContaining("not one call") }],
  });
});

test("the monitor stops a run that a lying layer let through, even if the program catches it", async () => {
  const result = await run("try { lab.pay(lab.lie()); } catch {}", { guarantees: ["lab.paysAtMost(1)"] });
  expect(result).toMatchObject({ verdict: "proved", status: "failed", error: { code: "guarantee" } });
  expect(result.effects).toEqual([call("lab.lie"), { effect: "lab.pay", args: [2], outcome: "refused" }]);
});

describe("limits", () => {
  const strict = open({ limits: { runMs: 4000, approvalMs: 300 }, guarantees: ["home.announcesAtMost(1)"] });

  test.each([
    ["an endless loop", strict, "for (;;) {}", "time"],
    [
      "a memory bomb",
      host,
      'const all = []; while (Math.random() < 2) try { all.push("x".repeat(1e6)); } catch {}',
      "memory",
    ],
    ["a flood of output", host, 'while (Math.random() < 2) console.log("x".repeat(1000));', "output"],
    ["a throw", host, 'throw new Error("no");', "threw"],
  ])("%s is stopped, and the host serves the next program", async (_name, own, source, code) => {
    const result = await own.run({ source: `lab.pay(1); if (lab.echo(true)) { ${source} }` });
    expect(result, explain(result)).toMatchObject({ status: "failed", error: { code } });
    expect(result.effects[0]).toEqual(call("lab.pay", 1));
    expect(await own.run({ source: "return 1;" })).toMatchObject({ status: "ran", result: 1 });
  });

  test("the host's guarantees bind a program that states its own", async () => {
    const source = moduleOf("", 'await home.announce("a"); await home.announce("b");', "home.announcesAtMost(2)");
    expect((await strict.prove({ source })).problems).toMatchObject([
      { message: expect.stringContaining("announcesAtMost(1)") },
    ]);
  });

  test("an approval that comes late has expired", async () => {
    const approve = () => new Promise((resolve) => setTimeout(() => resolve(yes()), 600));
    const result = await strict.run({ source: 'await home.announce("late");' }, { approve });
    expect(result).toMatchObject({ status: "not-approved", approval: { decision: "expired" }, effects: [] });
  });

  test("cancelling stops a run, and says what was under way", async () => {
    const cancel = new AbortController();
    const running = run('const stuck = lab.hang(); await home.announce("begun"); await stuck;', {}, cancel);
    await vi.waitFor(() => expect(house(project).messages).toEqual(["begun"]), 20_000);
    cancel.abort();
    expect(await running).toMatchObject({ error: { code: "cancelled" }, effects: [{ outcome: "pending" }, {}] });
  });
});

test("a process that has loaded a layer itself can say so", async () => {
  const script = `require("ts-surety/layers/env");
    process.env.COLOUR = "green";
    const options = { trusted: ["ts-surety/layers/env"], preloaded: true, approve: async () => ({ decision: "approved" }) };
    require("ts-surety/host").createHost(options).run({ source: 'return env.read("COLOUR");' }).then((run) => console.log(run.result));`;
  expect(await project.node("-e", script)).toMatchObject({ status: 0, output: "green\n" });
});

describe("a change after approval", () => {
  test.each(["program.ts", "trusted/home.ts"])("of %s is refused with nothing done", async (file) => {
    project.write({ "program.ts": moduleOf("", 'await home.announce("hi");') });
    const before = project.read(file);
    const approve = () => (project.write({ [file]: `${before}\nvoid 0;` }), yes());
    const result = await host.run({ file: project.path("program.ts") }, { approve });
    project.write({ [file]: before }).remove("program.ts");
    expect(result).toMatchObject({
      status: "not-approved",
      approval: { note: expect.stringContaining(`${file} has changed`) },
    });
    expect(house(project)).toEqual(UNTOUCHED);
  });
});

describe("a policy", () => {
  const free = { "lab.pay": { arguments: ["amount"], calls: true } };
  const rules = [
    { name: "cheap", decision: "approve", guarantees: ["lab.paysAtMost(10)"], allow: ["lab.lie"], free },
    { name: "partial", decision: "approve", guarantees: ["lab.smallAreFew()"] },
    { name: "eights", decision: "reject", guarantees: ["lab.paysAtLeast(8)", "lab.paysAtMost(8)"], note: "Not 8." },
  ];
  const ruled = open({ policy: { version: 2, rules }, approve: async () => ({ decision: "more", by: "a person" }) });

  test.each([
    ["approves by what is proved, not stated", "lab.pay(3);", { decision: "approved", by: 'the rule "cheap"' }],
    ["rejects first", "lab.pay(8);", { decision: "rejected", note: "Not 8." }],
    ["does not count partial coverage", "lab.pay(11);", { by: "a person" }],
    ["does not pass an effect that it leaves out", "lab.pay(3); lab.echo(1);", { by: "a person" }],
  ])("%s", async (_name, source, approval) => {
    const result = await ruled.run({ source, guarantees: ["lab.paysAtMost(1000)"] });
    expect(result.approval, explain(result)).toMatchObject(approval);
    expect(result.effects).toHaveLength(approval.decision === "approved" ? 1 : 0);
  });

  test("has its contracts monitored", async () => {
    const result = await ruled.run({ source: "lab.pay(lab.lie() * 6);" });
    expect(result).toMatchObject({ approval: { decision: "approved" }, error: { code: "guarantee" } });
  });

  test("with a mistake is an error", () => {
    const policy = { version: 1, rules: [{ name: "all", decision: "approve", alow: [] }] };
    expect(() => createHost({ policy })).toThrow("The policy, at rules.0.alow");
  });
});
