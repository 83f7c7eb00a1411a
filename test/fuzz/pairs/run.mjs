// Holds the flow pass to Node: a proved program sends the same mail in runs that differ only in the secret.
//   npm run fuzz:pairs -- [--programs N] [--seed S] [--first] [--json]
// `--first` stops at a finding. Exits 1 if there is one.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { check, scaffold } from "../../conformance/run.mjs";
import { dice } from "../dice.mjs";
import { difference } from "./node.mjs";
import { generate } from "./programs.mjs";

const BATCH = 100;
const TRIES = 12;

const { values: flags } = parseArgs({
  options: {
    programs: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
    first: { type: "boolean" },
    json: { type: "boolean" },
  },
});
for (const name of ["programs", "seed"].filter((each) => !/^\d+$/.test(flags[each]))) {
  console.error(`--${name} takes a whole number, not ${JSON.stringify(flags[name])}.`);
  process.exit(2);
}

function verdicts(programs) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "surety-pairs-"));
  try {
    scaffold(dir, ["programs"]);
    fs.cpSync(path.join(import.meta.dirname, "../../flows/trusted"), path.join(dir, "trusted"), { recursive: true });
    fs.mkdirSync(path.join(dir, "programs"));
    for (const { id, source } of programs) fs.writeFileSync(path.join(dir, `programs/${id}.ts`), source);
    const { entries } = check(dir);
    return programs.map(({ id }) => entries.find(({ file }) => file === `programs/${id}.ts`).verdict);
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

const summary = { seed: Number(flags.seed), programs: 0, leaking: 0, verdicts: {}, findings: [] };
while (summary.programs < flags.programs && !(flags.first && summary.findings.length > 0)) {
  const programs = Array.from({ length: Math.min(BATCH, flags.programs - summary.programs) }, () => {
    const id = `p${summary.programs++}`;
    return generate(dice(flags.seed, id), id);
  });
  for (const [index, verdict] of verdicts(programs).entries()) {
    const { id, claim, source } = programs[index];
    const mail = await difference(programs[index], dice(flags.seed, id, "runs"), TRIES);
    summary.verdicts[verdict] = (summary.verdicts[verdict] ?? 0) + 1;
    if (mail) summary.leaking++;
    if (!mail || verdict !== "proved") continue;
    summary.findings.push({ kind: "wrong proof", id, about: claim.name, source, mail });
    if (!flags.json) console.log(`${id} is wrongly proved:\n${source}\n${JSON.stringify(mail)}\n`);
  }
}
const counts = Object.entries(summary.verdicts).map(([verdict, count]) => `${count} ${verdict}`);
console.log(
  flags.json
    ? JSON.stringify(summary)
    : `${summary.programs} programs (${counts.join(", ")}), ${summary.leaking} that leak in Node, ${summary.findings.length} findings with seed ${summary.seed}`,
);
process.exitCode = summary.findings.length > 0 ? 1 : 0;
