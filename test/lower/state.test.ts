import { describe, expect, test } from "vitest";
import { lower } from "./support.js";

const HEAD = `import { calls, contract, effect, guarantee, guaranteed } from "ts-surety";
declare function outside(...args: unknown[]): any;
declare const key: string;
const send = effect("send", (_to: unknown) => {});
const only = contract("only", (_to: unknown) => calls(send).none());\n`;
const globalX = (code, files = {}) => lower({ "main.ts": HEAD + code, ...files }).exported("X");

const LIST = `export const X = ["a"];`;
const ROWS = `export const X = [{ name: "a", tags: ["t"] }];`;
const TABLE = `export const X = { a: { n: 1 }, label: "x" };`;

describe("a global keeps its initialiser only if nothing can change it", () => {
  // prettier-ignore
  test.each([
    ["assignment", `export let X = 1;`, `X + 1;`, `function f() { X++; }`],
    ["destructuring assignment", `export let X = 1;`, `let y; [y] = [X];`, `[X] = [2];`],
    ["methods", LIST, `X.includes("a"); X.slice().sort(); X.join();`, `X.sort();`],
    ["length", LIST, `outside(X.length);`, `X.length = 0;`],
    ["delete", TABLE, `delete ({ ...X } as any).a;`, `delete (X as any).a;`],
    ["a computed method", LIST, `X[0].trim();`, `(X as any)[key]("b");`],
    ["a borrowed method", LIST, `Object.prototype.hasOwnProperty.call(X, 0);`, `[].push.call(X, "b" as never);`],
    ["a method of the prototype", LIST, `Array.isArray(X);`, `Array.prototype.push.apply(X, ["b"]);`],
    ["as const", `export const X = ["a"] as const;`, `X[0];`, `(X as any).push("b");`],
    ["a cast", TABLE, `outside(X.label);`, `outside(X.a as unknown as string);`],
    ["an alias", LIST, `const y = X; y.at(0);`, `const y = X; y.pop();`],
    ["a callback", ROWS, `X.forEach((row, i) => outside(row.name, i));`, `X.forEach((row) => row.tags.push("u"));`],
    ["a callback's third argument", LIST, `X.map((_a, _b, all) => all.length);`, `X.map((_a, _b, all) => all.pop());`],
    ["a result", ROWS, `X.filter(Boolean).pop();`, `X.filter(Boolean).pop()!.name = "b";`],
    ["reduce", ROWS, `X.reduce((all, row) => (all.push(row), all), [] as any[]);`, `X.reduce((a) => a).name = "b";`],
    ["for-of", ROWS, `for (const row of X) outside(row.name);`, `for (const row of X) outside(row);`],
    ["spread", ROWS, `[...X].reverse();`, `[...X][0].name = "b";`],
    ["object spread", TABLE, `const c = { ...X }; c.label = "y"; outside(c.label);`, `const c = { ...X }; c.a.n = 2;`],
    ["destructuring", TABLE, `const { label } = X; outside(label);`, `const { label, ...rest } = X; rest.a.n++;`],
    ["entries", TABLE, `for (const [k] of Object.entries(X)) outside(k);`, `for (const [, v] of Object.entries(X)) outside(v);`],
    ["Object.assign", TABLE, `Object.assign({}, X);`, `Object.assign(X, { label: null });`],
    ["printing", ROWS, "console.log(X, `${X}`, JSON.stringify(X, null, 2), Object.keys(X));", `JSON.stringify(X, (_k, v) => v.pop?.());`],
    ["the runtime", LIST, `send(X); guaranteed([only(X)], () => {});`, `effect("e", () => { X.pop(); });`],
    ["a function", LIST, `function f(l: string[]) { return l.length; } f(X);`, `function f(l: string[]) { l.pop(); } f(X);`],
    ["a rest parameter", LIST, `function f(...l: any[]) { l.pop(); } f(X);`, `function f(...l: any[]) { l[0].pop(); } f(X);`],
    ["arguments", LIST, `function f(_l: any) {} f(X);`, `function f(..._: any) { arguments[0].pop(); } f(X);`],
    ["a return", LIST, `const f = () => X; f().at(0);`, `const f = () => X; f().pop();`],
    ["a function that escapes", LIST, `outside(() => X.length);`, `outside(() => X);`],
    ["a promise", LIST, `const f = async () => X; (await f()).at(0);`, `const f = async () => X; f().then((l) => l.pop());`],
    ["an executor", LIST, `(await new Promise<any>((r) => r(X))).at(0);`, `(await new Promise<any>((r) => r(X))).pop();`],
    ["a thenable", LIST, `await { other(r: any) { r(X.length); } };`, `(await { then(r: any) { r(X); } } as any).pop();`],
    ["a generator", LIST, `function* g() { yield X; } for (const l of g()) l.at(0);`, `function* g() { yield X; } g().next().value!.pop();`],
    ["a literal", LIST, `const box = { X, y: [1] }; box.y.pop();`, `const box = { X }; box.X.pop();`],
    ["a map", LIST, `new Map([["k", X]]).delete("k");`, `new Map([["k", X]]).get("k")!.pop();`],
    ["a string's pieces", LIST, `const p: any[] = key.split(""); p.push(X.length);`, `const p: any[] = "a".split(""); p.push(X); p[1].pop();`],
    ["a getter", LIST, `({ get l() { return X; } }).l.at(0);`, `({ get l() { return X; } }).l.pop();`],
    ["a setter", LIST, `({ set l(v: any) { v.at(0); } }).l = X;`, `({ set l(v: any) { v.pop(); } }).l = X;`],
    ["a field", LIST, `class A { constructor(public l: any) {} } new A(X).l.at(0);`, `class A { constructor(public l: any) {} } class B extends A {} new B(X).l.pop();`],
    ["this", `export const X = { n: 1, f() { return this.n; } };`, `X.f();`, `X.f.call; (X as any).g = 1;`],
    ["an implicit call", ``, `export const X = { n: 1, toString() { return "" + this.n; } };`, `export const X = { n: 1, toString() { return "" + this.n++; } };`],
    ["a throw", LIST, `try { throw X.length; } catch {}`, `try { throw X; } catch (e: any) { e.pop(); }`],
    ["a tag", LIST, "const t = (_s: any, l: any) => l.length; t`${X}`;", "const t = (_s: any, l: any) => l.pop(); t`${X}`;"],
    ["an entry's data", ROWS, `guaranteed([only(1)], (ns: number[]) => ns.map((n) => X[n]).length);`, `guaranteed([only(1)], (ns: number[]) => ns.map((n) => X[n])[0].tags.pop());`],
    ["unsupported code", LIST, `({ __proto__: null, n: 1 });`, `({ __proto__: null, n: X.pop() });`],
    ["eval", `export let X = 1;`, `outside("X = 2");`, `eval("X = 2");`],
    ["freezing", ``, `export const X = Object.freeze(["a"]); outside(X);`, `export const X = Object.freeze([["a"]]); outside(X);`],
    ["a function's properties", `export function X() {}`, `outside(X);`, `(X as any).flag = true;`],
    ["a function that comes back", `export function X() {} outside(X); (X as any).flag;`, `outside().other = 1;`, `outside().flag = 1;`],
    ["an effect's properties", `export const X = effect("x", () => {});`, `outside(X);`, `(X as any).flag = true;`],
    ["a regular expression", ``, `export const X = /a/; X.test(key); outside(X);`, `export const X = /a/g; X.test(key);`],
    ["a global pattern", `export const X = /a/g;`, `"a".replace(X, "");`, `outside(X);`],
    ["a date", `export const X = new Date(0);`, `X.getTime();`, `X.setTime(1);`],
    ["an iterator", ``, `export const X = [...[1].values()];`, `export const X = [1].values();`],
    ["a builder", `function build() { const r: string[] = []; r.push("a"); return r; } export const X = build();`, ``, `build().pop();`],
    ["a builder that keeps it", `let kept: any; function build() { const r = ["a"]; kept = r; return r; } export const X = build();`, ``, `kept.pop();`],
    ["a late builder", ``, `function b() { const r = [1]; r.pop(); return r; } export const X = b();`, `function b() { const r = [1]; outside(() => r.pop()); return r; } export const X = b();`],
    ["a closure", ``, `export const X = ((n) => () => n)(1);`, `export const X = ((n) => () => n++)(1);`],
    ["a class", `export class X { static n = 0; f() {} }`, `X.n++; outside(new X());`, `X.prototype.f = () => {};`],
    ["a class's statics", `export class X { static f() {} }`, `X.f();`, `X.f = () => {};`],
    ["a class that escapes", `export class X {}`, `({}) instanceof X;`, `outside(X);`],
    ["a class through its instance", `export class X { f() {} }`, `Object.getPrototypeOf(new X()).f;`, `Object.getPrototypeOf(new X()).f = 1;`],
    ["an enum's later member", LIST, `enum E { A = key.length, B = key.length }`, `enum E { A = key.length, B = X.push("b") }`],
    ["an enum", `export enum X { A }`, `Object.values(X);`, `(X as any).A = 2;`],
    ["a namespace", `namespace N { export const n = [1]; } export import X = N.n;`, `N.n.at(0);`, `const m: any = N; m.n = [2];`],
    ["a pattern", `export const { X } = { X: ["a"] };`, `X.at(0);`, `X.pop();`],
    ["var", ``, `export const X = 1;`, `export var X = 1;`],
  ])("%s", (_name, declaration, safe, unsafe) => {
    expect(globalX(declaration + safe).init).toBeDefined();
    expect(globalX(declaration + unsafe).init).toBeUndefined();
  });

  test.each([
    ["an import", `import { X } from "./main.js"; X.METHOD(0);`],
    ["a namespace", `import * as m from "./main.js"; const n = m; n.X.METHOD(0);`],
    ["a dynamic import", `(await import("./main.js")).X.METHOD(0); export {};`],
    ["a computed import", `(await import(String(1))).X.METHOD(0); export {};`],
  ])("another file, through %s", (_name, code) => {
    expect(globalX(LIST, { "other.ts": code.replace("METHOD", "at") }).init).toBeDefined();
    expect(globalX(LIST, { "other.ts": code.replace("METHOD", "push") }).changedAt).toMatchObject({ file: "other.ts" });
  });

  test("effect-free code may change what it is given, but is itself constant", () => {
    const free = { "free.ts": `export const lib: any = {};` };
    const using = (code) => globalX(`import { lib } from "./free.js";` + code, free).init;
    expect(using(`export const X = lib.object(); X.parse(1); outside(X);`)).toBeDefined();
    expect(using(`export const X = lib.object(); X.hook = () => send(1);`)).toBeUndefined();
    expect(using(LIST + `lib.log(X);`)).toBeUndefined();
  });
});

