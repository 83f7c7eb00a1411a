// Checks every job and every twin of some subjects, or of all: npm run jobs -- [SUBJECT...]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { SUBJECTS, writeCorpus } from "./subjects.mjs";

const { positionals } = parseArgs({ allowPositionals: true });
const unknown = positionals.find((subject) => !SUBJECTS.includes(subject));
if (unknown) {
  console.error(`There is no subject ${unknown}. The subjects are ${SUBJECTS.join(", ")}.`);
  process.exit(2);
}

for (const subject of positionals.length > 0 ? positionals : SUBJECTS) {
  const corpus = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  const { jobs, proved } = writeCorpus(subject, corpus, true);
  console.log(`${subject}: ${proved} of ${jobs} jobs should prove`);
  const { status } = spawnSync(process.execPath, ["test/conformance/run.mjs", "--corpus", corpus], {
    stdio: "inherit",
  });
  fs.rmSync(corpus, { recursive: true });
  if (status !== 0) process.exitCode = 1;
}
