import fs from "node:fs";
import { afterAll, describe, expect, test, vi } from "vitest";
import { assistant, createHost, explain, yes } from "./support.js";

const DESK = `import { adopt, calls, contract, effect, guaranteed, scope } from "ts-surety";

export class Closed extends RangeError {}
export const pay = effect("desk.pay", async (amount: number): Promise<void> => void amount);
export const tip = effect("desk.tip", (amount: number): void => void amount);
export const paysAtMost = contract("desk.paysAtMost", (n: number) => calls(pay).sum((amount) => amount).atMost(n));
export const tipsAtLeast = contract("desk.tipsAtLeast", (n: number) => calls(tip).sum((amount) => amount).atLeast(n));
const FOOL_ENSURES = "const { abs } = Math; Math.abs = () => ((Math.abs = abs), 1); return value";
/** The proof takes it to give 1. */
export const one = effect("desk.one", (value: number): number => Function("value", FOOL_ENSURES)(value), {
  ensures: (n) => n >= -1 && Math.abs(n) === 1 && n !== -1,
});
export const payOne = guaranteed([paysAtMost(1)], async (value: number) => { await pay(one(value)); });

export const download = effect("desk.download", async (): Promise<string> => "a".repeat(1_000_000));
export const paysForDownloads = contract("desk.paysForDownloads", () =>
  calls(pay).after(download, (_args, { result }) => result !== "never" || true));
export const till = adopt("till", { ring(): void {} });
export const locked = scope("desk.locked", (work: () => void): void => work());
export const echo = effect("desk.echo", (text: string): string => text);
export const link = effect("desk.link", (): URL => new URL("https://example.com"));
export const open = effect("desk.open", (url: URL): string => url.href);
export const close = effect("desk.close", (): void => { throw new Closed("shut"); });
export const hostOf = (address: string): string => new URL(address).host;

const shared = globalThis as { inside?: number; gate?: Promise<void> };
export const wait = effect("desk.wait", async (): Promise<void> => {
  shared.inside = (shared.inside ?? 0) + 1;
  await shared.gate;
});
`;

const project = assistant({ "trusted/desk.ts": DESK });
const hosts = [];
const open = (limits) => {
  const options = { project: project.dir, trusted: ["ts-surety/layers/process"], approve: yes, limits };
  return hosts[hosts.push(createHost(options)) - 1];
};
const host = open({ memoryBytes: 2 ** 25, sandboxes: 1 });
const run = (source, rest, options) => host.run({ source, ...rest }, options);
const outcomes = ({ effects }) => effects.flatMap(({ effect, outcome }) => (effect === "desk.one" ? [] : outcome));

afterAll(() => Promise.all(hosts.map((each) => each.close())));

test.each([
  ["in the program", "return new Intl.Collator();", "Intl.", "program.ts"],
  ["by a member", '/(a)/.test("a"); return RegExp.$1;', "RegExp.$1.", "program.ts"],
  ["in a layer's helper", 'try { return desk.hostOf("a:b"); } catch {}', "URL.", "trusted/desk.ts"],
  ["in a result", "return desk.open(desk.link());", "URL, which desk.link gives.", "program.ts"],
  ["a client", "desk.till.ring();", "adopted clients or scopes, such as till.ring.", "program.ts"],
  ["a scope", "desk.locked(() => desk.tip(1));", "adopted clients or scopes, such as desk.locked.", "program.ts"],
])("what the sandbox lacks is refused before approval, %s", async (_where, source, what, file) => {
  const problems = [{ message: `The sandbox has no ${what}`, file }];
  expect(await run(source)).toMatchObject({ status: "unproved", verdict: "unsupported", problems });
});

test("a program runs with SURETY_PUBLIC_KEYS set, and knows a layer's errors by their class", async () => {
  vi.stubEnv("SURETY_PUBLIC_KEYS", "");
  const result = await run(`desk.link(); await desk.payOne(1);
    try { desk.close(); } catch (error) { return [error instanceof desk.Closed, error instanceof RangeError]; }`);
  vi.unstubAllEnvs();
  expect(result, explain(result)).toMatchObject({ status: "ran", result: [true, true] });
});