test("generic code that feeds on its own results comes to an end", () => {
  const code = `const fs: any = { a: Object.entries, b: Array.from, c: structuredClone, d: (x: any) => x.map(fs[key]) };
    let v: any = [fs, X]; for (;;) v = v[0].map(fs[key]).flatMap((x: any) => x.a(v)).concat({ ...v }).pop().pop();`;
  expect(globalX(LIST + code).changedAt).toMatchObject({ file: "main.ts" });
});

describe("inert", () => {
  test.each([
    [`export let X = 0; X++;`, true],
    [`export const X = new Map<string, number>(); X.set(key, outside());`, true],
    [`export const X: string[] = []; outside(X);`, true],
    [`export const X = process.env.X;`, true],
    [`export const X: unknown[] = []; guaranteed([only(1)], (row: unknown) => X.push(row));`, true],
    [`export const X: unknown[] = []; X.push(outside());`, false],
    [`export const X: string[] = []; X.push({ toString() { return ""; } } as any);`, false],
    [`export let X = { n: 1 }; X = { get n() { return 1; } };`, false],
    [`export let X: (() => void) | undefined; export function set(f: () => void) { X = f; }`, false],
    [`export let X: any; export function set(f: any) { X = f; }`, false],
    [`export let X: any = 1; X = fetch;`, false],
    [`class A { n = 1; toJSON() {} } export let X: { n: number } = { n: 1 }; X = new A();`, false],
  ])("%s", (code, inert) => expect(globalX(code).inert).toBe(inert));
});

