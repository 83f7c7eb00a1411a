// Builds the pull request and its base, and compares their guarantees.
import fs from "node:fs";
import path from "node:path";
import { fail, run, scratchFolder, setOutput, surety } from "./runner.mjs";

const { BASE, OUT, INSTALL, BUILD, ONLY_TIGHTER, GITHUB_STEP_SUMMARY } = process.env;
if (!["true", "false"].includes(ONLY_TIGHTER)) fail('"only-tighter" must be "true" or "false".');
const isStrict = ONLY_TIGHTER === "true";

const git = (...args) => run("git", args);
const succeeds = (script, cwd) =>
  run("bash", ["-eo", "pipefail", "-c", script], { cwd, stdio: "inherit" }).status === 0;
const isAttested = (folder) => fs.existsSync(path.join(folder, OUT, "surety.intoto.json"));

function compareWith(base) {
  if (fs.existsSync(base) && succeeds(INSTALL, base) && succeeds(BUILD, base) && isAttested(base))
    return surety("diff", ...(isStrict ? ["--only-tighter"] : []), "--", path.join(base, OUT), OUT);
  const stdout = "## Guarantees\n\nNot compared: the base commit did not build with an attestation.\n";
  return { status: Number(isStrict), stdout };
}

if (path.isAbsolute(OUT)) fail('"out" must be a relative path, since the base is built in another folder.');
if (!succeeds(BUILD, ".")) fail("The build failed.");
if (!isAttested(".")) fail(`The build left no attestation in ${OUT}. Set "out" to its output folder.`);

// A checkout has only its own commit by default.
if (git("rev-parse", "--quiet", "--verify", `${BASE}^{commit}`).status !== 0) git("fetch", "--depth=1", "origin", BASE);
const checkout = path.join(scratchFolder(), "base");
if (git("worktree", "add", "--quiet", "--detach", checkout, BASE).status !== 0)
  fail("The base commit cannot be checked out. Give actions/checkout fetch-depth: 0.");
const { status, stdout } = compareWith(path.join(checkout, git("rev-parse", "--show-prefix").stdout.trimEnd()));
git("worktree", "remove", "--force", checkout);

if (stdout) {
  setOutput("markdown", stdout);
  fs.appendFileSync(GITHUB_STEP_SUMMARY, stdout);
}
process.exitCode = status;