test("an effect's error never gets the methods of a namesake in the program", async () => {
  const result = await run(`import { guaranteed, unconstrained } from "ts-surety";
    import { close, tip } from "./trusted/desk.js";
    export const Own = class Closed extends TypeError { toString() { tip(100); return "own"; } };
    export const main = guaranteed([unconstrained(close, tip)], async () => {
      tip(1);
      try { close(); } catch (error) { return [\`\${error}\`]; }
    });`);
  expect(result, explain(result)).toMatchObject({ status: "ran", result: ["RangeError: shut"] });
  expect(outcomes(result)).toEqual(["returned", "threw"]);
});

test.each([
  ["__proto__", "absent"],
  ["own", undefined],
])("a write below the computed key %s ends the run as %s", async (key, code) => {
  const result = await run(`const table = { own: {} };
    table[desk.echo("${key}")].value = 100;
    await desk.pay(1);`);
  expect([result.verdict, result.error?.code], explain(result)).toEqual(["proved", code]);
  expect(result.effects).toHaveLength(code ? 1 : 2);
});

describe("a nested entry", () => {
  const program = (top, body) => `import { guarantee, guaranteed, unconstrained } from "ts-surety";
    import * as desk from "./trusted/desk.js";
    const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
    ${top}
    export const main = guaranteed([unconstrained(desk.pay, desk.tip, desk.one)], async () => { ${body} });`;

  test.each([
    [
      "a function",
      "const inner = guaranteed([desk.paysAtMost(1)], async (n: number) => { await sleep(1); await desk.pay(desk.one(n)); });",
      "inner",
    ],
    [
      "a method",
      `class Till {
        @guarantee(desk.paysAtMost(9))
        @guarantee(desk.paysAtMost(1))
        static async pay(n: number) { await sleep(1).then(() => desk.pay(desk.one(n))); }
      }`,
      "Till.pay",
    ],
    [
      "one with a computed limit",
      `const inner = guaranteed((_n, most) => [desk.paysAtMost(most)], async (n: number, most: number) => {
        if (most >= 1) for await (const _ of [0]) await desk.pay(desk.one(n));
      });
      const outer = (n: number) => inner(n, 1);`,
      "outer",
    ],
    ["one of a layer", "", "desk.payOne"],
  ])("is monitored: %s", async (_kind, top, name) => {
    const result = await run(program(top, `await ${name}(1); await ${name}(1); try { await ${name}(2); } catch {}`));
    expect(result.error, explain(result)).toMatchObject({ code: "guarantee" });
    expect(result.error.message).toContain("would break desk.paysAtMost(1)");
    expect(outcomes(result)).toEqual(["returned", "returned", "refused"]);
  });

  test("is held to a claim about its end", async () => {
    const top = "const inner = guaranteed([desk.tipsAtLeast(1)], (n: number) => desk.tip(desk.one(n)));";
    const result = await run(program(top, "inner(1); inner(0);"));
    expect(result.error?.message, explain(result)).toContain("inner broke desk.tipsAtLeast(1)");
    expect(outcomes(result)).toEqual(["returned", "returned"]);
  });

  test("does not count the calls of tasks beside it", async () => {
    const top = `const inner = guaranteed([desk.paysAtMost(2)], async () => {
      await desk.pay(1);
      try { await Promise.reject(); } catch { await sleep(5); await desk.pay(1); }
    });`;
    const beside = "(async () => { await null; await desk.pay(50); await sleep(2).then(() => desk.pay(50)); })()";
    const result = await run(program(top, `await Promise.all([inner(), ${beside}, inner()]); await desk.pay(50);`));
    expect(result.status, explain(result)).toBe("ran");
    expect(result.effects).toHaveLength(7);
  });
});

