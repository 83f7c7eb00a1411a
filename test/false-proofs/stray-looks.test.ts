// A caller's code that a run could reach other than by a plain read of a typed argument.
import { expect, test } from "vitest";
import { Project, tsconfig } from "../build/project.js";

const LAYER = `import { scope } from "ts-surety";
export const lock = scope("lock", <T>(work: () => T) => work(), { benign: true });
`;

/** Each entry by its name. */
const PROVED = {
  lostKey: "(a: A, b: A, key: string) => (lose(a), (b as any)[key]?.() ?? 1)",
  lostIndex: "(a: A, b: A, i: number) => (lose(a), (b as any)[i] ?? 1)",
  lostPart: "(a: A, b: { a: A }) => (lose(a), JSON.stringify(b.a))",
  lostAwait: "(a: A, b: { a: A }) => (lose(a), void Promise.resolve(b.a))",
  lostClass: "(a: A, b: A) => (lose(a), b.constructor.name)",
  lostNew: "(a: A, b: A) => (lose(a), typeof new (b as any).constructor())",
  lostAssign: "(a: A, b: A) => (lose(a), Object.assign(b, { z: 1 }).n)",
  lostDelete: "(a: A, b: { n?: number }) => (lose(a), delete b.n)",
  lostSignal: "(a: A, b: any) => (lose(a), b.abort?.() ?? 1)",
  shared:
    "(rows: A[]) => { let last: any = {}; void Promise.all(rows.map(async (row) => { await 0; last.z; last = row; })); }",
  proto: "(a: A) => (a as any).__proto__.z",
  keyed: "(a: A, key: string) => typeof (a as any)[key].z",
  text: "(a: A) => JSON.stringify(a).length",
  bytes: "(bytes: Uint8Array) => JSON.stringify(bytes).length > 0",
  joined: "(bytes: Uint8Array) => `${bytes}`",
  body: "(body: unknown) => new Response(body as any).status",
  copy: "(value: unknown) => typeof structuredClone(value)",
  both: "(a: A) => JSON.stringify(a).length + Object.values(a).map((part: any) => part.z).length",
  reason: "(signal: any) => signal.reason.z",
  hash: "(url: { hash: string }, a: A) => void (url.hash = a as any)",
  entries: "(pairs: [string, unknown][]) => JSON.stringify(Object.fromEntries(pairs))",
  scoped: "(work: any) => void lock(work)",
  pattern: '() => PATTERN.test("b")',
  counted: "() => Counter.count++",
};

const UNSUPPORTED = {
  receiver: "function (this: A) { return this.n; }",
  timer: "(f: any) => void setTimeout(function (this: unknown) { if (this) f(); })",
  each: '(f: any) => new URLSearchParams("a=1").forEach(function (this: unknown) { if (this) f(); }, 1)',
  locked: "(f: any) => lock(function (this: unknown) { if (this !== undefined) f(); })",
  promised: "async () => (await READY).go()",
};

const JOBS = `import { guaranteed, onlyEffects } from "ts-surety";
import { lock } from "./trusted/lock.js";
interface A { n: number }
const lose = (lost: object) => JSON.stringify(lost, (_, item) => item);
export const PATTERN = /a/g;
export const READY = Promise.resolve({ go: () => 1 });
export class Counter { static count = 0; }
${Object.entries({ ...PROVED, ...UNSUPPORTED })
  .map(([name, code]) => `export const ${name} = guaranteed([onlyEffects(lock)], ${code});`)
  .join("\n")}
`;

const A = "{ n: 1 }";
const withMember = (member) => `new (class { n = 1; ${member} })()`;
const GETTER = withMember("get z() { act(); }");

