// The proof is of the code that runs: the file that is loaded, as it is emitted, with the built-ins that it finds.
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { fee, Project, ROOT } from "../build/project.js";
import { errorsOf, job, projectOf } from "./support.js";

const unsupported = (text) => expect.stringMatching(new RegExp(`^TS990003: .*${text}`));
const UNKNOWN = expect.stringMatching(/^TS990002/);

test("an import is refused if another file may be loaded than the one that has its types", async () => {
  const importing = (specifier) => ({ index: job(`import { fee } from "${specifier}";`, "fee()") });
  const [low, high] = ["./out/fees/low.js", "./out/fees/high.js"];
  const imports = {
    "#same": { types: "./src/fees/low.ts", browser: high, node: low, default: high },
    "#pattern/*": "./out/fees/*.js",
    "#other": { types: "./src/fees/low.ts", node: high, default: low },
    "#custom": { production: high, default: low },
  };
  const paths = Object.fromEntries(["@app/fee", "installed", "util"].map((name) => [name, ["./src/fees/low.ts"]]));
  const cases = {
    fees: { low: fee(400), high: fee(900) },
    same: importing("#same"),
    pattern: importing("#pattern/low"),
    alias: importing("@app/fee"),
    other: importing("#other"),
    custom: importing("#custom"),
    installed: importing("installed"),
    builtIn: importing("util"),
    barrel: { ...importing("./all.js"), all: 'export * from "#other";' },
  };
  const project = projectOf(cases, { manifest: { imports }, paths });
  project.write({ "node_modules/installed/package.json": "{}", "node_modules/installed/index.js": "" });
  expect(await errorsOf(project)).toEqual({
    other: unsupported("has the types of src/fees/low.ts but may load out/fees/high.js"),
    custom: unsupported("may load out/fees/high.js"),
    barrel: unsupported("may load out/fees/high.js"),
    installed: unsupported("may load node_modules/installed/index.js"),
    builtIn: unsupported("may load Node's own module"),
  });
});

test("a bundle fails if the bundler takes an import elsewhere than the proof did", async () => {
  const project = Project.bank({ "src/high.ts": fee(900) });
  for (const name of ["esbuild", "rollup", "webpack"])
    link(`${ROOT}/node_modules/${name}`, project.path(`node_modules/${name}`));
  const script = `const path = require("node:path"), high = path.resolve("src/high.ts");
    const strip = (code) => require("esbuild").transformSync(code, { loader: "ts" }).code;
    const resolveId = (id) => id === "./fee.js" ? high : id.endsWith("bank.js") ? path.resolve("src/trusted/bank.ts") : null;
    const alias = { name: "alias", setup: (build) => build.onResolve({ filter: /fee\\.js/ }, () => ({ path: high })) };
    const bundlers = {
      esbuild: (surety) => require("esbuild").build({
        entryPoints: ["src/job.ts"], outdir: "bundle", bundle: true, packages: "external", logLevel: "silent",
        plugins: [surety, alias],
      }),
      rollup: (surety) => require("rollup").rollup({
        input: "src/job.ts", external: ["ts-surety"], plugins: [surety, { name: "alias", resolveId, transform: strip }],
      }),
      webpack: (surety) => new Promise((_, reject) => require("webpack")({
        entry: "./src/job.ts", mode: "none", externals: ["ts-surety"], plugins: [surety],
        resolve: { alias: { "./fee.js": high }, extensionAlias: { ".js": [".ts"] } },
        module: { rules: [{ test: /\\.ts$/, loader: path.resolve("strip.cjs"), enforce: "post" }] },
      }, (error, stats) => reject(error ?? stats.compilation.errors[0]))),
    };
    (async () => {
      for (const [name, bundle] of Object.entries(bundlers))
        await bundle(require("ts-surety/" + name)()).catch((error) => console.log(name, /src\\/job.ts was.*?high.ts/.exec(error.message)?.[0] ?? error));
    })();`;
  project.write({
    "strip.cjs": 'module.exports = (code) => require("esbuild").transformSync(code, { loader: "ts" }).code;',
  });
  const message = 'src/job.ts was proved with src/fee.ts for "./fee.js", but the bundle has src/high.ts';
  expect((await project.node("-e", script)).output).toBe(
    ["esbuild", "rollup", "webpack"].map((name) => `${name} ${message}\n`).join(""),
  );
  expect(project.has("bundle/surety.intoto.json")).toBe(false);
});

