// `npm start`: the bank example, refuted, then proved and run, then called without a proof.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import picocolors from "picocolors";
import { copyExample, linkToolchain, ROOT, TSPC } from "./scratch-project.mjs";

const { bold, dim } = picocolors.createColors(process.stdout.isTTY === true && !process.env.NO_COLOR);
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "surety-demo-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
copyExample("bank", dir);
linkToolchain(dir);

const programs = { tspc: [TSPC], surety: [path.join(ROOT, "dist/cli.cjs")], node: [] };

function heading(text) {
  console.log(`\n${bold(text)}`);
}

function run(command, { fails = false } = {}) {
  console.log(dim(`$ ${command}`));
  const [program, ...args] = command.split(" ");
  const { status } = spawnSync(process.execPath, [...programs[program], ...args], { cwd: dir, stdio: "inherit" });
  if ((status !== 0) === fails) return;
  console.error(`The demo is broken: "${command}" exited ${status}.`);
  process.exit(1);
}

heading("1. examples/bank/failing checks each invoice against the budget, but not the total. The build fails.");
run("tspc -p tsconfig.failing.json", { fails: true });

heading("2. examples/bank/src keeps a running total. It is proved for every list of invoices, and runs.");
run("tspc");
run("surety check");
run("node out/src/main.js");

heading("3. A transfer that no proof covers is refused before it starts.");
run("node out/src/bare.js", { fails: true });
