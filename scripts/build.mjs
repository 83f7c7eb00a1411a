// Builds dist/. `--no-types` keeps the declarations of the last build, which are the slow part.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { writeAdapters } from "./adapters.mjs";
import { packRuntime } from "./runtime-package.mjs";
import { bundleTools } from "./tools.mjs";

process.chdir(path.join(import.meta.dirname, ".."));
const { values: flags } = parseArgs({ options: { "no-types": { type: "boolean" } } });
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));

const sourcesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".ts") && !name.endsWith(".d.ts"))
    .map((name) => path.join(folder, name));
const runtimeSources = sourcesIn("runtime");

/** The programs that run at build time. Each becomes dist/NAME.cjs. */
const tools = {
  bundlers: "transformer/integrations/bundlers/index.ts",
  cli: "cli/main.ts",
  "editor-plugin": "transformer/integrations/editor/plugin.ts",
  "editor-worker": "transformer/integrations/editor/worker.ts",
  "jest-plugin": "transformer/integrations/bundlers/jest.ts",
  "next-plugin": "transformer/integrations/bundlers/next.ts",
  "next-loader": "transformer/integrations/bundlers/next-loader.ts",
  register: "transformer/integrations/register/index.ts",
  "register-hooks": "transformer/integrations/register/hooks.ts",
  "tspc-plugin": "transformer/integrations/tspc.ts",
  host: "agent/index.ts",
  mcp: "agent/import/index.ts",
  "prover-worker": "agent/prover/worker.ts",
  "sandbox-worker": "agent/sandbox/worker.ts",
  "layer-hooks": "agent/layer-hooks.ts",
  "proving-worker": "transformer/engine/proving/worker.ts",
  "z3-worker": "transformer/smt/worker.ts",
};

const common = { bundle: true, platform: "node", target: "node20", packages: "external", logLevel: "warning" };
const commonJs = {
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "__fileUrl", "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
  inject: ["scripts/file-url.mjs"],
};

const requireSiblings = {
  name: "require-siblings",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\..*\.js$/ }, (use) => ({ path: use.path.replace(/\.js$/, ".cjs"), external: true })),
};

/** Each module stays a file of its own, so that the runtime, its layers and its test helpers share one state. */
function buildRuntime() {
  const runtime = { ...common, entryPoints: runtimeSources, outbase: "runtime", outdir: "dist/runtime" };
  return Promise.all([
    build({ ...runtime, bundle: false, format: "esm" }),
    build({ ...runtime, ...commonJs, keepNames: true, plugins: [requireSiblings] }),
  ]);
}

/** Part of the proof cache's key, so that a changed prover never reuses a proof. */
function sourceDigest() {
  const files = [...runtimeSources, ...sourcesIn("transformer"), ...sourcesIn("models")].sort();
  return files.reduce((hash, file) => hash.update(fs.readFileSync(file)), createHash("sha256")).digest("hex");
}

/** Loads a module of the transformer that the build itself needs. */
async function importSource(file) {
  const outfile = path.resolve("dist", `${path.basename(file, ".ts")}.mjs`);
  await build({ ...common, format: "esm", entryPoints: [file], outfile });
  return import(pathToFileURL(outfile)).finally(() => fs.rmSync(outfile));
}

async function compile(files) {
  const { default: ts } = await import("typescript");
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const roots = files.map((file) => path.resolve(file));
  return [ts, ts.createProgram(roots, options)];
}

async function preludeIr() {
  const folder = "transformer/evaluate/prelude";
  const { lowerPrelude } = await importSource("transformer/lower/prelude.ts");
  return JSON.stringify(lowerPrelude(...(await compile(sourcesIn(folder))), path.resolve(folder)));
}

async function buildModels() {
  const { lowerModels, useTypeScript } = await importSource("transformer/lower/models/lower.ts");
  useTypeScript((await import("typescript")).default);
  const sources = sourcesIn("models").map((file) => path.resolve(file));
  const index = {};
  fs.rmSync("dist/models", { recursive: true, force: true });
  fs.mkdirSync("dist/models");
  for (const [source, model] of lowerModels(sources.sort(), process.cwd())) {
    const file = `${path.relative("models", source).replaceAll(path.sep, "-").slice(0, -".ts".length)}.json`;
    fs.writeFileSync(path.join("dist/models", file), JSON.stringify(model));
    index[file] = model.modules;
  }
  fs.writeFileSync("dist/models/index.json", JSON.stringify(index));
  // For a model in a CommonJS project, which cannot import an ES module's declarations.
  fs.copyFileSync("models/intrinsics.d.ts", "dist/model.d.cts");
}

async function buildTools() {
  const constants = { SOURCE_DIGEST: JSON.stringify(sourceDigest()), PRELUDE_IR: JSON.stringify(await preludeIr()) };
  const outputs = await bundleTools(tools, { ...commonJs.define, ...constants });
  fs.chmodSync(manifest.bin.surety, 0o755);
  return outputs;
}

/** The script that runs inside QuickJS, and the approval page. */
async function buildAssets() {
  const guest = { entryPoints: ["agent/sandbox/guest.ts"], outfile: "dist/sandbox-guest.js", globalName: "guest" };
  await build({ ...guest, bundle: true, format: "iife", target: "es2022" });
  fs.cpSync("agent/approval/page", "dist/page", { recursive: true });
}

/** The `.d.ts` files only re-export the `.d.cts` ones, so ESM and CommonJS code agree on the opaque types. */
async function buildDeclarations() {
  const { default: ts } = await import("typescript");
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const output = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram([...runtimeSources, tools.host, tools.mcp], {
    ...options,
    ...output,
    rootDir: ".",
    outDir: "dist",
  });
  const { diagnostics } = program.emit(undefined, (file, text) => {
    const stem = file.replace(/\.d\.ts$/, "");
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(`${stem}.d.cts`, text.replace(/((?:from |import ?\(?)"\.[^"]*)\.js"/g, '$1.cjs"'));
    fs.writeFileSync(file, `export * from "./${path.basename(stem)}.cjs";\n`);
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}

/** Needs the built runtime, since a summary holds the digest of its JavaScript. */
async function buildSummaries() {
  const { summariseLayers } = await importSource("transformer/lower/summaries/bundled.ts");
  summariseLayers(...(await compile(sourcesIn("runtime/layers"))), process.cwd(), path.resolve("dist"));
}

/** For projects whose own TypeScript has no compiler API. A copy, since a dependency would bring a second `tsc`. */
function copyTypeScript() {
  const home = path.dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  const libraries = fs.readdirSync(path.join(home, "lib")).filter((name) => /^(lib\..*|typescript\.js)$/.test(name));
  for (const file of ["LICENSE.txt", "ThirdPartyNoticeText.txt", ...libraries.map((name) => `lib/${name}`)])
    fs.cpSync(path.join(home, file), path.join("dist/typescript", file));
  fs.writeFileSync("dist/typescript/package.json", '{ "type": "commonjs" }\n');
}

const withTypes = !flags["no-types"] || !fs.existsSync("dist/runtime");
if (withTypes) fs.rmSync("dist", { recursive: true, force: true });
const [bundled] = await Promise.all([buildTools(), buildRuntime(), buildAssets(), withTypes && buildDeclarations()]);
await buildSummaries();
await buildModels();
copyTypeScript();
writeAdapters();
packRuntime(manifest, bundled);
