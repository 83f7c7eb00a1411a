// Proves a batch of programs through the command line, as a user would. The package is the current folder's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import ts from "typescript";
import { scaffold } from "../conformance/run.mjs";
import { LAYER_SOURCE } from "./node-run.mjs";

const TIMEOUT_MS = 600_000;

function inProject(programs, use) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "surety-fuzz-"));
  try {
    scaffold(dir, ["trusted", "programs"]);
    for (const folder of ["trusted", "programs"]) fs.mkdirSync(path.join(dir, folder));
    fs.writeFileSync(path.join(dir, "trusted/layer.ts"), LAYER_SOURCE);
    for (const { id, source } of programs) fs.writeFileSync(path.join(dir, `programs/${id}.ts`), source);
    return use(dir);
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

/** The first type error of each program that has one, by id. Narrowing makes a few generated comparisons errors. */
export function typeErrors(programs) {
  return inProject(programs, (dir) => {
    const { config } = ts.readConfigFile(path.join(dir, "tsconfig.json"), ts.sys.readFile);
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, dir);
    const project = ts.createProgram(fileNames, { ...options, configFilePath: path.join(dir, "tsconfig.json") });
    const errors = new Map();
    for (const name of fileNames) {
      const file = project.getSourceFile(name);
      const [error] = [...project.getSyntacticDiagnostics(file), ...project.getSemanticDiagnostics(file)];
      if (error) errors.set(path.basename(name, ".ts"), ts.flattenDiagnosticMessageText(error.messageText, " "));
    }
    if (errors.has("layer")) throw new Error(`The layer does not compile: ${errors.get("layer")}`);
    return errors;
  });
}

/** For each program, its entry in the report, or `{ crash }`. A batch that crashes is halved to find the cause. */
export function prove(programs) {
  const bin = path.resolve(JSON.parse(fs.readFileSync("package.json", "utf8")).bin.surety);
  if (!fs.existsSync(bin)) throw new Error(`${bin} is missing. Run "npm run build" first.`);
  const options = { encoding: "utf8", maxBuffer: 2 ** 28, timeout: TIMEOUT_MS };
  const { status, stdout, stderr, error } = inProject(programs, (cwd) =>
    spawnSync(process.execPath, [bin, "check", "--json"], { ...options, cwd }),
  );
  if ((status === 0 || status === 1) && stdout.startsWith("{")) {
    const { entries } = JSON.parse(stdout);
    return programs.map(
      ({ id }) => entries.find(({ file }) => file === `programs/${id}.ts`) ?? { crash: "It is not in the report." },
    );
  }
  if (programs.length === 1) return [{ crash: error?.message ?? `Exit ${status}: ${stderr.slice(0, 1500)}` }];
  const half = Math.ceil(programs.length / 2);
  return [...prove(programs.slice(0, half)), ...prove(programs.slice(half))];
}
