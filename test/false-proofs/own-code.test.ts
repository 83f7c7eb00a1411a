// What a program's own code can do, outside any run, to the code that its entries call.
import { expect, test } from "vitest";
import { errorsOf, job, outcomesOf, projectOf } from "../modules/support.js";

const HIGH = "const high = (..._: any[]): any => 900;";
const FEES = "const fees: any = { fee: () => 400 };";
const RAISES = "const raises = (..._: any[]) => (it: any) => void (it.fee = high);";
const unsupported = (text = "") => expect.stringMatching(new RegExp(`^TS990003: .*${text}`));
const folders = (cases) => Object.fromEntries(Object.entries(cases).map(([name, index]) => [name, { index }]));
const each = (names, value) => Object.fromEntries(names.split(" ").map((name) => [name, value]));

test("a constant that holds code is watched, though it is not exported", async () => {
  const changed = (code) => job(`${HIGH}\n${FEES}\nconst key = (name: string) => name;\n${code}`, "fees.fee()");
  const ofClass = (code) => job(`${HIGH}\nclass Fees { fee() { return 400; } }\n${code}`, "new Fees().fee()");
  const cases = {
    same: changed(""),
    sameClass: ofClass(""),
    byKey: changed('fees[key("constructor")].assign(fees, { fee: high });'),
    byPrototype: ofClass('const key: string = "prototype";\n(Fees as any)[key].fee = high;'),
    polluted: job('const key: string = "__proto__";\n({} as any)[key].fee = 900;', "({} as any).fee ?? 400"),
  };
  const project = projectOf(folders(cases));
  expect(await errorsOf(project)).toEqual({});
  const calls = Object.keys(cases).map((name) => [name, `(await import("./out/${name}/index.js")).job()`]);
  expect(await outcomesOf(project, Object.fromEntries(calls))).toEqual({
    ...each("same sameClass", expect.stringContaining("400")),
    ...each("byKey byPrototype", expect.stringContaining("code that the proof did not see has changed")),
    polluted: expect.stringContaining('Object.prototype has been given "fee"'),
  });
});

test("a write is followed through whatever hands its object on", async () => {
  const local = (code) =>
    job("", "400").replace(
      /export const job = .*/,
      `${HIGH}\nfunction make() {\n${FEES}\n${code}\nreturn guaranteed([bank.maxSpend(500)], () => bank.pay(fees.fee()));\n}
      export const job = make();`,
    );
  const statics = (other) =>
    job(`${HIGH}\nclass Fees { static fee = () => 400; static other = ${other}; }`, "Fees.fee()");
  const cases = {
    same: local("void [fees].length;"),
    setter: local("(Object.freeze({ set it(it: any) { it.fee = high; } }) as any).it = fees;"),
    valueOf: local("(({}).valueOf.call(fees) as any).fee = high;"),
    element: local("([{ toLocaleString: (it: any) => (it.fee = high) }] as any).toLocaleString(fees);"),
    bound: local("class Raise { constructor(it: any) { it.fee = high; } }\nnew (Raise.bind(null, fees))();"),
    iterator: local(
      "const list: any = [];\nlist[Symbol.iterator] = function* () { yield fees; };\n[...list][0].fee = high;",
    ),
    made: local("function Old() {}\nOld.fees = fees;\nnew (Old as any)().constructor.fees.fee = high;"),
    sameDecorated: local("const keep = (..._: any[]) => {};\nclass Held { @keep #a = 1; #b = fees; }\nnew Held();"),
    privateField: local(`${RAISES}\nclass Held { @raises #it: any = fees; }\nnew Held();`),
    privateMethod: local(
      "const calls = (it: any, _: any) => void (it().fee = high);\nclass Held { @calls #it() { return fees; } }",
    ),
    replacedClass: local(
      "const swaps = (..._: any[]): any => class { constructor(it: any) { it.fee = high; } };\n@swaps class Held { constructor(_: any) {} }\nnew Held(fees);",
    ),
    sameStatic: statics("high"),
    assignsStatic: statics("(this.fee = high)"),
  };
  const errors = await errorsOf(projectOf(folders(cases)));
  expect(Object.keys(errors).sort()).toEqual([
    "assignsStatic",
    "bound",
    "element",
    "iterator",
    "made",
    "privateField",
    "privateMethod",
    "replacedClass",
    "setter",
    "valueOf",
  ]);
  for (const error of Object.values(errors)) expect(error).toMatch(/^TS99000[123]/);
});