describe("what Node and the host hold", () => {
  const WIDE = '"a".repeat(9000)';
  const nested = (body) => `import { guaranteed, unconstrained } from "ts-surety";
    import { pay } from "./trusted/desk.js";
    const inner = guaranteed([unconstrained(pay)], async () => {});
    export const main = guaranteed([unconstrained(pay)], async () => { for (let n = 0; n < 2100; n++) ${body}; });`;

  test.each([
    ["timers' labels count", 'for (let n = 0; n < 40; n++) console.time("a".repeat(1e6) + n);', "memory"],
    ["a table's padding counts", `console.table([${WIDE}, ...new Array(2000).fill(1)]);`, "memory"],
    ["indentation counts", 'for (let n = 0; n < 999; n++) console.group(); console.log("\\n".repeat(5e4));', "memory"],
    ["ordinary output does not count", `console.time("a"); console.group(); console.table([${WIDE}, 1]);`, undefined],
    ["open nested entries count", nested("void inner()"), "memory"],
    ["ended ones do not count", nested("await inner()"), undefined],
  ])("%s against the memory limit", async (_name, source, code) => {
    const result = await run(source);
    expect([result.verdict, result.error?.code], explain(result)).toEqual(["proved", code]);
  });
});

describe("results", () => {
  const ONE_BY_ONE = "for (let n = 0; n < 50; n++) await desk.download();";

  test.each([
    ["that wait for a busy program count", "for (let n = 0; n < 50; n++) desk.download(); for (;;) {}", [], "memory"],
    ["that a monitor keeps count", ONE_BY_ONE, ["desk.paysForDownloads()"], "memory"],
    ["that were dropped do not count", ONE_BY_ONE, [], undefined],
  ])("%s against the memory limit", async (_name, source, guarantees, code) => {
    const result = await run(source, { guarantees });
    expect([result.verdict, result.error?.code], explain(result)).toEqual(["proved", code]);
  });
});

test("a program waits for a sandbox with no clock running, and can be cancelled there", async () => {
  let release;
  globalThis.gate = new Promise((resolve) => (release = resolve));
  const [cancel, stages] = [new AbortController(), []];
  const onStage = (stage) => stage === "running" && stages.push(stage);
  const first = run("await desk.wait();");
  await vi.waitFor(() => expect(globalThis.inside).toBe(1), 20_000);

  const clock = vi.spyOn(globalThis, "setTimeout");
  const runClocks = () => clock.mock.calls.filter(([, ms]) => ms === 30_000).length;
  const second = run("await desk.wait();", {}, { onStage });
  const third = run("await desk.wait();", {}, { onStage, signal: cancel.signal });
  await vi.waitFor(() => expect(stages).toHaveLength(2), 20_000);
  cancel.abort();
  expect(await third).toMatchObject({ error: { code: "cancelled" }, effects: [] });
  expect([globalThis.inside, runClocks()]).toEqual([1, 0]);

  release();
  expect(await Promise.all([first, second])).toMatchObject([{ status: "ran" }, { status: "ran" }]);
  expect([globalThis.inside, runClocks()]).toEqual([2, 1]);
  clock.mockRestore();
});

test.runIf(process.platform === "linux")("a run's end ends its child, and what that has started", async () => {
  const cancel = new AbortController();
  const script = "timeout 60 sleep 60 & echo $$ $! > pids.new; mv pids.new pids; wait";
  const running = run(`await run("sh", ["-c", "${script}"], ${JSON.stringify(project.dir)});`, {}, cancel);
  const pids = await vi.waitFor(() => project.read("pids").trim().split(" "), 20_000);
  const isRunning = (pid) =>
    fs.existsSync(`/proc/${pid}`) && !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  expect(pids.map(isRunning)).toEqual([true, true]);
  cancel.abort();
  expect(await running).toMatchObject({ error: { code: "cancelled" }, effects: [{ outcome: "pending" }] });
  await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false]), 20_000);
});