/** A call that passes, what it returns, and the calls like it that are refused. */
const CALLS = [
  [
    `lostKey(${A}, ${withMember("")}, "go")`,
    "1",
    `lostKey(${A}, ${withMember("go() { act(); }")}, "go")`,
    `lostKey(${A}, Object.defineProperty(${A}, "go", { value: act }), "go")`,
  ],
  [`lostIndex(${A}, ${GETTER}, 0)`, "1", `lostIndex(${A}, ${withMember("get 0() { act(); }")}, 0)`],
  [`lostPart(${A}, { a: ${GETTER} })`, '{"n":1}', `lostPart(${A}, { a: ${withMember("toJSON() { act(); }")} })`],
  [`lostAwait(${A}, { a: ${GETTER} })`, "undefined", `lostAwait(${A}, { a: ${withMember("then() { act(); }")} })`],
  [
    `lostClass(${A}, new (class B { n = 1; })())`,
    "B",
    `lostClass(${A}, ${withMember("static get name() { act(); }")})`,
  ],
  [`lostNew(${A}, ${A})`, "object", `lostNew(${A}, ${withMember("")})`],
  [`lostAssign(${A}, ${A})`, "1", `lostAssign(${A}, ${withMember("set z(_) { act(); }")})`],
  [`lostDelete(${A}, ${A})`, "true", `lostDelete(${A}, new Proxy({}, { deleteProperty: act }))`],
  [`lostSignal(${A}, new Date())`, "1", `lostSignal(${A}, new AbortController())`],
  [`shared([${A}, ${A}])`, "undefined", `shared([${GETTER}, ${A}])`],
  [`proto(${withMember("save() {}")})`, "undefined", `proto(${GETTER})`],
  [
    `keyed(${withMember("save() {}")}, "n")`,
    "undefined",
    `keyed(${withMember("static get z() { act(); }")}, "constructor")`,
  ],
  [`text(${A})`, "7", `text(Object.assign(new Date(), { n: 1, toISOString: act }))`],
  [
    "bytes(Buffer.alloc(999))",
    "true",
    ...[1, 999].map((size) => `bytes(Object.assign(new Uint8Array(${size}), { z: { toJSON: act } }))`),
  ],
  ["joined(new Uint8Array(1))", "0", "joined(Object.assign(new Uint8Array(1), { join: act }))"],
  ['body("a")', "200", "body({ [Symbol.asyncIterator]: act })", "body(new ReadableStream())"],
  [
    'copy(new Error("a", { cause: 1 }))',
    "object",
    'copy(new Error("a", { cause: { get z() { act(); } } }))',
    "copy(Object.assign(new Error(), { message: { toString: act } }))",
  ],
  ["both({ n: 1, more: {} })", "19", `both({ n: 1, more: ${GETTER} })`],
  ["reason(AbortSignal.abort({ z: 1 }))", "1", `reason(AbortSignal.abort(${GETTER}))`],
  [`hash({ hash: "" }, ${A})`, "undefined", 'hash(new URL("file:///a"), { n: 1, toString: act })'],
  ['entries([["n", 1]])', '{"n":1}', 'entries([["toJSON", act]])'],
  ["pattern()", "false", "(PATTERN.test = act, pattern())"],
  ["counted()", "0", "(Counter.count = { valueOf: act }, counted())"],
];
const REFUSED = [...CALLS.flatMap(([, , ...refused]) => refused), "scoped(act)"];

const SCRIPT = `const all = { ...(await import("./out/jobs.js")), act: () => console.log("acted") };
for (const call of ${JSON.stringify([...CALLS.map(([call]) => call), ...REFUSED])}) {
  try {
    console.log(call, String(new Function(...Object.keys(all), "return " + call)(...Object.values(all))));
  } catch (error) {
    console.log(call, error.code);
  }
}`;

test("the door refuses it, or the entry is not proved", async () => {
  const project = Project.bank({
    "package.json": JSON.stringify({ type: "module" }),
    "tsconfig.json": tsconfig({ lib: ["esnext", "dom"] }),
    "src/trusted/lock.ts": LAYER,
    "src/jobs.ts": JOBS,
    "try.mjs": SCRIPT,
  });
  const errors = (await project.tspc()).output.split("\n").filter((line) => line.includes("error TS"));
  expect(errors).toEqual(
    expect.arrayContaining(Object.keys(UNSUPPORTED).map((name) => expect.stringMatching(`TS990003.*${name}\\b`))),
  );
  const { output } = await project.node("try.mjs");
  expect(output.trimEnd().split("\n")).toEqual([
    ...CALLS.map(([call, result]) => `${call} ${result}`),
    ...REFUSED.map((call) => `${call} argument`),
  ]);
});
