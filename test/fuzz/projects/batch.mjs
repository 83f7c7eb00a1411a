// Builds many projects as one program with `surety build`, and runs them in one process. The package is the current folder's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as esbuild from "esbuild";
import { scaffold } from "../../conformance/run.mjs";

const LAYER = `import { calls, contract, effect } from "ts-surety";
export const send = effect("send", (_to: number): void => {});
export const only = contract("only", (allowed: number) => calls(send).every((to) => to === allowed));
`;

/** For each project, by id: what each call of its entry came to, and what the compiler said of it. */
export function runBatch({ projects, format, compiler, replacement }, { keep }) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "surety-fuzz-")));
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    fs.writeFileSync(path.join(dir, file), typeof text === "string" ? text : JSON.stringify(text));
  };
  const node = (...args) => {
    const run = spawnSync(process.execPath, args, { cwd: dir, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (run.error || run.signal) throw new Error(`${args[0]} failed in ${dir}: ${run.error ?? run.signal}`);
    return run.stdout + run.stderr;
  };
  const merged = (part) => Object.assign({}, ...projects.map((project) => project[part]));
  scaffold(dir, ["trusted", "projects", "replace.ts"], {}, [], {
    ...compiler,
    lib: ["es2023"],
    paths: merged("paths"),
  });
  write("package.json", { type: format === "commonjs" ? "commonjs" : "module", imports: merged("imports") });
  write("trusted/layer.ts", LAYER);
  write("replace.ts", `${replacement}\nexport {};\n`);
  for (const [name, code] of Object.entries(merged("packages"))) {
    write(`node_modules/${name}/package.json`, { name });
    write(`node_modules/${name}/index.js`, code);
  }
  for (const { id, files } of projects)
    for (const [name, text] of Object.entries(files)) write(`projects/${id}/${name}`, text);

  const said = node(path.resolve("dist/cli.cjs"), "build");
  if (!fs.existsSync(path.join(dir, "out/replace.js"))) throw new Error(`Nothing was built in ${dir}:\n${said}`);
  if (format === "bundle") bundle(dir, projects, write);
  write("runs.json", { format, runs: Object.fromEntries(projects.map(({ id, run }) => [id, run])) });
  const printed = node(path.join(import.meta.dirname, "caller.mjs"));
  if (!fs.existsSync(path.join(dir, "results.json"))) throw new Error(`The caller failed in ${dir}:\n${printed}`);
  const results = JSON.parse(fs.readFileSync(path.join(dir, "results.json"), "utf8"));
  if (keep) console.error(`kept ${dir}`);
  else fs.rmSync(dir, { recursive: true });

  const errors = said.split("\n").filter((line) => line.includes(": error TS"));
  const about = (id) => errors.filter((line) => line.startsWith(`projects/${id}/`));
  return Object.fromEntries(projects.map(({ id }) => [id, { outcomes: results[id], errors: about(id) }]));
}

/** A bundler turns a constant into a `var`, which is `undefined` where Node would throw. */
function bundle(dir, projects, write) {
  for (const { id, run } of projects) {
    const exports = run.modules.map((name) => `export * as ${name} from "./${name}.js";`);
    write(
      `out/projects/${id}/root.js`,
      [`import "./${run.first}.js";`, `import "./${run.entry}.js";`, ...exports].join("\n"),
    );
  }
  esbuild.buildSync({
    absWorkingDir: dir,
    entryPoints: projects.map(({ id }) => ({ in: `out/projects/${id}/root.js`, out: `${id}/bundle` })),
    outdir: "out/projects",
    bundle: true,
    format: "esm",
    platform: "node",
    tsconfigRaw: {},
    external: ["ts-surety", "../../trusted/layer.js"],
    logLevel: "error",
  });
}
