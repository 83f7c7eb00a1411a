// Every supported way to build. `args` are Node's. A way that writes `main` is run afterwards, and any other runs the
// program itself. `attests` is the folder that gets an attestation, and `needsTools` asks for those of fixtures/tools.
import fs from "node:fs";
import { NEST_WEBPACK } from "../../cli/setup/starter.js";
import { PLUGIN, ROOT, TSPC } from "./project.js";

const bin = (file) => `${ROOT}/node_modules/${file}`;
export const NEST = bin("@nestjs/cli/bin/nest.js");
const SURETY = `${ROOT}/dist/cli.cjs`;

/** As after `ts-patch install`, without changing the TypeScript that the other tests share. */
const PATCHED = ["-r", "./patched.cjs"];
export const PATCHER = `const exports_ = require("ts-patch/compiler"), id = require.resolve("typescript");
  require.cache[id] = { id, filename: id, loaded: true, exports: exports_ };`;

const compiler = (...args) => ({ args, main: "out/main.js", attests: "out" });

const bundler = (script, more = {}) => ({
  args: ["build.cjs"],
  files: { "build.cjs": script },
  options: { module: "esnext" },
  main: "out/main.js",
  attests: "out",
  ...more,
});

const webpack = (options, plugins = "") => `require("webpack")({
  mode: "none", target: "node", entry: "./src/main.ts", output: { path: __dirname + "/out" },
  resolve: { extensions: [".ts", ".js"] }, externals: { "ts-surety": "commonjs ts-surety" },
  cache: { type: "filesystem" }, plugins: [${plugins}],
  module: { rules: [{ test: /\\.ts$/, loader: "ts-loader", options: ${JSON.stringify(options)} }] },
}, (error, stats) => {
  console.log(error ?? stats.toString("errors-only"));
  process.exitCode = error || stats.hasErrors() ? 1 : 0;
});`;
const tsLoader = (options) =>
  bundler(webpack({ compiler: "ts-patch/compiler", ...options }), { options: {}, attests: undefined });

const TEST = 'import "./main";\ndeclare const test: Function;\ntest("loads", () => {});\n';

const jest = (transformer, options = {}) => ({
  args: [bin("jest/bin/jest.js"), "--runInBand"],
  files: {
    "jest.config.json": JSON.stringify({
      cacheDirectory: "cache",
      roots: ["src"],
      transform: { "\\.ts$": transformer },
    }),
    "src/main.test.ts": TEST,
  },
  options,
});
const TS_JEST = ["ts-jest", { compiler: "ts-patch/compiler" }];

const tsNode = (...flags) => ({
  args: [bin("ts-node/dist/bin.js"), "-C", "ts-patch/compiler", ...flags, "src/main.ts"],
});

const nest = (...flags) => ({
  args: [...PATCHED, NEST, "build", ...flags],
  options: { outDir: "dist", incremental: true },
  main: "dist/main.js",
});

const REGISTER = { args: ["--import", "ts-surety/register", "src/main.ts"] };

/** The program imports its till as `alias`. */
const aliased = (way, alias, options, more = {}) => ({
  ...way,
  ...more,
  options: { ...way.options, ...options },
  files: {
    ...more.files,
    "src/main.ts": `import { jobFor } from "./job";\nimport { Till } from "${alias}";\n\njobFor(new Till())();\n`,
  },
});
const PATHS = { paths: { "@/*": ["./src/*"] } };

const NEXT_APP = `${import.meta.dirname}/fixtures/next`;
const next = (...flags) => ({
  needsTools: true,
  args: ["../../node_modules/next/dist/bin/next", "build", ...flags],
  files: Object.fromEntries(
    fs
      .readdirSync(NEXT_APP, { recursive: true })
      .filter((name) => name.includes("."))
      .map((name) => [name, fs.readFileSync(`${NEXT_APP}/${name}`)]),
  ),
  options: {
    ...{ module: "esnext", moduleResolution: "bundler", jsx: "react-jsx", lib: ["dom", "esnext"], ...PATHS },
    ...{ noEmit: true, rootDir: undefined, outDir: undefined, isolatedModules: true, types: ["node"] },
  },
  main: "visit.cjs",
  attests: ".next/server",
  entries: 2,
});

