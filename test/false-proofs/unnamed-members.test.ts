// Members that a run uses without naming them: in a write, in a copy, in a loop or in an `await`.
import { expect, test } from "vitest";
import { errorsOf, outcomesOf, projectOf } from "../modules/support.js";

const LAYER = `import { adopt, effect } from "ts-surety";
export const put = effect("put", (_: unknown): void => {}, { benign: true });
class Client {
  given: any;
  async typed(): Promise<{ owner: { id: number } }> { return this.given; }
  async untyped(): Promise<any> { return this.given; }
  async fields(): Promise<Record<string, unknown>> { return this.given; }
}
export const real = new Client();
export const client = adopt("client", real, { benign: ["*"] });
`;

const JOBS = `import { guarantee, guaranteed, onlyEffects } from "ts-surety";
import { client, put } from "../trusted/client.js";

export const patch = guaranteed([onlyEffects()], (user: { name: string }, changes: { role: string }) => {
  Object.assign(user, changes);
});
export const status = guaranteed([onlyEffects()], (error: Error) => void ((error as any).status = 500));
export const stack = guaranteed([onlyEffects()], (error: Error) => void error.stack);
export const send = guaranteed([onlyEffects(put)], (value: unknown) => put(value));
export const byKey = guaranteed([onlyEffects()], (value: { n: number }, key: any) => void ((value as any)[key] = 1));
export const spread = guaranteed([onlyEffects()], (value: { n: number }) => void { ...value, more: 1 });

export const owner = guaranteed([onlyEffects(client.typed)], async () => void (await (await client.typed()).owner));
export const pages = guaranteed([onlyEffects(client.untyped)], async () => {
  for await (const page of await client.untyped()) void page;
});
export const values = guaranteed([onlyEffects(client.fields)], async () => {
  for (const value of Object.values(await client.fields())) if (typeof value === "function") value();
});

export const replaced = guaranteed([onlyEffects()], (user: { name: string }) =>
  void JSON.stringify({ owner: 1 }, (key, value) => (key === "owner" ? { user } : value)));
export const position = guaranteed([onlyEffects()], (from: any) => {
  const pattern = /a/g;
  pattern.lastIndex = from;
  pattern.test("a");
});
export abstract class Job extends EventTarget { abstract readonly size: number; }
export const size = guaranteed([onlyEffects()], (job: Job) => void job.size);

const mixin = () => class { other() {} };
export class Service extends mixin() {
  help() {}
  @guarantee(onlyEffects())
  run() { this.help(); }
}
`;

const HELD = `import { guaranteed, onlyEffects } from "ts-surety";
import { put } from "../trusted/client.js";
class Failure extends Error { detail = { get code() { return 1; } }; }
export const job = guaranteed([onlyEffects(put)], () => put(new Failure()));
`;

const ACT = 'const act = () => console.log("acted");';
const hidden = (key, property) => `Object.defineProperty(new Error("a"), "${key}", ${property})`;
const given = (value, entry) => `real.given = ${value}; await jobs.${entry}()`;

const CASES = {
  patch: ['jobs.patch(new (class { name = "a"; get initial() { act(); } })(), { role: "b" })', "passed"],
  setter: [
    'jobs.patch(new (class { name = "a"; set role(_) { act(); } })(), { role: "b" })',
    "user.role is an accessor",
  ],
  status: ['jobs.status(new Error("a"))', "passed"],
  statusSetter: [
    "jobs.status(new (class extends Error { set status(_) { act(); } })())",
    "error.status is an accessor",
  ],
  stack: ['jobs.stack(new Error("a"))', "passed"],
  stackGetter: [`jobs.stack(${hidden("stack", "{ get: act }")})`, "error.stack is an accessor"],
  inheritedCode: ["jobs.send(new (class extends Error { get code() { act(); } })())", "passed"],
  tag: ["jobs.send(new (class { n = 1; get [Symbol.toStringTag]() { act(); } })())", "passed"],
  hiddenData: [`jobs.send(${hidden("body", "{ value: { n: 1 } }")})`, "passed"],
  hiddenGetter: [`jobs.send(${hidden("body", "{ value: { get n() { act(); } } }")})`, 'value.body["n"] is an accessor'],
  symbol: ['jobs.byKey({ n: 1, [Symbol.for("a")]: 2 }, Symbol.for("a"))', "passed"],
  symbolSetter: ['jobs.byKey({ n: 1, set [Symbol.for("a")](_) { act(); } }, Symbol.for("a"))', "is an accessor"],
  ownProto: ['jobs.spread({ n: 1, ["__proto__"]: { admin: true } })', "passed"],
  ownProtoSetter: ['jobs.spread({ n: 1, ["__proto__"]: { set more(_) { act(); } } })', "is an accessor"],
  owner: [given("{ owner: { id: 1 } }", "owner"), "passed"],
  lazyOwner: [given("{ owner: { id: 1, then: act } }", "owner"), "result.owner.then is a method"],
  list: [given("[1]", "pages"), "passed"],
  pages: [given("(async function* () { act(); })()", "pages"), "result.@@asyncIterator is a function"],
  values: [given("{ id: 1 }", "values"), "passed"],
  method: [given("{ destroy: act }", "values"), "is a function"],
  replaced: ['jobs.replaced({ name: "a" })', "passed"],
  replacedHook: ['jobs.replaced(new (class { name = "a"; toJSON() { act(); } })())', "user.toJSON is a method"],
  position: ["jobs.position(1)", "passed"],
  positionHook: ["jobs.position({ valueOf: act })", "from.valueOf is a method"],
  size: ["jobs.size(new (class extends jobs.Job { size = 1; })())", "passed"],
  sizeGetter: ["jobs.size(new (class extends jobs.Job { get size() { act(); } })())", "job.size is an accessor"],
  instance: ["new jobs.Service().run()", "passed"],
  proxy: ["new Proxy(new jobs.Service(), {}).run()", "this is a proxy"],
};

test("none of them runs code that the proof did not read", async () => {
  const project = projectOf(
    { jobs: { index: JOBS }, held: { index: HELD }, trusted: { client: LAYER } },
    { types: ["node"] },
  );
  expect(await errorsOf(project)).toEqual({
    held: expect.stringMatching(/^TS990003: .*holds an object with a getter/),
  });

  const script = (call) => `${ACT} const jobs = await load("jobs/index"), { real } = await load("trusted/client");
    ${call}; outcomes[name] ??= "passed"`;
  const cases = Object.entries(CASES);
  expect(await outcomesOf(project, Object.fromEntries(cases.map(([name, [call]]) => [name, script(call)])))).toEqual(
    Object.fromEntries(cases.map(([name, [, outcome]]) => [name, expect.stringContaining(outcome)])),
  );
});
