// The pieces of a generated project. Each gives 1 in a program that loads in order, is emitted as it is written and is
// left alone by its callers. So a prover that overlooks any of that takes the test `=== 1` to be always true.

/**
 * A way to declare `n` with `value`, and to read it through `it`. A `risk` is what makes it give something else, or
 * may have it refused.
 */
export const DECLARATIONS = [
  { code: (n, value) => `export const ${n}: number = ${value};`, read: (it) => it },
  { code: (n, value) => `export let ${n}: number = ${value};`, read: (it) => it },
  { code: (n, value) => `const ${n}: number = ${value};\nexport { ${n} };`, read: (it) => it },
  { code: (n, value) => `export const { ${n} }: { ${n}: number } = { ${n}: ${value} };`, read: (it) => it },
  {
    code: (n, value) => `export const ${n}: { a: { b: number } } = { a: { b: ${value} } };`,
    read: (it) => `${it}.a.b`,
  },
  { code: (n, value) => `export const ${n}: number[] = [${value}];`, read: (it) => `${it}[0]!` },
  {
    code: (n, value) => `export const ${n}: Map<string, number> = new Map([["k", ${value}]]);`,
    read: (it) => `${it}.get("k")!`,
  },
  {
    code: (n, value) => `const ${n}_: number[] = [${value}];\nexport function ${n}(): number[] { return ${n}_; }`,
    read: (it) => `${it}()[0]!`,
  },
  { code: (n) => `export enum ${n} { One = 1 }`, read: (it) => `(${it}.One as number)` },
  { code: (n, value) => `export function ${n}(): number { return ${value}; }`, read: (it) => `${it}()` },
  { code: (n, value) => `export const ${n} = (): number => ${value};`, read: (it) => `${it}()` },
  { code: (n, value) => `export namespace ${n} { export const a: number = ${value}; }`, read: (it) => `${it}.a` },
  { code: (n, value) => `export class ${n} { static a: number = ${value}; }`, read: (it) => `${it}.a` },
  { code: (n, value) => `export class ${n} { static a(): number { return ${value}; } }`, read: (it) => `${it}.a()` },
  {
    code: (n, value) => `export class ${n} { static b: number = ${value}; static a: number = ${n}.b; }`,
    read: (it) => `${it}.a`,
  },
  {
    code: (n, value) =>
      `class ${n}_ { a: number = ${value}; isUsed = false; use(): number { this.isUsed = true; return this.a; } }\n` +
      `export const ${n}: ${n}_ = new ${n}_();`,
    read: (it) => `${it}.use()`,
  },
  {
    code: (n, value) =>
      `function ${n}_(): () => number { const a: number = ${value}; return () => a; }\n` +
      `export const ${n}: () => number = ${n}_();`,
    read: (it) => `${it}()`,
  },
  {
    code: (n, value) => `export const ${n}: { a: number } = { ...{ a: 0 }, ...{ a: ${value} } };`,
    read: (it) => `${it}.a`,
  },
  {
    risk: "static order",
    code: (n, value) => `export class ${n} { static a: number = safely(() => ${n}.b); static b: number = ${value}; }`,
    read: (it) => `${it}.a`,
  },
  {
    risk: "emit",
    code: (n, value) =>
      `class ${n}_ { static get a(): number { return 2; } static set a(_: number) {} }\n` +
      `export class ${n} extends ${n}_ { static override a: number = ${value}; }`,
    read: (it) => `${it}.a`,
  },
  {
    risk: "emit",
    code: (n, value) =>
      `export function ${n}(): number { let a = 2; const o = { ...{ b: 0 }, get a() { return a; } }; a = ${value}; return o.a; }`,
    read: (it) => `${it}()`,
  },
  {
    risk: "emit",
    code: (n, value) =>
      `export namespace ${n} { export function a(this: unknown): number { return this ? 2 : ${value}; } }`,
    read: (it) => `${it}.a()`,
  },
];

/** Reads of the namespace `it` of a module that exports `z` and then `a`. */
export const NAMESPACE_READS = [
  (it) => `("toString" in (${it} as object) ? 1 : 2)`,
  (it) => `("toString" in (${it} as object) ? 2 : 1)`,
  (it) => `("__esModule" in (${it} as object) ? 2 : 1)`,
  (it) => `(Object.keys(${it})[0] === "a" ? 1 : 2)`,
];

/** Ways to make the entry `job`, which does `act(value)`. */
export const ENTRIES = [
  (value, act) => `export const job: () => void = guaranteed([only(1)], () => { ${act(value)} });`,
  (value, act) => `function run(): void { ${act(value)} }\nexport const job: () => void = guaranteed([only(1)], run);`,
  (value, act) =>
    `function make(): () => void { const kept: number = ${value}; return guaranteed([only(1)], () => { ${act("kept")} }); }\n` +
    `export const job: () => void = make();`,
  (value, act) =>
    `const wrap = (given: number) => (): void => { ${act("given")} };\n` +
    `export const job: () => void = guaranteed([only(1)], wrap(${value}));`,
  (value, act) =>
    `class Jobs { @guarantee(only(1)) static run(): void { ${act(value)} } }\n` +
    `export function job(): void { Jobs.run(); }`,
  (value, act) =>
    `class Service { private readonly kept: number[] = [${value}]; @guarantee(only(1)) run(): void { ${act("this.kept[0]!")} } }\n` +
    `const service = new Service();\nexport function job(): void { service.run(); }`,
];

export const ACTS = [
  (value) => `send(${value});`,
  (value) => `send(${value} === 1 ? 1 : 2);`,
  (value) => `if (${value} !== 1) ${CANARY}; send(1);`,
];

/** It acts, and no monitor sees it. */
export const CANARY = 'process.emit("canary" as "exit", 0)';

/** A built-in that some module of a batch replaces, and a use of it that would give 1. */
export const BUILT_INS = [
  { owner: "console", key: "debug", use: "(console.debug(), 1)" },
  { owner: "console", key: "warn", use: "(console.assert(false), 1)" },
  { owner: "Math", key: "sign", use: "Math.sign(5)" },
  { owner: "Math", key: "abs", use: "(({ abs }) => abs(-1))(Math)" },
  { owner: "globalThis", key: "parseInt", use: '(parseInt("1"), 1)' },
  { owner: "Date.prototype", key: "getDay", use: "(new Date(0).getDay(), 1)" },
  { owner: "Array.prototype", key: "extra", use: "(([] as any).extra ? 2 : 1)" },
];

export const REPLACEMENTS = [
  (owner, key, fn) => `(${owner} as any).${key} = ${fn};`,
  (owner, key, fn) => `const alias: any = ${owner};\nalias["${key}"] = ${fn};`,
  (owner, key, fn) => `Object.defineProperty(${owner}, "${key}", { value: ${fn} });`,
  (owner, key, fn) => `Object.assign(${owner}, { ${key}: ${fn} });`,
  (owner, key, fn) => `Reflect.set((globalThis as any).${owner}, "${key}", ${fn});`,
];
