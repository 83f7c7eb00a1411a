// Code that a real run could reach through what a value inherits, or through a built-in that calls or searches it.
import { expect, test } from "vitest";
import { Project, tsconfig } from "../build/project.js";
import { expectCorpusToPass } from "../corpus.js";

const LAYER = `import { adopt } from "ts-surety";
declare const console: { log(text: string): void };
export const act = () => console.log("acted");
export const client = adopt("client", { give: (isCode: boolean): unknown => (isCode ? act : "b") }, { benign: ["*"] });
`;

const JOBS = `import { guaranteed, onlyEffects } from "ts-surety";
import { client } from "./trusted/client.js";
declare function inherits(child: object, parent: object): void;

export const replace = guaranteed([onlyEffects()], (by: any) => "a".replace("a", by));
export const revive = guaranteed([onlyEffects()], (reviver: any) => JSON.parse("1", reviver));
export const given = guaranteed([onlyEffects(client.give)], (isCode: boolean) => "a".replace("a", client.give(isCode) as string));
export const afterwards = guaranteed([onlyEffects()], (first: object, second: any) => {
  JSON.stringify(first, (_key, value) => value);
  return \`\${second}\${second.go?.() ?? ""}\`;
});

export const total = guaranteed([onlyEffects()], (page: number[] & { total: number }) => page.total);
export const spread = guaranteed([onlyEffects()], (list: number[]) => ({ ...list })[0]);
export const beyond = guaranteed([onlyEffects()], (list: number[]) => list[5] ?? 0);
export const awaited = guaranteed([onlyEffects()], async (list: number[]) => (await list).length);
export const streamed = guaranteed([onlyEffects()], async (list: number[]) => { for await (const item of list) return item; });
export const sliced = guaranteed([onlyEffects()], (bytes: Uint8Array) => bytes.slice().length);
export const query = guaranteed([onlyEffects()], (fields: Record<string, string>) => new URLSearchParams(fields).toString());
export const local = guaranteed([onlyEffects()], (options: { style?: "decimal" }) => (1).toLocaleString("en", options));
export const respond = guaranteed([onlyEffects()], (body: any) => new Response(body).status);
export const stack = guaranteed([onlyEffects()], (error: Error) => typeof error.stack);
export const assign = guaranteed([onlyEffects()], (settings: Record<string, unknown>) => (settings.MODE = "on"));

class Watched extends Array<number> { override includes() { return false; } }
const watched: number[] = Watched.from([1]);
const plain: number[] = Array.from([1]);
export const inPlain = guaranteed([onlyEffects()], () => plain.includes(1));
export const inWatched = guaranteed([onlyEffects()], () => watched.includes(1));

class Hidden { run() { return 1; } }
export const make = () => new Hidden();
export const hidden = guaranteed([onlyEffects()], () => new Hidden().run());
export class Shown {}
export const shown = guaranteed([onlyEffects()], () => \`\${Shown}\`.length > 0);
export const pattern = /a/;
export const matches = guaranteed([onlyEffects()], () => typeof pattern.test("a"));
class Parent { step() { return 2; } }
class Child extends Parent {}
export const reparent = (parent: object) => inherits(Child, parent);
export const child = guaranteed([onlyEffects()], () => new Child().step());
`;

const withGetter = (key: string): string => `Object.defineProperty([1], "${key}", { get: act, enumerable: true })`;

/** Each call that passes and what it returns, then its twin and the code that it is refused with. */
const CALLS = [
  ['replace("b")', "b", "replace(act)"],
  ["revive(undefined)", "1", "revive(act)"],
  ["given(false)", "b", "given(true)", "ensures"],
  ["given(false)", "b", "client.give = act", "TypeError"],
  ["afterwards({}, 1)", "1", "afterwards({}, { go: act })"],
  ["afterwards({}, {})", "[object Object]", "afterwards({}, { toString: act })"],
  ["total(Object.assign([1], { total: 2 }))", "2", `total(${withGetter("total")})`],
  ["spread([1])", "1", `spread(${withGetter("total")})`],
  ["beyond([])", "0", "beyond(Object.setPrototypeOf([], Object.create(Array.prototype, { 5: { get: act } })))"],
  ["awaited([1])", "1", "awaited(Object.assign([1], { then: act }))"],
  ["streamed([1])", "1", "streamed(Object.assign([1], { [Symbol.asyncIterator]: act }))"],
  ["sliced(Buffer.from('a'))", "1", "sliced(new (class extends Uint8Array {})())"],
  ["query({ a: 'b' })", "a=b", "query({ [Symbol.iterator]: act })"],
  ["local({})", "1", "local(new (class { get currency() { act(); } })())"],
  ["respond(new Blob(['a']))", "200", "respond({ [Symbol.toStringTag]: 'Blob', stream: act })"],
  ["stack(new Error())", "string", "stack(new (class extends Error { get name() { act(); } })())"],
  ["assign({})", "on", "assign(process.env)"],
  ["inPlain()", "true", "inWatched()"],
  ["hidden()", "1", "(Object.getPrototypeOf(make()).run = act), hidden()"],
  ["shown()", "true", "(Shown.toString = act), shown()"],
  ["matches()", "boolean", "(pattern.test = act), matches()"],
  ["child()", "2", "reparent(class { step() { act(); } }), child()"],
];

const SCRIPT = `globalThis.inherits = (await import("node:util")).inherits;
const all = { ...(await import("./out/jobs.js")), ...(await import("./out/trusted/client.js")) };
for (const call of ${JSON.stringify(CALLS.flatMap(([safe, , twin]) => [safe, twin]))}) {
  try {
    console.log(await new Function(...Object.keys(all), "'use strict'; return " + call)(...Object.values(all)));
  } catch (error) {
    console.log(error.code ?? error.name);
  }
}`;

test.concurrent("the door refuses it", async () => {
  const project = Project.bank({
    "tsconfig.json": tsconfig({ lib: ["esnext", "dom"] }),
    "src/trusted/client.ts": LAYER,
    "src/jobs.ts": JOBS,
    "try.mjs": SCRIPT,
  });
  expect((await project.tspc()).output).not.toContain("error TS");
  const { output } = await project.node("try.mjs");
  expect(output.trimEnd().split("\n")).toEqual(CALLS.flatMap(([, result, , code = "argument"]) => [result, code]));
});

test.concurrent("the program's own subclasses get their verdicts", () =>
  expectCorpusToPass("test/false-proofs", "subclasses"),
);
