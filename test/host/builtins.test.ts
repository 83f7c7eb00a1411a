// Holds the sandbox's table of built-ins to Node and to the prover. Its scripts are not proved, so they can ask anything.
import { Console } from "node:console";
import { Writable } from "node:stream";
import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { instrumented } from "../../agent/prover/instrument.js";
import { rowOf } from "../../agent/sandbox/builtins.js";
import { inSandbox } from "../../agent/sandbox/sandbox.js";
import { clone } from "../../runtime/clone.js";
import { HARMLESS, MIXED, REFLECTIVE } from "../../transformer/authority/allowlist.js";
import { ROWS } from "../../transformer/models/builtins.js";
import { useTypeScript } from "../../transformer/typescript.js";

process.env.TZ = "America/New_York";
useTypeScript(ts);

const LIMITS = { memoryBytes: 2 ** 26, outputBytes: 2 ** 22 };
const AsyncFunction = (async () => {}).constructor;

/** Runs `body` in the sandbox, where `call` is an effect whose body is `effect`. */
async function sandboxed(body, effect = () => {}) {
  const output = [];
  const code = instrumented(`"use strict"; const call = require("api").effect("call");
    exports.main = async () => { ${body} };`);
  const program = { scripts: { main: { code, imports: { api: "ts-surety" } } }, main: "main", entry: "main" };
  const world = { log: (text) => void output.push(text), admit: async (_name, args) => () => effect(...args) };
  return { result: await inSandbox(program, world, undefined, LIMITS, new AbortController().signal), output };
}

async function inNode(body) {
  const output = [];
  const stdout = new Writable({ write: (line, _encoding, done) => (output.push(String(line).slice(0, -1)), done()) });
  const run = AsyncFunction("console", `"use strict"; ${body}`);
  return { result: await run(new Console({ stdout, colorMode: false })), output };
}

/** Every global, with its members and those of its instances. A getter is not run. */
const SURVEY = `const found = {};
  const note = (path, owner, key) => {
    while (owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
    found[path] = owner && "value" in Object.getOwnPropertyDescriptor(owner, key) ? typeof owner[key] : "accessor";
  };
  const members = (path, object) => {
    for (let at = object; at && (at === object || ![Object.prototype, Function.prototype].includes(at)); at = Object.getPrototypeOf(at))
      for (const key of Object.getOwnPropertyNames(at)) note(path + "." + key, object, key);
  };
  for (const name of NAMES) {
    const value = globalThis[name];
    found[name] = typeof value;
    if (Object(value) === value) members(name, value);
    if (value?.prototype) members(name + ".prototype", value.prototype);
  }
  members("Iterator.prototype", Object.getPrototypeOf([].values()));
  return found;`;

const isAllowed = (name) => (HARMLESS.test(name) || MIXED.test(name)) && !REFLECTIVE.test(name.split(".").at(-1));

test("each built-in that the prover allows has a row, and is there unless the row says that it is not", async () => {
  const globals = Object.getOwnPropertyNames(globalThis).filter((name) => isAllowed(name) && name !== "process");
  const present = globals.filter((name) => rowOf(name)?.by !== "nobody");
  const survey = (names) => SURVEY.replace("NAMES", JSON.stringify(names));
  const [node, guest] = [await AsyncFunction(survey(globals))(), (await sandboxed(survey(present))).result];

  const modelled = ROWS.map(([name]) => name.replace(/^new /, ""));
  const allowed = [...Object.keys(node), ...modelled, "process.env", "__dirname"].filter(isAllowed);
  expect(allowed.length).toBeGreaterThan(1000);
  expect(allowed.filter((name) => !rowOf(name) && !MIXED.test(name))).toEqual([]);
  const expected = allowed.filter((name) => name in node && rowOf(name) && rowOf(name).by !== "nobody");
  // What only plain functions have, and what QuickJS keeps in an accessor or on each error.
  const differing = expected.filter((name) => guest[name] !== node[name] && !/\.(name|length|arguments)$/.test(name));
  expect(differing).toEqual([]);

  const NEWER_NODE =
    /groupBy|getOrInsert\w*|isError|f16round|sumPrecise|escape|try|withResolvers|^Set\.prototype\.|^Iterator\.prototype\./;
  expect(Object.keys(guest).filter((name) => !(name in node) && !NEWER_NODE.test(name))).toEqual([]);
});

