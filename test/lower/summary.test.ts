import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { beforeAll, describe, expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { lowerProgram } from "../../transformer/lower/index.js";
import { BANK, CLEAN, Project, tsconfig } from "../build/project.js";
import { nodesOf } from "./support.js";

const library = (name) => JSON.stringify({ name, version: "1.0.0", type: "module", exports: "./out/index.js" });
const workspace = new Project("two words");
const installed = (file) => `app/node_modules/${file}`;
const parsed = new Map();

/** Lowers `code` as the only file of the project in app/. */
function consume(code, trusted = (_name) => false) {
  workspace.write({ "app/main.ts": code });
  const root = workspace.path("app");
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [], lib: ["lib.es2022.d.ts"] };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, version) => {
    if (!parsed.has(name) || name.startsWith(workspace.dir)) parsed.set(name, getSourceFile(name, version));
    return parsed.get(name);
  };
  const source = ts.createProgram([path.join(root, "main.ts")], options, host);
  const { program, globalsOf } = lowerProgram(source, { root, trusted, effectFree: () => undefined });
  const value = program.global(globalsOf(source.getSourceFile(path.join(root, "main.ts"))).get("get")).init.fn.body
    .value;
  return { program, value, global: value.kind === "global" ? program.global(value.id) : undefined };
}

const importing = (name, from, rest = "") =>
  `import { ${name} } from "${from}"; export const get = () => ${name}; ${rest}`;

function whileEdited(file, edit, check) {
  const before = workspace.read(file);
  const after = edit(before);
  if (after === undefined) workspace.remove(file);
  else workspace.write({ [file]: after });
  try {
    check();
  } finally {
    workspace.write({ [file]: before });
  }
}

beforeAll(async () => {
  linkToolchain(workspace.dir);
  const composite = { composite: true, resolveJsonModule: true };
  workspace.write({
    "app/package.json": '{ "type": "module" }',
    "base/package.json": library("base"),
    "base/tsconfig.json": tsconfig(composite, {}, { include: ["src", "src/*.json"] }),
    "base/src/trusted/bank.ts": BANK,
    "base/src/limits.json": '{ "daily": 5 }',
    "base/src/hidden.ts": `import limits from "./limits.json" with { type: "json" };\nexport const hidden = (): number => limits.daily;`,
    "base/src/index.ts": `import { hidden } from "./hidden.js";
      export { pay } from "./trusted/bank.js";
      export const TEAM = ["a"], GUESTS = ["g"];
      export const fee = (): number => hidden();
      export class Counter { n = 0; to = "a"; bump(): void { this.n++; } }`,
    "mid/package.json": library("mid"),
    "mid/tsconfig.json": tsconfig(composite, { trusted: [] }, { references: [{ path: "../base" }] }),
    "mid/src/index.ts": `import { GUESTS, pay } from "base";
      export const charge = (): void => pay(1);
      export const invite = (name: string): number => GUESTS.push(name);`,
    "loose/tsconfig.json": tsconfig({ composite: true }, { trusted: [] }),
    "loose/src/index.ts": `export const LIST = [1]; export const first = () => LIST[0];`,
    [installed("plain/package.json")]: library("plain"),
    [installed("plain/out/index.d.ts")]: "export declare function run(): void;",
  });
  fs.mkdirSync(workspace.path("mid/node_modules"));
  fs.symlinkSync(workspace.path("base"), workspace.path("mid/node_modules/base"));
  expect(await workspace.tspc("-b", "mid", "loose")).toMatchObject(CLEAN);
  // Installed as a tarball would be: no sources.
  for (const file of ["base/out", "base/package.json", "mid/out", "mid/package.json"]) {
    fs.cpSync(workspace.path(file), workspace.path(installed(file)), { recursive: true });
  }
}, 120_000);

