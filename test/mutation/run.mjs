// Shows that the tests can fail: plants each bug of planted-bugs.mjs in a copy of the project, one at a time.
//   npm run mutants -- [part of a bug's name or file ...] [--programs N] [--seed S]
// Exits 1 if a bug goes unnoticed. It takes the tests to pass, and the fuzzer to find nothing, without the bug.
import { parseArgs } from "node:util";
import { Variant } from "../variant.mjs";
import { PLANTED_BUGS } from "./planted-bugs.mjs";

const options = { programs: { type: "string", default: "600" }, seed: { type: "string", default: "1" } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const isChosen = ({ name, file }) => positionals.some((part) => `${name} ${file}`.includes(part));
const bugs = positionals.length > 0 ? PLANTED_BUGS.filter(isChosen) : PLANTED_BUGS;
if (bugs.length === 0) {
  console.error(`No planted bug has such a name. They are:\n${PLANTED_BUGS.map(({ name }) => name).join("\n")}`);
  process.exit(2);
}

const variant = new Variant();

/** What shows the bug, if anything does. */
function evidenceOf({ cases, tests, fuzzer }) {
  if (cases) {
    const { stdout, stderr } = variant.node("test/conformance/run.mjs", "--corpus", ...cases);
    if (stderr) throw new Error(`The cases could not be checked:\n${stderr}`);
    return /^UNSOUND.*/m.exec(stdout)?.[0];
  }
  if (tests) {
    const { stdout } = variant.node("node_modules/vitest/vitest.mjs", "run", "--reporter=json", ...tests);
    const results = JSON.parse(stdout).testResults.flatMap(({ assertionResults }) => assertionResults);
    return results.find(({ status }) => status === "failed")?.fullName;
  }
  const command = fuzzer ? [`test/fuzz/${fuzzer}`] : ["test/fuzz/run.mjs", "--builtins", "0"];
  const args = ["--json", "--first", "--programs", flags.programs, "--seed", flags.seed];
  const { stdout, stderr } = variant.node(...command, ...args);
  if (!stdout.startsWith("{")) throw new Error(`The fuzzer failed:\n${stderr}`);
  const finding = JSON.parse(stdout).findings.find(({ kind }) => kind === "wrong proof");
  return finding && `${finding.id} wrongly proves ${finding.about}`;
}

let caught = 0;
for (const bug of bugs) {
  variant.build([bug]);
  const evidence = evidenceOf(bug);
  if (evidence) caught++;
  console.log(evidence ? `caught ${bug.name}: ${evidence}` : `MISSED ${bug.name}`);
}
console.log(`${caught} of ${bugs.length} caught`);
process.exitCode = caught === bugs.length ? 0 : 1;
