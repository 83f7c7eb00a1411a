import ts from "typescript";
import { describe, expect, test } from "vitest";
import { printExpr } from "../../transformer/ir/print.js";
import { interpret } from "./interpret.js";
import { lower, nodesOf } from "./support.js";

/** What a function logs and throws. `t(x)` logs `x` and returns it. */
function observe(main) {
  const log = [];
  const t = (value) => (
    log.push(JSON.stringify(value, (_key, each) => (typeof each === "bigint" ? `${each}n` : each))),
    value
  );
  try {
    main(t);
  } catch (error) {
    log.push(`throws ${error.name ?? error}`);
  }
  return log;
}

const source = (body, top = "") => `${top}\nexport function main(t: any) { ${body} }`;

function expectSameAsNode(text, options = {}) {
  const { exported, program } = lower({ "main.ts": text }, options);
  const compilerOptions = { target: ts.ScriptTarget.ES2023, ...options, module: ts.ModuleKind.CommonJS };
  const exports = {};
  new Function("exports", ts.transpileModule(text, { compilerOptions }).outputText)(exports);
  const expected = observe(exports.main);
  expect(expected.length).toBeGreaterThan(0);
  expect(observe(interpret(program, exported("main").init))).toEqual(expected);
}

describe("the IR does what Node does", () => {
  // prettier-ignore
  test.each(Object.entries({
    "operators": "t([t(1) !== t(2), t(1) != t('1'), void t(3), (t(4), t(5)), -t(0x10), 1e999 > 1, 0b11n, `a${t(6)}b`, /a\\/b/gi.source]);",
    "object patterns": `const { [t("a")]: a = t(1), b: { c = t(a) } = t({}), ...rest } = t({ d: 2, a: undefined }); t([a, c, rest]);`,
    "array patterns": `const [a, , [b = t(2)] = [], ...c] = t([1, 0, undefined, 3, 4]); t([a, b, c]);`,
    "empty patterns": `const {} = t(1); const {} = t(null);`,
    "assignment patterns": `let a = 1, b = 2; const o: any = {}; t([a, b] = [b, a]); ({ x: t(o)[t("k")] = t(3), a = t(9), ...o.r } = t({ y: 1 })); t([a, b, o]);`,
    "parameters": `const f = (a: any, { b = t(a) } = t({}), ...c: any[]) => [a, b, c]; t(f(1)); t(f(1, { b: 2 }, 3));`,
    "optional chains": `const o: any = { n: null, v: 1, f() { return this.v; } }; t(o.n?.[t("k")].x(t(1))); t(o.g?.(t(2)).x); t(o.f?.()); t(o?.f!()); t((o?.f)()); t((o.n?.a).b);`,
    "a parenthesised chain": `const o: any = null; (o?.f)(t(1));`,
    "deleting": `const o: any = { a: { b: 1 } }; t(delete o.n?.[t("x")].y); t(delete o?.a.b); t(o);`,
    "compound assignment": `const o: any = { n: 1, z: 0 }; t(o)[t("n")] += t((o.n = 5)); o.z ||= t(2); o.n ||= t(3); o.m ??= t(4); o.z &&= t(6); o.n **= 3; t(o);`,
    "increments": `let a: any = "1"; const o = { n: 1n }; t(a++); t(--a); t(t(o).n--); t(o); t(a + a++ + a);`,
    "switch": `for (const v of [1, 2, 3, 4, 9]) { switch (t(v)) { case t(1): t("a"); default: t("d"); break; case t(2): case t(3): t("b"); continue; case t(4): } t("end"); }`,
    "a switch's scope": `switch (t(2)) { case 1: let x = 1; case 2: t(f()); t(x); function f() { return 7; } }`,
    "labels": `a: b: for (let i = 0; i < 3; i++) { for (let j = 0; ; j++) { if (j > i) continue a; if (i == 2) break b; t([i, j]); } } c: { t(1); break c; t(2); }`,
    "do and while": `let i = 0; do { if (i == 1) continue; t(i); } while (t(++i) < 3); while (t(i--)) if (i == 1) break;`,
    "a binding for each turn": `const fs = []; for (let i = 0; i < 5; i++) { fs.push(() => i++); if (i == 1) { i++; continue; } } t(fs.map((f) => [f(), f()]));`,
    "for-in": `const o: any = { a: 1, b: 2, c: 3 }; for (const k in o) { t(k); delete o.b; } for (const k in "ab" as any) t(k); for (o.k in { z: 1 }); t(o);`,
    "for-of": `const fs = []; let x; for (const [a, b = 1] of [[1], [2, 3]]) fs.push(() => a + b); for ({ x } of [{ x: 4 }]); t([x, fs.map((f) => f())]);`,
    "hoisting": `t([v, f()]); { var v = 1; } var v; for (var i = 0; i < 2; i++); function f() { return 2; } t([v, i]); ((p) => { var p; t(p); })(3);`,
    "overloads": `function f(a: string): any; function f(a: any) { return a; } t(f("x"));`,
    "the dead zone": `const f = () => x; try { f(); } catch ({ name }: any) { t(name); } let x; t(f());`,
    "assigning a constant": `const x = 1; (x as any) = t(2);`,
    "a function's own name": `const f = function g(n: number): number { return n ? n * g(n - 1) : 1; }; t(f(4));`,
    "try": `const f = () => { for (;;) try { throw t(1); } catch { return t(2); } finally { t(3); } }; t(f());`,
    "objects": `const v = 1; const o = { v, [t("k")]: t(2), get g() { return this.v; }, set g(x) { t(x); }, 1.50: 0, ...t({ s: 1 }), m() { return (() => this.v)(); } }; o.g = 5; t([o, o.m()]);`,
    "classes": `class A { a = t("a"); #p = 1; static s = t("s"); static { t(this.s + A.s); } constructor(public x: any) { t("A"); } get p() { return this.#p++; } m() { return "m"; } static has(o: any) { return #p in o; } }
      class B extends A { b = t(this.a); #p = 9; constructor(private y = 2) { t("pre"); super(y); t("B"); } m() { return super.m() + super.p + this.#p; } static has(o: any) { return super.has(o); } }
      class C extends B { [t("c")] = 1; } const c = new C(); t([c, c.m(), c.p, C.has(c), C.has({})]);`,
    "an accessor field": `class A { accessor n = 1; } const a = new A(); a.n++; t(a.n);`,
    "enums": `enum E { A, B = A + 2, C = "c", D = -1 } const enum K { X = 4 } t([E, E.B, K.X]);`,
    "using": `const r = (n: any) => ({ [Symbol.dispose]() { t(n); } }); { using a = r(1), z = null, b = r(2); t(0); } for (using c of [r(3), r(4)]) continue; using d = r(5); using e = {} as any;`,
    "tags": "const o = { v: 1, tag(s: any, ...a: any[]) { return [this.v, s, s.raw, a]; } }; t(o.tag`a\\n${t(1)}b`);",
  }))("%s", (_name, body) => expectSameAsNode(source(body)));

  test.each([
    [ts.ScriptTarget.ES2023, true],
    [ts.ScriptTarget.ES2023, false],
    [ts.ScriptTarget.ES2020, true],
    [ts.ScriptTarget.ES2020, undefined],
  ])("fields with target %s and useDefineForClassFields %s", (target, useDefineForClassFields) => {
    const body = `class A { set s(v: any) { t("set"); } } class B extends A { u: any; s = 1; x = t(this.p); constructor(public p: any) { super(); } } t(Object.keys(new B(1)));`;
    expectSameAsNode(source(body), { target, useDefineForClassFields });
  });

  test("top-level declarations", () => {
    const top = `namespace N { const h = 1; export const a = h; export namespace M { export function f() { return a; } } }
      function g() { return 2; } namespace g { export const b = 3; } enum E { A } enum E { B = 5 }
      const { p, q: [r] } = { p: 1, q: [2] }; const K = class L { m() { return L === K; } };`;
    expectSameAsNode(
      source(`const n = N, h = g; t([N.M.f(), n.a, n.M.f(), h(), h.b, g.b, { ...E }, p, r, new K().m()]);`, top),
    );
  });
});

