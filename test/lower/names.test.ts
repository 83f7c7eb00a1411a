import { expect, test } from "vitest";
import { printExpr } from "../../transformer/ir/print.js";
import { lower, nodesOf } from "./support.js";

const FILES = {
  "a.ts": `export const x = 1; export let y = 2; export default function () {} export type T = 1;`,
  "barrel.ts": `export * from "./a.js"; export * as all from "./a.js"; export { default as f } from "./a.js"; export { readFile as read } from "fs"; export { calls as c } from "ts-surety";`,
  "copy.ts": `let n = 1; export default n; n++;`,
  "data.json": `{ "k": -1 }`,
  "script.js": `export const j = 1;`,
  "old.cjs": `exports.o = 1;`,
  "types.d.ts": `export declare function d(): void;`,
  "trusted.ts": `import { effect } from "ts-surety"; export const send = effect("send", () => {});`,
  "free.ts": `export const log = () => {}; export { send } from "./trusted.js";`,
  "intrinsics.d.ts": `declare function arbitrary(): unknown;`,
};

function meaning(imports, expression, options) {
  const { exported } = lower(
    { ...FILES, "main.ts": `${imports}; export const get = () => ${expression};` },
    { resolveJsonModule: true },
    options,
  );
  return printExpr(exported("get").init.fn.body.value).replaceAll("ts-surety/test/lower/virtual/", "");
}

test.each([
  [`import { x as z } from "./barrel.js"`, `z`, `global(a.ts#x)`],
  [`import * as b from "./barrel.js"`, `b.all["x"]`, `global(a.ts#x)`],
  [`import b = require("./barrel.js")`, `b.f`, `global(a.ts#default)`],
  [`import * as b from "./barrel.js"`, `b.all`, `global(a.ts#@module)`],
  [`import n from "./copy.js"`, `n`, `global(copy.ts#default)`],
  [`import d from "./data.json"`, `d.k`, `global(data.json#@json).k`],
  [`import { k } from "./data.json"`, `k`, `global(data.json#@json).k`],
  [`import { j } from "./script.js"`, `j`, `global(script.js#j)`],
  [`import { o } from "./old.cjs"`, `o`, `unsupported(an export of a CommonJS file)`],
  [`import { d } from "./types.js"`, `d`, "unsupported(`d` of types.d.ts, which has no summary of its code)"],
  [`import { n } from "nowhere"`, `n`, `unsupported(the module "nowhere", whose code cannot be read)`],
  [`import { read } from "./barrel.js"`, `read`, `builtin(node:fs.readFile)`],
  [`import t from "node:timers/promises"`, `t.setTimeout`, `builtin(node:timers/promises.setTimeout)`],
  [``, `[process, Math.PI, undefined]`, `[builtin(process), builtin(Math).PI, undefined]`],
  [`const Math = 1`, `Math`, `global(main.ts#Math)`],
  [`import { c } from "./barrel.js"`, `c`, `api(calls)`],
  [`import * as testing from "ts-surety/testing"`, `testing`, "unsupported(`ts-surety/testing`)"],
  [`import * as free from "./free.js"`, `[free.log, free.send]`, `[unread(free), global(trusted.ts#send)]`],
  [``, `arbitrary`, "unsupported(`arbitrary` of intrinsics.d.ts, which has no summary of its code)"],
])("%s; %s", (imports, expression, expected) => expect(meaning(imports, expression)).toBe(expected));

test("only the prelude can name an intrinsic", () => {
  expect(meaning("", "arbitrary", { intrinsics: true })).toBe("intrinsic(arbitrary)");
});

test("a module as a value holds its values, and not its types", () => {
  const { exported } = lower(FILES);
  expect(exported("all", "barrel.ts").init.members.map(({ key }) => key.value)).toEqual(["default", "x", "y"]);
});

test("a policy that may not run is not dropped", () => {
  const code = `import { effect, policyFor } from "ts-surety"; export const e = effect("e", () => {}); policyFor(e, {}); if (Math.random()) policyFor(e, {});`;
  const { exported, program } = lower({ "main.ts": code });
  const { init } = program.global(exported("e").init.policies);
  expect(init.items.map(({ kind }) => kind)).toEqual(["call", "unsupported"]);
  expect(nodesOf(init, "api")[0].trusted).toBe(false);
});
