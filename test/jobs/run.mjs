// Checks every job and every twin of some sets, or of all: npm run jobs -- [SET...]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { SETS, writeCorpus } from "./sets.mjs";

const { positionals } = parseArgs({ allowPositionals: true });
const unknown = positionals.find((set) => !SETS.includes(set));
if (unknown) {
  console.error(`There is no set ${unknown}. The sets are ${SETS.join(", ")}.`);
  process.exit(2);
}

for (const set of positionals.length > 0 ? positionals : SETS) {
  const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  const { proved, twins } = writeCorpus(set, corpus);
  console.log(`${set}: ${proved.length} of ${twins.length} jobs should prove`);
  const { status } = spawnSync(process.execPath, ["test/conformance/run.mjs", "--corpus", corpus], {
    stdio: "inherit",
  });
  fs.rmSync(corpus, { recursive: true });
  if (status !== 0) process.exitCode = 1;
}