const lowered = (body) =>
  lower({ "main.ts": `export async function* main(t: any) { ${body} }` }).exported("main").init.fn.body;
const refusals = (body) => nodesOf(lowered(body), "unsupported").map(({ construct }) => construct);

test("a plain counter stays one variable", () => {
  expect(printExpr(lowered(`for (let i = 0; i < 3; i++) await t(i);`))).toBe(`{
  let i%2
  {
    i%2 := 0
    L1: loop {
      if (i%2 < 3) then undefined else break L1
      await %0(i%2)
      (i%2 = step(i%2, 1))
    }
  }
}`);
});

test("asynchronous forms await", () => {
  expect(
    nodesOf(lowered(`for await (const x of t) yield x; yield* t; for (const y of t);`), "each").map(
      ({ awaits }) => awaits,
    ),
  ).toEqual([true, true, false]);
  expect(nodesOf(lowered(`await using a = t; using b = t;`), "finally").map(({ cleanup }) => cleanup.kind)).toEqual([
    "await",
    "if",
  ]);
});

test.each([
  ["arguments;", "`arguments`"],
  ["with (t) {}", "a `with` statement"],
  ["new.target;", "`new.target`"],
  ["import.meta.url;", "`import.meta`"],
  ["import(t);", "a dynamic `import()`"],
  ["({ __proto__: t });", "`__proto__` in an object literal"],
  ["t(yield* t);", "the result of `yield*`"],
  ["missing;", "`missing`, which is not declared"],
  ["fetch = t;", "an assignment to `fetch`"],
  ["break;", "a jump with no target"],
  ["t() = 1;", "an assignment to this target"],
  ["@t class A {}", "the decorator `@t` at main.ts:1, which may replace what it is on"],
  ["class A { @t m() {} }", "the decorator `@t` at main.ts:1, which may replace what it is on"],
  ["for (let i = 0; t(() => i); ) {}", "a function in the head of a `for` loop that captures the loop's variable"],
])("%s is unsupported", (body, construct) => expect(refusals(body)).toEqual([construct]));

test("long code lowers, and deep code names the limit", () => {
  expect(lowered("t(1);".repeat(10_000)).body).toHaveLength(10_000);
  for (const deep of [`t${" + t".repeat(2000)};`, `t${"?.a".repeat(600)};`, `${"if (t) t(); else ".repeat(500)};`]) {
    expect(new Set(refusals(deep))).toEqual(new Set(["code nested more than 400 levels deep"]));
  }
});

test("broken code lowers without throwing", () => {
  const body = `const [a, { ; class { constructor() { super(); super.x = 1; } #x; m( } for (const of t) this.#y; function () {} x = ; enum { } a?.b = 1; <T>(`;
  expect(refusals(body).length).toBeGreaterThan(0);
});
