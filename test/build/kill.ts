import { TSPC } from "./project.js";

/** Counts each change to the project's files, and at the given one kills its own process, with the file half written. */
const KILLER = `const fs = require("node:fs");
let left = MOMENT;
for (const name of ["openSync", "renameSync", "rmSync"]) {
  const original = fs[name];
  fs[name] = (file, ...rest) => {
    const changes = name !== "openSync" || String(rest[0]).startsWith("w");
    const isOurs = require("node:path").resolve(String(file)).startsWith(process.cwd()) && !String(file).includes("node_modules");
    if (!changes || !isOurs || --left > 0) return original(file, ...rest);
    if (name === "openSync") fs.writeSync(original(file, ...rest), "half");
    process.kill(process.pid, "SIGKILL");
  };
}`;

/** Runs tspc, which dies at its `moment`th change to a file. Says whether it got that far. */
export async function killedBuild(project, moment, ...flags) {
  project.write({ "killer.cjs": KILLER.replace("MOMENT", moment) });
  return (await project.node("-r", "./killer.cjs", TSPC, ...flags)).status === null;
}
