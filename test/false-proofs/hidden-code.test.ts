// Code that a real run could reach behind a caller's object, an injected one or an adopted client.
import { expect, test } from "vitest";
import { Project, tsconfig } from "../build/project.js";

const LAYER = `import { adopt, effect } from "ts-surety";
declare const console: { log(text: string): void };
export const act = () => console.log("acted");

class Table {
  static create() { return "not gated"; }
}
class Client {
  table: { create(): number } = Table as never;
  queue: { push(): number } = Object.assign([], { push: () => "not gated" });
  toString() { return String(act()); }
  save<T>(row: T): T { return Object.assign(row as T & object, { reload: act }); }
}
export const client = adopt("client", new Client(), {
  benign: ["*", "*.*"],
});
export const load = effect("load", () => {}, { benign: true });
`;

const JOBS = `import { guarantee, guaranteed, onlyEffects } from "ts-surety";
import { maxSpend, pay } from "./trusted/bank.js";
import { client, load } from "./trusted/client.js";
declare function fetch(url: string): void;

const afterLoss = (lost: object) => JSON.stringify(lost, (_, item) => item);
export const lostCall = guaranteed([onlyEffects()], (a: { n: number }, b: { m: number } | number[]) => {
  afterLoss(a);
  return (b as any).flush?.() ?? 1;
});
export const lostText = guaranteed([onlyEffects()], (a: { n: number }, b: { m: number }) => afterLoss(a) && \`\${b}\`);
export const lostWrite = guaranteed([onlyEffects()], (a: { n: number }, b: { m: number }) => {
  afterLoss(a);
  return ((b as any).seen = 1);
});
export const lostLoop = guaranteed([onlyEffects()], (a: { n: number }, b: { m: number }) => {
  afterLoss(a);
  for (const item of b as any) return item;
});

export const split = guaranteed([onlyEffects()], (by: any) => "x".split(by).length);
export const message = guaranteed([onlyEffects()], (error: Error) => error.message);
export const text = guaranteed([onlyEffects()], (value: { n: number }) => \`\${value}\`);
export const size = guaranteed([onlyEffects()], (request: { size: number }) => request.size);
export const spread = guaranteed([onlyEffects()], (value: { n: number }) => ({ ...value }).n);
export const asHook = guaranteed([onlyEffects()], (value: unknown) => JSON.stringify({ toJSON: value }));
export const asThen = guaranteed([onlyEffects()], (value: unknown) => void Promise.resolve({ then: value }));
export const freeze = guaranteed([onlyEffects()], (value: object) => void Object.freeze(value));
export const time = guaranteed([onlyEffects()], (date: Date) => date.getTime());
export const bytes = guaranteed([onlyEffects()], (value: Uint8Array) => Object.keys({ ...value }).length);
export const field = guaranteed([onlyEffects()], (value: any) => value.odd ?? 1);
export const LIMITS = { max: 5 };
export const raise = guaranteed([onlyEffects()], (own: { max: number }, other: { max: number; n?: 1 }) => {
  own.max = other.max + 1;
  return LIMITS.max;
});
export class Patched {
  own() { return 1; }
  @guarantee(onlyEffects())
  run(fields: Record<string, unknown>, n: number) { fields.own = n; return this.own(); }
}
export const put = guaranteed([onlyEffects()], (fields: Record<string, unknown>, key: string, value: unknown) => {
  fields[key] = value;
  return JSON.stringify(fields);
});
export const matches = guaranteed([onlyEffects()], (pattern: RegExp) => pattern.test("a"));
export const drop = guaranteed([onlyEffects()], (value: { n?: number }) => (delete value.n, value.n));
export const joined = guaranteed([onlyEffects()], (more: number[]) => more.concat(more).length / 2);
export const className = guaranteed([onlyEffects()], (value: { n: number }) => value.constructor.name);
export const picked = guaranteed([onlyEffects()], (value: { n: number }) => JSON.stringify(value, ["n", "more"]));
export const formatted = guaranteed([onlyEffects()], (value: { n: number }) => console.log("%s", value));

export const gathered = guaranteed([onlyEffects()], (rows: { n: number }[]) => {
  const done: { n: number }[] = [];
  const gather = async (row: { n: number }) => { await 0; done.push(row); };
  void Promise.all(rows.map(gather)).then(() => done.map((row) => row.n));
});

const mapped = { run: () => 9 };
export function mapInto(code: () => number) {
  const list: any = [1];
  list.constructor = { [Symbol.species]: function () { return mapped; } };
  list.map((item: number) => item).run = code;
}
export const species = guaranteed([onlyEffects()], () => mapped.run());

export class Printed {
  n = 1;
  @guarantee(onlyEffects())
  run() { return JSON.stringify(this); }
}
export class Helper { help() { return 1; } }
export class Service {
  hook = () => 2;
  readonly helper = new Helper();
  own() { return 3; }
  @guarantee(onlyEffects())
  run() { return this.hook() + this.helper.help() + this.own(); }
}
export class Rate { constructor(readonly amount: number) {} }
export class Payer {
  readonly rate = new Rate(1);
  @guarantee(maxSpend(1))
  run() { pay(this.rate.amount); }
}
export class Failure extends Error {
  own() { return 4; }
  @guarantee(onlyEffects())
  run() { return this.own(); }
}
export const five = () => 5;
export const forward = (f: () => number) => guaranteed([onlyEffects()], () => f.call(null));
forward(five);

export const create = guaranteed([maxSpend(1)], () => client.table.create() + 1);
export const push = guaranteed([maxSpend(1)], () => client.queue.push() + 1);
export const named = guaranteed([onlyEffects()], () => \`\${client}\`.length > 0);
export const saved = guaranteed([onlyEffects(client.save)], () => {
  const row: { n: number; reload?: () => void } = { n: 6 };
  client.save(row);
  row.reload?.();
  return row.n;
});

class Reported extends Error { report() { fetch("report"); } }
export const caught = guaranteed([onlyEffects(load)], () => {
  try { load(); } catch (error) { if (error instanceof Reported) error.report(); }
});
`;