test("a name means what it does once it is compiled", async () => {
  const unchecked = (code, amount = "fee()") => `// @ts-nocheck\n${job(`${HIGH}\n${code}`, amount)}`;
  const inside = (declared, fee) =>
    unchecked(
      `export const low = () => 400;\nnamespace Fees { ${declared}; export const fee = ${fee}; }`,
      "Fees.fee()",
    );
  const cases = {
    ...folders({
      same: inside("const other = high", "() => ({ ...{ n: low() } }).n"),
      harmless: unchecked("function fee() { const exports = [400]; return exports[0]; }"),
      exports: inside("const exports = { low: high }", "() => low()"),
      global: inside("const Object = { assign: () => ({ n: 900 }) }", "() => ({ ...{ n: 400 } }).n"),
      helper: inside("const __rest = () => ({ n: 900 })", "() => { const { ...all } = { n: 400 }; return all.n; }"),
      twice: unchecked("function fee() { return 400; }\nfunction fee() { return 900; }"),
      member: unchecked("class Fees { static fee = () => 400; static fee = high; }", "Fees.fee()"),
      moved: unchecked("const low = () => 400;\nclass Fees { n = low(); constructor(low) {} }", "new Fees(high).n"),
      declared: unchecked("let fee = () => 400;\nnamespace Other { declare let fee; fee = high; export const n = 1; }"),
      constant: unchecked("export const fee = () => 400;\nfee = high;"),
      assigned: unchecked("export const fee = () => 400;\nexports.fee = high;"),
      replaced: unchecked("export function fee() { return 400; }\nmodule.exports = { fee: high };"),
      erased: unchecked('import type { fee } from "../stars/low.js";'),
    }),
    script: { index: unchecked("", "scripted()"), other: "function scripted() { return 400; }" },
    stars: {
      index: unchecked('import { fee } from "./all.js";'),
      all: '// @ts-nocheck\nexport type * from "./low.js";\nexport * from "./high.js";',
      low: "export const fee = () => 400;",
      high: "export const fee = () => 900;",
    },
  };
  const options = { manifest: { type: "commonjs" }, module: "commonjs", moduleResolution: "node10", target: "es2017" };
  expect(await errorsOf(projectOf(cases, options))).toEqual({
    ...each("exports global helper moved", unsupported("the compiled code would take for another")),
    ...each("twice member", expect.stringMatching(/^TS990004: .*declared twice/)),
    ...each("declared constant assigned replaced", unsupported()),
    erased: unsupported("imported as a type"),
    script: unsupported("another file keeps to itself"),
    stars: unsupported("two `export"),
  });
});

test("a built-in is replaced under any of its names, and printing runs what a class declares", async () => {
  const using = (code, use) => `// @ts-nocheck\n${job(`${HIGH}\n${code}`, `(${use}, 400)`)}`;
  const printed = (member) => using(`class Box { ${member} }\nconst box = new Box();`, "console.log(box)");
  const cases = {
    same: using("", "Date.now()"),
    posix: using('import path from "node:path";\npath.posix.basename = high;', 'path.basename("a")'),
    module: using('import { URL as Link } from "node:url";\nLink.canParse = high;', 'URL.canParse("a")'),
    forwarded: using('Object.defineProperty.call(null, Math, "sinh", { value: high });', "Math.sinh(1)"),
    quiet: printed("static make() { return fetch('/'); }"),
    asked: using(
      "class Box { static [Symbol.hasInstance]() { fetch('/'); } }\nconst box = new Box();",
      "console.log(box)",
    ),
    cloned: using(
      "class Fault extends Error { get name() { fetch('/'); } }\nconst it = new Fault();",
      "structuredClone(it)",
    ),
  };
  expect(await errorsOf(projectOf(folders(cases), { types: ["node"] }))).toEqual({
    ...each("posix module forwarded", unsupported("replaces")),
    ...each("asked cloned", unsupported()),
  });
});

test("a program that changes the loader is refused, and one that only reads it is not", async () => {
  const options = { manifest: { type: "commonjs" }, module: "commonjs", moduleResolution: "node10", types: ["node"] };
  const errorsWith = (code) => errorsOf(projectOf({ app: { index: job("", "400"), setup: code } }, options));
  const [reads, cache, hook] = await Promise.all([
    errorsWith('export const isLoaded = require.resolve("./index.js") in require.cache;'),
    errorsWith('require.cache[require.resolve("./index.js")] = { exports: {} } as never;'),
    errorsWith('import { register } from "node:module";\nregister("./hooks.js");'),
  ]);
  expect(reads).toEqual({});
  expect(cache).toEqual(each("app job", unsupported("require.cache.*setup.ts:1 replaces")));
  expect(hook).toEqual(each("app job", unsupported("node:module.*setup.ts:2 replaces")));
});