const SAMPLES = `
  const random = (() => { let seed = 1; return () => (seed = (seed * 48271) % 2147483647) / 2147483647; })();
  const many = (make) => Array.from({ length: 100 }, (_, i) => make(random() * 100, random() * 20 - 10, i));
  const start = new Date("2025-01-15T02:30:00Z");
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const caught = (action) => { try { return action(); } catch (error) { return [error.name, error.code]; } };`;
const DATE_METHODS = Object.getOwnPropertyNames(Date.prototype).filter((name) => name !== "constructor");
const MATH = Object.getOwnPropertyNames(Math).filter((name) => typeof Math[name] === "function" && name !== "random");

const EXPRESSIONS = [
  'start.toLocaleString("en-US", { timeZone: "Asia/Tokyo" })',
  'start.toLocaleDateString("de-DE", { dateStyle: "full" }) + start.toLocaleTimeString("fr")',
  '(1234.5).toLocaleString("de-DE", { style: "currency", currency: "EUR" }) + (12345n).toLocaleString("hi")',
  '[1234.5, null, start].toLocaleString("de") + new Uint8Array([1, 200]).toLocaleString("ar-EG")',
  '["b", "a", "C", "é", "10", "9"].sort((x, y) => x.localeCompare(y, "en", { numeric: true }))',
  '["I".toLocaleLowerCase("tr"), "ß".toUpperCase(), "ΑΣ".toLowerCase(), "a".localeCompare({ toString: () => "a" })]',
  'caught(() => (1).toLocaleString("no such locale"))',
  ...DATE_METHODS.map(
    (name) => `[start, new Date(-6e12), new Date(NaN)].map((from) => {
      const date = new Date(from);
      return [caught(() => date.${name}(${name.startsWith("set") ? "2, 30" : ""})), +date];
    })`,
  ),
  '["2025-03-09 02:30", "Jan 5 25", "5 March", "1/2/3", "2025-13-01", "x 1"].map((text) => [Date.parse(text), new Date(text)])',
  "[new Date(2025, 10, 2, 1, 30), new Date(1800, 0), new Date(99, 1), new Date(start), new Date([5]), new Date(null)]",
  "[start instanceof Date, start.constructor === Date, new (class extends Date { year() { return this.getFullYear(); } })(2020, 1).year(), typeof Date(), `${start}`]",
  ...MATH.map((name) => `many((x, y) => Math.${name}(y / 10, x))`),
  "many((x, y, i) => [x ** y, 10 ** -i, x.toString(2 + (i % 35)), x.toFixed(i % 20), x.toPrecision(1 + (i % 9))])",
  "many((x, y, i) => [x ** 2, (i * 1e13).toString(2 + (i % 35)), ...[3, 7, 8, 15, 22, 33].map((n) => (i - 30) ** n)])",
  'many((x, y, i) => [parseInt(`${x}${x}`.replaceAll(".", ""), 10 + (i % 20)), parseFloat(`${x}e${i}`)])',
  "many((x, y) => { const o = { a: [x] }; let n = 0, z = x; o.a[n++] **= y; (o.a.length) **= 1; z **= 2 ** y; return [o, n, z]; })",
  '[2n ** 70n, "3" ** [2], (-0) ** -1, caught(() => 2n ** 2), new (class { #n = 3; up() { return (this.#n **= 2); } })().up()]',
  '[btoa("é"), atob("6Q=="), caught(() => atob("*")), crypto.randomUUID().length, typeof performance.now()]',
  "((shared) => { const copy = structuredClone([shared, shared]); return [copy[0] === copy[1], copy[0] === shared]; })({})",
  "((self) => { self.self = self; const copy = structuredClone(self); return copy.self === copy; })({})",
  'structuredClone([[1, , 3], /a/.exec("a"), new Map([[1, new Set([2n])]]), Object(1), new (class { a = 1; })()])',
  '((error) => [error instanceof RangeError, error.message, error.cause, error.extra])(structuredClone(Object.assign(new RangeError("a", { cause: 1 }), { extra: 1 })))',
  "[() => {}, Symbol(), { f() {} }, Promise.resolve(), new WeakMap()].map((value) => caught(() => structuredClone(value)))",
  `await (async () => {
    const order = [];
    const timer = setTimeout(() => order.push("cleared"), 1);
    setTimeout(function (word) { order.push(word, typeof this); }, "30", "late");
    setTimeout(() => order.push("soon"), -5);
    clearTimeout(+setTimeout(() => order.push("by number"), 1));
    clearImmediate(setImmediate(() => order.push("cleared")));
    queueMicrotask(() => order.push("first"));
    order.push(timer.unref().hasRef(), timer.close() === timer, caught(() => setTimeout("code")));
    await new Promise(setImmediate);
    await sleep(40);
    return order;
  })()`,
  `await (async () => {
    const order = [];
    const task = async (name, source) => { for await (const item of source) { order.push(name + item); await item; } };
    await Promise.all([task("a", [1, Promise.resolve(2)]), task("b", (async function* () { yield 1; yield 2; })())]);
    return order;
  })()`,
  "(() => { const down = () => down() + 1; try { down(); } catch (error) { return [error.name, error instanceof RangeError]; } })()",
  '((list) => { list.push(list); return list.join("-") + list; })([1])',
  "((target) => { Error.captureStackTrace(target); return [typeof target.stack, Object.keys(target)]; })({})",
];

