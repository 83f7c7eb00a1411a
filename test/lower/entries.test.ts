import { describe, expect, test } from "vitest";
import { printType } from "../../transformer/ir/print.js";
import { lower } from "./support.js";

const HEAD = `import { effect, guarantee, guaranteed, onlyEffects, type Effect } from "ts-surety"; import * as surety from "ts-surety";
const c = onlyEffects(); declare const other: any;\n`;
const entriesOf = (code, options) => lower({ "main.ts": HEAD + code }, options).entries.map(({ entry }) => entry);

test("entries are found under any name, and named after what holds them", () => {
  const { entries } = lower({
    "rename.ts": `export { guaranteed as sure, guarantee as vow } from "ts-surety"; import { guaranteed } from "ts-surety"; export default guaranteed;`,
    "barrel.ts": `export * as kit from "./rename.js";`,
    "main.ts": `import { kit } from "./barrel.js"; import g from "./rename.js"; declare const c: any;
      const a = kit.sure([c], () => {}); export default g([c], () => {}); const jobs = { b: g([c], () => {}) };
      class A { @kit.vow(c) @kit.vow(c, c) m() {} } function shadow(g: any) { g([c], () => {}); }`,
  });
  const found = entries.map(({ entry, calls }) => [entry.name, entry.guarantees.length, calls.length]);
  expect(found).toEqual([
    ["a", 1, 1],
    ["default", 1, 1],
    ["jobs.b", 1, 1],
    ["A.m", 3, 2],
  ]);
});

test.each([
  [`const g = guaranteed;`, /`guaranteed` is used as a value/],
  [`guaranteed.call(null, [c], () => {});`, /`guaranteed` is used as a value/],
  [`surety["guaranteed"]([c], () => {});`, /computed name/],
  [`const { guaranteed: g } = surety;`, /module that exports/],
  [`await import("ts-surety");`, /module that exports/],
  [`guaranteed([] as any, () => {});`, /No contract/],
  [`guaranteed([c].map((x) => x) as any, () => {});`, /list of contracts is computed/],
  [`guaranteed(...(other as [any, any]));`, /both written out/],
  [`const d = guarantee(c);`, /not used as a decorator/],
  [`class A { @guarantee m() {} }`, /is not called/],
  [`class A { @guarantee() m() {} }`, /No contract/],
  [`class A { @guaranteed([c], other) m() {} }`, /not a decorator/],
  [`class A { @guarantee(c) m = () => {}; }`, /on a field/],
  [`class A { @guarantee(c) get m() { return 1; } }`, /on an accessor/],
  [`@guarantee(c) class A {}`, /on a class/],
  [`@guarantee(c) function f() {}`, /not on a method/],
])("%s is malformed", (code, message) => {
  expect(entriesOf(code).map(({ malformed }) => malformed?.message)).toEqual([expect.stringMatching(message)]);
});

test("another decorator is unsupported beneath the guarantee, but not above it", () => {
  const entries = entriesOf(`class A { @other @guarantee(c) above() {} @guarantee(c) @other beneath() {} }`);
  expect(entries.map(({ callee }) => callee.kind)).toEqual(["function", "unsupported"]);
});

test("parameters are the implementation's", () => {
  const entries =
    entriesOf(`function f(a: "x"): void; function f(a: string, { b }: { b: 1 } = { b: 1 }, ...r: number[]) {}
    guaranteed([c], f); guaranteed([c], ((n: number) => {}) as (n: 1) => void); guaranteed([c], other);`);
  expect(entries.map(({ params, paramNames }) => [printType(params), paramNames])).toEqual([
    ["[string, { b: 1 } | undefined?, ...number]", ["a", "argument 2", "r"]],
    ["[number]", ["n"]],
    ["[...unknown]", ["arguments"]],
  ]);
});

describe("boundary types", () => {
  const TYPES = `enum E { A = 1, B = "b" } interface Tree { kids: Tree[] } type Grow<T> = { a: Grow<[T]>; b: Grow<T[]> };`;
  const typeOf = (type, options) =>
    entriesOf(`${TYPES} guaranteed([c], (x: ${type}) => {});`, options)[0].params.elements[0];

  test.each([
    [`boolean | null`, `boolean | null`],
    [`E`, `"b" | number`],
    ["`id-${string}` | (number & { brand: 1 })", `number | string`],
    [`{ a: 1 } & Partial<{ readonly b: bigint }>`, `{ a: 1; b?: bigint | undefined }`],
    [`Record<string, readonly Date[]>`, `{ [key]: Array<Date> }`],
    [`[a: 1, b?: 2, ...c: 3[]]`, `[1, 2 | undefined?, ...3]`],
    [`[1, ...2[], 3]`, `[1, ...2 | 3]`],
    [`ReadonlyMap<string, Set<1>>`, `Map<string, Set<1>>`],
    [`Tree`, `(T0 = { kids: Array<T0> })`],
    [
      `[{}, object, any, never[], void, { length: 1 }]`,
      `[unknown, unknown, unknown, Array<unknown>, unknown, unknown]`,
    ],
    [`{ f(): void; p: Promise<1> }`, `{ f: opaque(() => void); p: opaque(Promise<1>) }`],
    [`Effect<[], void, "send">`, `effect(send)`],
  ])("%s", (type, expected) => expect(printType(typeOf(type))).toBe(expected));

  test("admit null and undefined without strictNullChecks", () => {
    expect(printType(typeOf(`1[]`, { strict: false }))).toBe(`Array<1 | null | undefined> | null | undefined`);
  });

  test("are bounded", () => expect(JSON.stringify(typeOf(`Grow<1>`)).length).toBeLessThan(200_000));

  test.each([
    [`async (a: string, b?: 1) => [a]`, `[string, 1 | undefined?]`, `Array<string>`, `yes`],
    [`(): void => {}`, `[]`, `unknown`, `no`],
    [`(...r: 1[]): 1 | Promise<2> => 1`, `[...1]`, `1 | 2`, `maybe`],
    [`(): unknown => 1`, `[]`, `unknown`, `maybe`],
  ])("of the effect %s", (body, ...expected) => {
    const { params, result, async } = lower({ "main.ts": `${HEAD} export const e = effect("e", ${body});` }).exported(
      "e",
    ).init;
    expect([printType(params), printType(result), async]).toEqual(expected);
  });
});