describe("an installed package", () => {
  test("gives the bodies of its exports, its private modules and its JSON", () => {
    const { program, global } = consume(importing("fee", "base"));
    expect(global.span).toMatchObject({ file: "node_modules/base/src/index.ts", line: 4 });
    const hidden = program.global(nodesOf(global.init, "global")[0].id);
    expect(nodesOf(program.global(nodesOf(hidden.init, "global")[0].id).init, "literal").at(-1).value).toBe(5);
  });

  test("has the same effect, however it is reached", () => {
    const through = nodesOf(consume(importing("charge", "mid")).global.init, "global")[0].id;
    expect(consume(importing("pay", "base")).value.id).toBe(through);
  });

  test("is trusted only if the proving project says so", () => {
    expect(consume(importing("pay", "base")).global).toMatchObject({ trusted: false, init: { trusted: false } });
    const trusting = consume(importing("pay", "base"), (name) => name.includes("/node_modules/base/"));
    expect(trusting.global).toMatchObject({ trusted: true, init: { kind: "effect", trusted: true } });
  });

  test("has its state rechecked, against the consumer and against other packages", () => {
    expect(consume(importing("TEAM", "base")).global.init.kind).toBe("array");
    expect(consume(importing("TEAM", "base", `TEAM.push("b");`)).global.changedAt.file).toBe("main.ts");
    expect(consume(importing("GUESTS", "base")).global.init.kind).toBe("array");
    const { changedAt } = consume(importing("GUESTS", "base", `import "mid";`)).global;
    expect(changedAt.file).toBe("node_modules/mid/src/index.ts");
  });

  test("has classes whose fields the index knows", () => {
    const { program, global } = consume(
      `import { Counter } from "base"; const c = new Counter(); export const get = () => c;`,
    );
    expect(global.init.fields.map((field) => program.global(field.global).init?.value)).toEqual([undefined, "a"]);
  });

  test.each([
    ["missing", "base/out/index.d.ts.surety.json", () => undefined, /"base".* is missing/],
    ["cut short", "base/out/index.d.ts.surety.json", (text) => text.slice(0, 200), /"base".* is corrupt/],
    ["altered", "base/out/index.d.ts.surety.json", (text) => text.replace('"a"', '"b"'), /"base".* is corrupt/],
    [
      "newer",
      "base/out/index.d.ts.surety.json",
      (text) => text.replace('"version":1', '"version":2'),
      /"base".* newer format/,
    ],
    ["stale", "base/out/hidden.js", (text) => `${text}\n;`, /"base".*hidden.* is stale/],
    ["stale in its JSON", "base/out/limits.json", (text) => text.replace("5", "6"), /"base".* is stale/],
  ])("is unsupported, two packages away, if a summary is %s", (_name, file, edit, message) => {
    whileEdited(installed(file), edit, () =>
      expect(consume(importing("charge", "mid")).value.construct).toMatch(message),
    );
  });

  test("survives a checkout that changes line endings", () => {
    const edit = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    whileEdited(installed("base/out/index.js"), edit, () =>
      expect(consume(importing("fee", "base")).value.kind).toBe("global"),
    );
  });

  test("that was not built with ts-surety is named", () => {
    expect(consume(importing("run", "plain")).value.construct).toBe(
      '`run` of the package "plain", which has no summary of its code',
    );
  });
});

test("a project outside any package keeps its ids apart from the consumer's", () => {
  const { program, global } = consume(importing("first", "../loose/out/index.js"));
  expect(program.global(nodesOf(global.init, "global")[0].id)).toMatchObject({
    id: "./../loose/src/index.ts#LIST",
    init: { kind: "array" },
  });
});

test("the bundled layers have summaries", () => {
  const { program, global } = consume(importing("selectRows", "ts-surety/layers/db"));
  expect(global.init.kind).toBe("effect");
  expect(program.global(global.init.policies).init.kind).toBe("array");
});

test("a summary is stale once its dependency's exports lead elsewhere", async () => {
  workspace.edit("base/src/index.ts", "export { pay }", "export { close as pay }");
  expect(await workspace.tspc("-b", "base")).toMatchObject(CLEAN);
  fs.cpSync(workspace.path("base/out"), workspace.path(installed("base/out")), { recursive: true });
  expect(consume(importing("charge", "mid")).value.construct).toMatch(/"mid".* has changed its exports/);
}, 60_000);