const PRINTING = `
  class Order { id = 1; get total() { throw new Error("read"); } toString() { return "order 1"; } }
  const self = { list: [1, , "a", -0, 2n], map: new Map([[Symbol("s"), new Set([start])]]), get lazy() { throw 1; } };
  self.self = self;
  console.log("a", self, new Order(), Order, async function go() {}, Object.create(null), /a/g, new Uint8Array(2));
  console.info("%s has %d of %i %j%%", new Order(), [3], "4.5", { a: 1 }, "more");
  console.group("report");
  console.table([{ a: 1 }, { a: 2, b: "x" }]);
  console.groupEnd();
  console.count(); console.count(); console.count("other");
  console.assert(true, "no"); console.assert(false, "yes");
  console.dir({ a: { b: { c: { d: 1 } } } }, { depth: 0 });
  console.time();
  console.log();`;

const answers = {};
beforeAll(async () => {
  const body = `${SAMPLES} ${PRINTING} return [${EXPRESSIONS.join(",\n")}];`;
  [answers.guest, answers.node] = [await sandboxed(body), await inNode(body)];
});

test("expressions give what they give in Node", () => {
  const labelled = ({ result }) => Object.fromEntries(EXPRESSIONS.map((text, index) => [text, result[index]]));
  expect(labelled(answers.guest)).toStrictEqual(labelled(answers.node));
});

test("the console prints what it prints in Node", () => {
  expect(answers.guest.output).toEqual(answers.node.output);
});

test("a value crosses to an effect and back as the runtime would copy it", async () => {
  const MAKE = `const shared = { n: 1 }, pattern = Object.assign(/a/g, { lastIndex: 2 });
    const value = { shared, again: [shared, , -0], pattern, bytes: new Uint8Array([0, 255]), floats: new Float64Array([0.1]),
      error: Object.assign(new RangeError("no"), { status: 404, retry() {} }), ["__proto__"]: new Date(5), text: "\\ud800\\0" };
    value.self = value;`;
  const expected = clone((await inNode(`${MAKE} return value;`)).result);
  let received;
  const { result } = await sandboxed(`${MAKE} return call(value);`, (value) => (received = value));
  for (const value of [received, result]) {
    expect(value).toStrictEqual(expected);
    expect([value.again[0] === value.shared, value.self === value, value.pattern.lastIndex]).toEqual([true, true, 2]);
    expect({ ...value.error }).toEqual({ status: 404 });
  }
});

test("a Buffer from an effect has Node's methods", async () => {
  const USE = `const other = bytes.slice(1);
    return [bytes.toString("hex"), String(other), bytes.readUInt16BE(0), bytes.write("z"), other.fill(33) === other,
      bytes.indexOf("!"), JSON.stringify(bytes), other];`;
  const { result } = await sandboxed(`const bytes = call(); ${USE}`, () => Buffer.from("héj"));
  expect(result).toStrictEqual((await inNode(`const bytes = Buffer.from("héj"); ${USE}`)).result);
});

test.each([
  ['RegExp["$" + 1]', "RegExp.$1"],
  ['globalThis["In" + "tl"]', "Intl"],
  ["call().link.href", "URL"],
  ["console.log(Array.from({ length: 20000 }).reduce((next) => ({ next }), {}))", "room for this call of console.log"],
])("%s ends the run, where an error could be caught", async (expression, name) => {
  const running = sandboxed(`try { return ${expression}; } catch {}`, () => ({ link: new URL("a:b") }));
  await expect(running).rejects.toMatchObject({ code: "absent", message: `The sandbox has no ${name}.` });
});

test.each([
  ["call(wide)", "output"],
  ["return wide", "output"],
  ['console.log("%j", wide)', "memory"],
])("shared references cannot blow up %s", async (use, code) => {
  const running = sandboxed(`let wide = ["x".repeat(1000)]; for (let n = 0; n < 40; n++) wide = [wide, wide]; ${use};`);
  await expect(running).rejects.toMatchObject({ code });
});