describe("objects made before the run", () => {
  function describeInstance(program, { fields, overridden }) {
    const name = (key) => key.value ?? key.id.split(" ")[0];
    const constant = fields.filter(({ global }) => program.global(global).init).map(({ key }) => name(key));
    return { constant: constant.sort(), overridden: overridden.map(({ key }) => name(key)) };
  }
  function receiver(members, rest = "") {
    const entry = `@guarantee(only(1)) run() { return this; }`;
    const { entries, program } = lower({ "main.ts": `${HEAD} class A { ${members} ${entry} } ${rest}` });
    return describeInstance(program, program.global(entries[0].entry.receiver.id).init);
  }

  // prettier-ignore
  test.each([
    [`to = "a"; #cc = ["b"]; f() {}`, ``, ["#cc", "to"], []],
    [`to = "a"; n = 0; f() { this.n++; }`, ``, ["to"], []],
    [`to = ["a"]; f() { this.to.pop(); }`, ``, [], []],
    [`to = "a"; constructor() { this.to = "b"; }`, ``, [], []],
    [`constructor(readonly to: string) {}`, ``, [], []],
    [`n = 1; to = this.n;`, ``, ["n"], []],
    [`n = 1; f = () => this.n++;`, ``, ["f"], []],
    [`to = "a";`, `new A().to = "b";`, [], []],
    [`to = "a";`, `({ to: "" }).to = "b";`, ["to"], []],
    [`to = "a";`, `class B extends A { to = "b"; }`, [], []],
    [`to = "a"; #cc = "b";`, `outside(new A());`, ["#cc"], ["run"]],
    [`to = "a"; constructor(o: any) { Object.assign(this, o); }`, ``, [], ["run"]],
    [`f() {} g() {}`, `class B extends A {} class C extends B { f() {} }`, [], ["f"]],
    [`f() {}`, `new A().f = () => {};`, [], ["f"]],
    [`f() {}`, `class B extends A { f = () => {}; }`, [], ["f"]],
    [`set n(_n: number) {} f() { this.n = 1; }`, ``, [], []],
  ])("this of { %s } %s", (members, rest, constant, overridden) => {
    expect(receiver(members, rest)).toEqual({ constant, overridden });
  });

  test("a static method's this may be a subclass", () => {
    const code = `class A { static n = 1; static f() {} @guarantee(only(1)) static run() { this.f(); } }`;
    const overridden = (rest) => {
      const { entries, program } = lower({ "main.ts": HEAD + code + rest });
      return program.global(entries[0].entry.receiver.id).init.overridden.map(({ key }) => key.value);
    };
    expect(overridden(`class B extends A {}`)).toEqual([]);
    expect(overridden(`class B extends A { static n = 2; static f() {} }`).sort()).toEqual(["f", "n"]);
    expect(overridden(`class B extends A { static n = null as any; }`)).toEqual(["n"]);
  });

  test("static fields are globals of their own", () => {
    const { exported, program } = lower({
      "main.ts": `export class X { static a = [1]; static b = [1]; static c = 1; static { X.c = 2; } } X.b.pop();`,
    });
    expect(exported("X").init.staticFields.map(({ global }) => "init" in program.global(global))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("a top-level instance is its `new`, unless it keeps state", () => {
    const code = (body) =>
      `class M { n = 0; constructor(readonly to: string) {} f() { ${body} } } export const X = new M("a");`;
    expect(globalX(code("return this.n;")).init.kind).toBe("new");
    const { exported, program } = lower({ "main.ts": code("this.n++;") });
    expect(describeInstance(program, exported("X").init)).toEqual({ constant: ["to"], overridden: [] });
  });

  test.each([
    [`const to = ["a"];`, true],
    [`function to() {}`, true],
    [`const to = ["a"]; to.push("b");`, false],
    [`let to = "a"; to = "b";`, false],
    [`const [to] = [["a"]]; to.pop();`, false],
  ])("a variable around an entry: %s", (code, isConstant) => {
    const { entries, program } = lower({
      "main.ts": `${HEAD} function make() { ${code} return guaranteed([only(1)], () => to); }`,
    });
    expect("init" in program.global(entries[0].entry.callee.fn.body.value.id)).toBe(isConstant);
  });
});