export const WAYS = {
  tspc: compiler(TSPC),
  "tspc --noEmit": { args: [TSPC, "--noEmit"], onlyChecks: true },
  "tspc --noEmitOnError": { ...compiler(TSPC, "--noEmitOnError"), writesNothingOnError: true },
  "tspc --noCheck": compiler(TSPC, "--noCheck"),
  "tspc --incremental": compiler(TSPC, "--incremental"),
  "tspc -b": compiler(TSPC, "-b"),
  "tspc -b --noCheck": compiler(TSPC, "-b", "--noCheck"),
  "surety build": compiler(SURETY, "build"),
  "surety build -b": compiler(SURETY, "build", "-b"),
  esbuild: bundler(`require("esbuild").build({ entryPoints: ["src/main.ts"], outdir: "out", bundle: true,
    platform: "node", plugins: [require("ts-surety/esbuild")()] }).catch(() => process.exit(1));`),
  Rollup: bundler(
    `const plugins = [require("ts-surety/rollup")(), require("@rollup/plugin-typescript")({ filterRoot: "." })];
    require("rollup").rollup({ input: "src/main.ts", external: ["ts-surety"], plugins })
      .then((bundle) => bundle.write({ dir: "out", format: "cjs", sourcemap: true }))
      .then(({ output }) => require("node:assert").ok(output[0].map.sources.includes("../src/job.ts")));`,
    { keepsLastBundle: true, options: { module: "esnext", moduleResolution: "bundler", sourceMap: true } },
  ),
  Vite: bundler(
    `import("vite").then(({ build }) => build({ logLevel: "silent", plugins: [require("ts-surety/vite")()],
    build: { ssr: "src/main.ts", outDir: "out" } }));`,
    { main: "out/main.mjs" },
  ),
  webpack: bundler(webpack({}, 'require("ts-surety/webpack")()')),
  "webpack, with ts-patch too": bundler(webpack({ compiler: "ts-patch/compiler" }, 'require("ts-surety/webpack")()')),
  Rspack: bundler(
    `const swc = { loader: "builtin:swc-loader", options: { jsc: { parser: { syntax: "typescript" }, target: "es2022" } } };
    const compiler = require("@rspack/core").rspack({
      mode: "production", target: "node", entry: "./src/main.ts", output: { path: __dirname + "/out" },
      resolve: { extensions: [".ts", ".js"] }, module: { rules: [{ test: /\\.ts$/, ...swc }] },
      cache: { type: "persistent" }, plugins: [require("ts-surety/rspack")()],
    });
    compiler.run((error, stats) => compiler.close(() => {
      console.log(error ?? stats.toString("errors-only"));
      process.exitCode = error || stats.hasErrors() ? 1 : 0;
    }));`,
    { needsTools: true },
  ),
  "Vite's server": {
    args: ["serve.mjs"],
    files: {
      "serve.mjs": `import surety from "ts-surety/vite";
        import { createServer } from "vite";
        const quiet = { logLevel: "silent", server: { middlewareMode: true, ws: false, watch: null } };
        const server = await createServer({ ...quiet, plugins: [surety()], ssr: { external: ["ts-surety"] } });
        try {
          for (const _ of [1, 2]) await server.ssrLoadModule("/src/main.ts").then(() => server.moduleGraph.invalidateAll());
        } finally {
          await server.close();
        }`,
    },
    options: { module: "esnext" },
  },
  "ts-surety/register": aliased(
    REGISTER,
    "@/till",
    { ...PATHS, module: "esnext" },
    {
      files: { "package.json": '{ "type": "module" }' },
    },
  ),
  "ts-surety/register, CommonJS": aliased(REGISTER, "@/till", PATHS),
  Vitest: {
    args: [bin("vitest/vitest.mjs"), "run", "--globals"],
    files: {
      "vitest.config.mjs": 'import surety from "ts-surety/vite";\nexport default { plugins: [surety()] };',
      "src/main.test.ts": TEST,
    },
    options: { module: "esnext" },
  },
  Jest: jest("ts-surety/jest"),
  "ts-jest": jest(TS_JEST),
  "ts-jest, isolatedModules": jest(TS_JEST, { isolatedModules: true }),
  "ts-loader": tsLoader({}),
  "ts-loader, transpileOnly": tsLoader({ transpileOnly: true }),
  "ts-loader, experimentalWatchApi": tsLoader({ experimentalWatchApi: true }),
  "ts-node": tsNode(),
  "ts-node --transpileOnly": tsNode("--transpileOnly"),
  "nest build": aliased({ ...nest(), attests: "dist" }, "@/till", PATHS),
  "nest build --webpack": nest("--webpack"),
  "nest build --webpack, with the plugin": {
    ...nest(),
    args: [NEST, "build", "--webpack"],
    files: { "webpack.config.js": NEST_WEBPACK },
    attests: "dist",
  },
  "path aliases, by typescript-transform-paths": aliased(
    compiler(TSPC),
    "@/till",
    { ...PATHS, plugins: [PLUGIN, { transform: "typescript-transform-paths" }] },
    { needsTools: true },
  ),
  "path aliases, by imports": aliased(
    compiler(SURETY, "build"),
    "#app/till",
    { module: "nodenext" },
    { files: { "package.json": '{ "imports": { "#app/*": "./out/*.js" } }' } },
  ),
  "Next.js": next(),
  "Next.js --webpack": { ...next("--webpack"), skipsTypeError: true },
};
