// What the steps of action.yml share. A runner does not install an action's dependencies, so they have none.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

export function fail(message) {
  console.log(`::error::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
  process.exit(1);
}

/** Its errors go to the log. */
export function run(command, args, options = {}) {
  const stdio = ["ignore", "pipe", "inherit"];
  const { status, stdout, error } = spawnSync(command, args, {
    stdio,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    ...options,
  });
  if (error) fail(`${command} could not be run: ${error.message}`);
  return { status: status ?? 1, stdout };
}

/** The project's own copy, so that the verdicts are those of its build. */
export function surety(...args) {
  let manifest;
  try {
    manifest = createRequire(path.resolve("package.json")).resolve("ts-surety/package.json");
  } catch {
    fail(`ts-surety is not installed in ${process.cwd()}. Install the dependencies before this action.`);
  }
  return run(process.execPath, [path.join(manifest, "../dist/cli.cjs"), ...args]);
}

export const scratchFolder = () => fs.mkdtempSync(path.join(process.env.RUNNER_TEMP, "surety-"));

/** Gives later steps the path of a file that holds `text`. */
export function setOutput(name, text) {
  const file = path.join(scratchFolder(), `surety.${name}`);
  fs.writeFileSync(file, text);
  fs.appendFileSync(process.env.GITHUB_OUTPUT, `${name}=${file}\n`);
}
