// Proves the project. The step fails as `surety check` does, and leaves SARIF unless the configuration is at fault.
import { setOutput, surety } from "./runner.mjs";

const check = (format) => surety("check", `--project=${process.env.PROJECT}`, "--format", format);

const { status, stdout } = check("sarif");
if (stdout) {
  setOutput("sarif", stdout);
  // Annotations need no code scanning. The proofs are cached by now.
  process.stdout.write(check("github").stdout);
}
process.exitCode = status;
