// Shows that the fuzzer can fail: plants each bug of planted-bugs.mjs in a copy of the project, one at a time.
//   npm run fuzz:mutants -- [part of a bug's name ...] [--programs N] [--seed S]
// Exits 1 if a bug goes unnoticed, or no longer fits the source.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { PLANTED_BUGS } from "./planted-bugs.mjs";

const root = path.join(import.meta.dirname, "../..");
const options = { programs: { type: "string", default: "600" }, seed: { type: "string", default: "1" } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const bugs = PLANTED_BUGS.filter(
  ({ name }) => positionals.length === 0 || positionals.some((part) => name.includes(part)),
);
if (bugs.length === 0) {
  console.error(`No planted bug has such a name. They are:\n${PLANTED_BUGS.map(({ name }) => name).join("\n")}`);
  process.exit(2);
}

const copy = fs.mkdtempSync(path.join(os.tmpdir(), "surety-mutant-"));
process.on("exit", () => fs.rmSync(copy, { recursive: true }));
for (const name of [
  "package.json",
  "tsconfig.json",
  "cli",
  "agent",
  "runtime",
  "scripts",
  "transformer",
  "test/conformance",
  "test/fuzz",
]) {
  fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
}
fs.symlinkSync(path.join(root, "node_modules"), path.join(copy, "node_modules"));

const node = (...args) => spawnSync(process.execPath, args, { cwd: copy, encoding: "utf8", maxBuffer: 2 ** 28 });

function build() {
  const { status, stderr } = node("scripts/build.mjs", "--no-types");
  if (status !== 0) throw new Error(`The copy does not build:\n${stderr}`);
}

function wrongProofs(...args) {
  const { stdout, stderr } = node("test/fuzz/run.mjs", "--json", "--first", "--seed", flags.seed, ...args);
  if (!stdout.startsWith("{")) throw new Error(`The fuzzer failed:\n${stderr}`);
  return JSON.parse(stdout).findings.filter(({ kind }) => kind === "wrong proof");
}

/** A wrong proof counts only if it goes away with the bug. */
function isAbsentWithoutBug({ id }) {
  const [programs, builtins] = id.startsWith("p") ? ["1", "0"] : ["0", "1"];
  return wrongProofs("--from", id.slice(1), "--programs", programs, "--builtins", builtins).length === 0;
}

function attempt({ file, search, replace }) {
  const target = path.join(copy, file);
  const original = fs.readFileSync(target, "utf8");
  const pieces = original.split(search);
  if (pieces.length !== 2) return { outcome: "STALE", note: `its text is in ${file} ${pieces.length - 1} times` };

  fs.writeFileSync(target, pieces.join(replace));
  build();
  const findings = wrongProofs("--programs", flags.programs, "--builtins", "0");
  fs.writeFileSync(target, original);
  build();

  const finding = findings.find(isAbsentWithoutBug);
  if (finding) return { outcome: "caught", note: `${finding.id} wrongly proves ${finding.about}` };
  return {
    outcome: "MISSED",
    note: findings.length > 0 ? `${findings[0].id} is wrong without it too` : "no wrong proof",
  };
}

let caught = 0;
for (const bug of bugs) {
  const { outcome, note } = attempt(bug);
  if (outcome === "caught") caught++;
  console.log(`${outcome.padEnd(6)} ${bug.name}: ${note}`);
}
console.log(`${caught} of ${bugs.length} caught`);
process.exitCode = caught === bugs.length ? 0 : 1;
