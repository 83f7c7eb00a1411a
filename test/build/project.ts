// A scratch project, and the real binaries to run in it.
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";
import { copyExample, linkToolchain, ROOT, TSPC } from "../../scripts/scratch-project.mjs";

export { ROOT, TSPC };

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "surety-test-")));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

export const BANK = `import { calls, contract, effect } from "ts-surety";
declare const console: { log(text: string): void };

export const pay = effect("bank.pay", (amount: number): void => console.log(\`paid \${amount}\`));
export const maxSpend = contract("bank.maxSpend", (limit: number) => calls(pay).sum((amount) => amount).atMost(limit), {
  says: (limit) => \`Spends at most \${limit} in total\`,
});
export const close = effect("bank.close", (): void => console.log("closed"));
`;

/** An entry whose verdict turns on a helper's body in another file. */
export const JOB = `import { guaranteed } from "ts-surety";
import { fee } from "./fee.js";
import * as bank from "./trusted/bank.js";

export const payFee = guaranteed([bank.maxSpend(500)], () => {
  bank.pay(fee());
});
`;

export const fee = (amount) => `export function fee(): number {\n  return ${amount};\n}\n`;

export const PLUGIN = { transform: "ts-surety/transformer", transformProgram: true, trusted: ["./src/trusted"] };

export function tsconfig(compilerOptions = {}, plugin = {}, rest = {}) {
  const defaults = {
    target: "es2022",
    lib: ["es2022"],
    module: "nodenext",
    types: [],
    strict: true,
    skipLibCheck: true,
  };
  const layout = { rootDir: "src", outDir: "out", plugins: [{ ...PLUGIN, ...plugin }] };
  return JSON.stringify({ compilerOptions: { ...defaults, ...layout, ...compilerOptions }, include: ["src"], ...rest });
}

export class Project {
  env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(SURETY_|GITHUB_|FORCE_COLOR|npm_(?!config))/.test(name)),
  );
  dir;

  constructor(name = "project", parent = scratch) {
    this.dir = path.join(fs.mkdtempSync(path.join(parent, "p")), name);
    this.env.SURETY_RUN_LOG = path.join(path.dirname(this.dir), "runs");
    fs.mkdirSync(this.dir);
  }

  /** The bank project, which proves, with `files` laid over it. */
  static bank(files = {}, name = undefined) {
    const project = new Project(name);
    linkToolchain(project.dir);
    return project.write({
      "package.json": '{ "type": "module" }',
      "tsconfig.json": tsconfig(),
      "src/trusted/bank.ts": BANK,
      "src/job.ts": JOB,
      "src/fee.ts": fee(400),
      "src/main.ts": 'import { payFee } from "./job.js";\npayFee();\n',
      ...files,
    });
  }

  static example(name, { linked = true } = {}) {
    const project = new Project(name);
    copyExample(name, project.dir);
    if (linked) linkToolchain(project.dir);
    return project;
  }

  path(file) {
    return path.join(this.dir, file);
  }

  write(files) {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), text);
    }
    return this;
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  remove(file) {
    fs.rmSync(this.path(file), { recursive: true, force: true });
  }

  edit(file, from, to) {
    if (!this.read(file).includes(from)) throw new Error(`${file} does not hold ${from}`);
    return this.write({ [file]: this.read(file).replace(from, () => to) });
  }

  /** The text of every file under a folder, but for the builder's own notes. */
  snapshot(folder) {
    const files = fs.readdirSync(this.path(folder), { recursive: true }).sort();
    const kept = files.filter(
      (file) => !file.endsWith(".tsbuildinfo") && fs.statSync(this.path(`${folder}/${file}`)).isFile(),
    );
    return Object.fromEntries(kept.map((file) => [file, this.read(`${folder}/${file}`)]));
  }

  start(command, args) {
    return spawn(command, args, { cwd: this.dir, env: this.env, stdio: ["ignore", "pipe", "pipe"] });
  }

  /** `output` is both streams. */
  exec(command, ...args) {
    const child = this.start(command, args);
    const result = { status: null, stdout: "", output: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => ((result.stdout += text), (result.output += text)));
    child.stderr.setEncoding("utf8").on("data", (text) => (result.output += text));
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status) => resolve({ ...result, status }));
    });
  }

  node(...args) {
    return this.exec(process.execPath, ...args);
  }

  tspc(...args) {
    return this.node(TSPC, ...args);
  }

  tsc(...args) {
    return this.node(path.join(ROOT, "node_modules/typescript/bin/tsc"), ...args);
  }

  surety(...args) {
    return this.node(path.join(ROOT, "dist/cli.cjs"), ...args);
  }
}

/** The codes of the diagnostics in a compiler's output, such as `error 990001`. */
export function codes({ output }) {
  return [...output.matchAll(/(error|warning) TS(\d+):/g)].map(([, severity, code]) => `${severity} ${code}`);
}

export function receiptsIn(javascript) {
  return [...javascript.matchAll(/'\{"assumptions":.*\}'/g)].map(([literal]) => JSON.parse((0, eval)(literal)));
}

export const CLEAN = { status: 0, output: "" };