test("an entry that may use a replaced built-in is refused, and no other", async () => {
  const using = (code, before = "") => ({ index: job(before, `(${code}, 400)`) });
  const cases = {
    patches: {
      index: `console.error = () => {};
        const math = Math;
        math.random = () => 4;
        Object.defineProperty(Date, "now", { value: () => 0 });
        Object.assign(globalThis, { parseFloat: () => 0, counter: 0 });
        (BigInt.prototype as any).toJSON = () => "";
        (globalThis as any)[Symbol.for("app")] = {};
        process.env.MODE = "test";
        process.exitCode = 0;
        Error.stackTraceLimit = 50;
        export {};`,
    },
    assigned: using('console.error("late")'),
    derived: using("console.trace()"),
    aliased: using("random()", "const { random } = Math;"),
    defined: using("Date.now()"),
    global: using('parseFloat("1")'),
    hook: using("JSON.stringify({})"),
    untouched: using('console.log(Math.max(1, 2), new Date(), new Error("x"), parseInt("1"))'),
  };
  expect(await errorsOf(projectOf(cases, { types: ["node"] }))).toEqual({
    assigned: unsupported("`console.error`, which src/patches/index.ts:1 replaces"),
    derived: unsupported("`console.error`"),
    aliased: unsupported("`Math.random`"),
    defined: unsupported("`Date.now`"),
    global: unsupported("`parseFloat`"),
    hook: unsupported("`BigInt.prototype.toJSON`"),
  });
});

test("every entry is refused if a built-in that the runtime uses is replaced, also by a package", async () => {
  const project = projectOf({ uses: { index: job('import "patch";', "400") } });
  project.write({
    "node_modules/patch/package.json": '{ "name": "patch", "type": "module", "exports": "./out/index.js" }',
    "node_modules/patch/tsconfig.json": project.read("tsconfig.json").replace('"./src/trusted"', ""),
    "node_modules/patch/src/index.ts": "Map.prototype.has = () => true;\nexport {};",
  });
  expect(await errorsOf(project, "-p", "node_modules/patch", "--declaration")).toEqual({});
  const everyEntry = unsupported("`Map.prototype.has`");
  expect(await errorsOf(project)).toEqual({ uses: everyEntry, job: everyEntry });
});

const PRINTING = { uses: { index: job("", '(console.log("a"), 400)') } };
const BOTH = ["job", "uses"];

test.concurrent.for([
  ["(BigInt.prototype as any).toJSON = function (this: bigint) { return this.toString(); };", []],
  ["(BigInt.prototype as any).toJSON = act;", BOTH],
  ["(TypeError.prototype as any).code = { get: act };", BOTH],
  ["Object.getPrototypeOf(/a/).exec = act;", BOTH],
  ['(Object as any)[Symbol.for("app")] = act;', []],
  ['const name = "nodejs.util.inspect.custom"; (Array.prototype as any)[Symbol.for(name)] = act;', BOTH],
  ["events.defaultMaxListeners = 20;", []],
  ["events.prototype.once = act;", ["uses"]],
  ["process.emitWarning = act;", ["uses"]],
  ["process.exit = act as never; process.argv = []; (process as any).isWorker = true;", []],
  ['process.env = { ...process.env, MODE: "test" };', []],
  ["process.env = new Proxy({}, { get: act });", BOTH],
])("which entries may use what `%s` replaces", async ([patch, refused]) => {
  const index = `import events from "node:events";\nconst act = (): any => fetch("");\n${patch}`;
  const errors = await errorsOf(projectOf({ ...PRINTING, patches: { index } }, { types: ["node"] }));
  expect(errors).toEqual(Object.fromEntries(refused.map((name) => [name, unsupported("replaces")])));
});

const WHOLE = { fees: "export const usual = 400;\nexport const least = 1;" };
const whole = (amount) => ({ ...WHOLE, index: job('import * as fees from "./fees.js";', amount) });
const EMITTED = {
  getter: { index: job("", "({ ...{ a: 1 }, get fee() { return 400; } }).fee") },
  spread: { index: job("const usual = { fee: 900, a: 1 };", "({ ...usual, fee: 400 }).fee") },
  spreadArgument: { index: job("", "({ ...order, fee: 400 }).fee").replace("() =>", "(order: { id: string }) =>") },
  staticField: {
    index: job(
      "class A { static get fee() { return 900; } static set fee(_) {} }\nclass B extends A { static override fee = 400; }",
      "B.fee",
    ),
  },
  plainStaticField: { index: job("class A { static fee = 900; }\nclass B extends A { static fee = 400; }", "B.fee") },
  receiver: { index: job("namespace N { export function f(this: unknown) { return this ? 900 : 400; } }", "N.f()") },
  prototype: whole('"toString" in (fees as object) ? 400 : 900'),
  keyOrder: whole("Object.values(fees)[0]! * 2"),
  member: whole("({ fees }).fees.usual"),
};

test("the proof is of what the compiler's options make of the code", async () => {
  const always = { receiver: unsupported("a function that uses `this`"), prototype: UNKNOWN };
  expect(await errorsOf(projectOf(EMITTED))).toEqual(always);
  expect(await errorsOf(projectOf(EMITTED, { manifest: { type: "commonjs" }, target: "es2015" }))).toEqual({
    ...always,
    getter: unsupported("an accessor beside a spread"),
    staticField: unsupported("a static field that the compiler assigns"),
    keyOrder: UNKNOWN,
  });
  expect(await errorsOf(projectOf({}, { target: "es5", ignoreDeprecations: "6.0" }))).toEqual({
    job: expect.stringMatching(/^TS990004: .*compiled to ES5. Set "target" to "es2015" or later/),
  });
});