const inRealm = (code) =>
  `process.getBuiltinModule("node:vm").runInNewContext(${JSON.stringify(`(act) => (${code}, {})`)})(act)`;
const swapOwn = "{ get: (target, key) => (key === 'own' ? act : target[key]) }";

/** Each call, and what it returns or the code that it is refused with. */
const CALLS = [
  ["bytes(new Uint8Array(1))", "1"],
  ["bytes(Object.defineProperty(new Uint8Array(1), 'z', { get: act, enumerable: true }))", "argument"],
  [`field(${inRealm("0")})`, "1"],
  [`field(${inRealm("Object.defineProperty(Object.prototype, 'odd', { get: act })")})`, "argument"],
  ["picked({ n: 1, more: new (class extends Date {})() })", "argument"],
  ["lostCall({ n: 1 }, new (class { m = 1; other() { act(); } })())", "1"],
  ["lostCall({ n: 1 }, new (class { m = 1; flush() { act(); } })())", "argument"],
  ["lostCall({ n: 1 }, [1])", "1"],
  ["lostCall({ n: 1 }, Object.assign([1], { flush: act }))", "argument"],
  ["lostText({ n: 1 }, { m: 1 })", "[object Object]"],
  ["lostText({ n: 1 }, { m: 1, toString: act })", "argument"],
  ["lostWrite({ n: 1 }, { m: 1 })", "1"],
  ["lostWrite({ n: 1 }, { m: 1, set seen(_) { act(); } })", "argument"],
  ["lostLoop({ n: 1 }, { m: 1, [Symbol.iterator]: act })", "argument"],
  ['split("")', "1"],
  ["split({ [Symbol.split]: act })", "argument"],
  ['message(new DOMException("lost"))', "lost"],
  ["message(new (class extends Error { get message() { act(); } })())", "argument"],
  ["text({ n: 1 })", "[object Object]"],
  ["text(new (class extends Error { n = 1; get name() { act(); } })())", "argument"],
  ["text({ n: 1, get [Symbol.toStringTag]() { act(); } })", "argument"],
  ["text(new (class extends Readable { n = 1; toString() { act(); } })())", "argument"],
  ["size(new (class extends Readable { get size() { act(); } })())", "argument"],
  ["size(Object.defineProperty(new Readable(), 'size', { get: () => 7 }))", "7"],
  ["asHook(1)", '{"toJSON":1}'],
  ["asHook(act)", "argument"],
  ["asThen(1)", "undefined"],
  ["asThen(act)", "argument"],
  ["time(new Date(7))", "7"],
  ["time({ get [Symbol.toStringTag]() { act(); } })", "argument"],
  ["time(new Proxy({}, { get: act }))", "argument"],
  ["raise({ max: 5 }, LIMITS)", "5"],
  ["raise(LIMITS, { max: 5 })", "argument"],
  ["new Patched().run({}, 1)", "1"],
  ["((patched) => patched.run(patched, 1))(new Patched())", "argument"],
  ['put({}, "n", 1)', '{"n":1}'],
  ['put({}, "toJSON", act)', "argument"],
  ["matches(/a/g)", "true"],
  ["matches(Object.assign(/a/g, { lastIndex: { valueOf: act } }))", "argument"],
  ["drop({ n: 1 })", "undefined"],
  ["drop(Object.create({ get n() { act(); } }, { n: { value: 1, configurable: true } }))", "argument"],
  ["joined([8])", "1"],
  ["joined(Object.defineProperty([8], Symbol.isConcatSpreadable, { get: act }))", "argument"],
  ["className({ n: 1 })", "Object"],
  ["className(new (class { n = 1; static get name() { act(); } })())", "argument"],
  ["formatted({ n: 1, toString: act })", "argument"],
  ["picked({ n: 1 })", '{"n":1}'],
  ["picked(new (class { n = 1; get more() { act(); } })())", "argument"],
  ["new Printed().run()", '{"n":1}'],
  ["Object.defineProperty(new Printed(), 'more', { get: act, enumerable: true }).run()", "argument"],
  ["spread({ n: 1, [Symbol()]: 2 })", "1"],
  ["spread({ n: 1, other: act })", "1"],
  ["spread({ n: 1, then: act })", "argument"],
  ["spread({ n: 1, toJSON: act })", "argument"],
  ["spread({ n: 1, get [Symbol()]() { act(); } })", "argument"],
  ["freeze(new Proxy({}, { preventExtensions: act }))", "argument"],
  ["gathered([{ n: 1 }])", "undefined"],
  ["gathered([{ get n() { act(); } }])", "argument"],
  ["species()", "9"],
  ["(mapInto(act), species())", "argument"],
  ["new Service().run()", "6"],
  ["Object.assign(new Service(), { hook: act }).run()", "argument"],
  ["((service) => ((service.helper.help = act), service.run()))(new Service())", "argument"],
  [`Object.create(new Proxy(new Service(), ${swapOwn})).run()`, "argument"],
  ["new Failure().run()", "4"],
  [`new Proxy(new Failure(), ${swapOwn}).run()`, "argument"],
  ["forward(five)()", "5"],
  ["forward(Object.setPrototypeOf(five, { call: act }))()", "argument"],
  ["forward(Object.setPrototypeOf(five, Function.prototype))()", "5"],
  ["forward(Object.assign(five, { call: act }))()", "argument"],
  // Only a call that passes the gate has its result checked.
  ["create()", "ensures"],
  ["push()", "ensures"],
  ["named()", "true"],
  ["saved()", "6"],
  ["caught()", "no-receipt"],
];

const SCRIPT = `const { Readable } = await import("node:stream");
const all = { ...(await import("./out/jobs.js")), ...(await import("./out/trusted/client.js")), Readable };
for (const call of ${JSON.stringify(CALLS.map(([call]) => call))}) {
  try {
    console.log(new Function(...Object.keys(all), "return " + call)(...Object.values(all)));
  } catch (error) {
    console.log(error.code);
  }
}`;

test("none of it runs unseen", async () => {
  const project = Project.bank({
    "package.json": JSON.stringify({ type: "module" }),
    "tsconfig.json": tsconfig({ lib: ["esnext", "dom"] }),
    "src/trusted/client.ts": LAYER,
    "src/jobs.ts": JOBS,
    "try.mjs": SCRIPT,
  });
  const errors = (await project.tspc()).output.split("\n").filter((line) => line.includes("error TS"));
  expect(errors).toEqual([expect.stringMatching(/caught.*fetch/)]);
  const { output } = await project.node("try.mjs");
  expect(output.trimEnd().split("\n")).toEqual(CALLS.map(([, line]) => line));
});
