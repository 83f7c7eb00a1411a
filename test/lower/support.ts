import path from "node:path";
import ts from "typescript";
import { lowerProgram } from "../../transformer/lower/index.js";
import { useTypeScript } from "../../transformer/typescript.js";

useTypeScript(ts);

const repository = path.resolve(import.meta.dirname, "../..");
const root = path.join(repository, "test/lower/virtual");
const parsed = new Map();

/** Lowers files that exist only in memory, against the real runtime's source. */
export function lower(files, compilerOptions = {}, lowerOptions = {}) {
  const sources = new Map(Object.entries(files).map(([name, text]) => [path.join(root, name), text]));
  const options = {
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.Preserve,
    lib: ["lib.es2023.d.ts", "lib.esnext.disposable.d.ts"],
    strict: true,
    allowJs: true,
    types: ["node"],
    typeRoots: [path.join(repository, "node_modules/@types")],
    paths: {
      "ts-surety": [path.join(repository, "runtime/index.ts")],
      "ts-surety/testing": [path.join(repository, "runtime/testing/index.ts")],
    },
    ...compilerOptions,
  };
  const host = ts.createCompilerHost(options);
  const { fileExists, readFile, getSourceFile } = host;
  host.fileExists = (name) => sources.has(name) || fileExists(name);
  host.readFile = (name) => sources.get(name) ?? readFile(name);
  host.directoryExists = (name) => name.startsWith(root) || ts.sys.directoryExists(name);
  host.getSourceFile = (name, version) => {
    if (sources.has(name)) return ts.createSourceFile(name, sources.get(name), version);
    if (!parsed.has(name)) parsed.set(name, getSourceFile(name, version));
    return parsed.get(name);
  };
  const program = ts.createProgram(
    [...sources.keys()].filter((name) => !name.endsWith(".json")),
    options,
    host,
  );
  const lowered = lowerProgram(program, {
    root,
    trusted: (name) => name.includes("/trusted"),
    effectFree: (name) => (name.includes("/free") ? "free" : undefined),
    ...lowerOptions,
  });
  const file = (name) => program.getSourceFile(path.join(root, name));
  const exported = (name, from = "main.ts") => lowered.program.global(lowered.globalsOf(file(from)).get(name));
  return { ...lowered, file, exported };
}

/** Every node in `value` of the given kind. */
export function nodesOf(value, kind) {
  const found = [];
  JSON.stringify(value, (_key, node) => (node?.kind === kind && found.push(node), node));
  return found;
}
