// Tests the prover against Node:
//   npm run fuzz -- [--programs N] [--relative N] [--builtins N] [--seed S] [--from INDEX] [--first] [--json] [--no-prover] [--verbose]
// A program depends only on the seed and its index, so `--from 57 --programs 1 --relative 0 --builtins 0` repeats p57.
// `--first` stops after the batch with the first wrong proof. Exits 1 if there is a finding.
import path from "node:path";
import { parseArgs } from "node:util";
import { generateBuiltinCheck } from "./builtins.mjs";
import { everBroken, judge } from "./judge.mjs";
import { generateProgram } from "./programs.mjs";
import { prove, typeErrors } from "./prove.mjs";

/** Each batch pays for a compiler and a solver to start, but a search for the first finding wants to stop early. */
const BATCH = process.argv.includes("--first") ? 40 : 250;

process.chdir(path.join(import.meta.dirname, "../.."));
const text = { type: "string" };
const flag = { type: "boolean" };
const { values: flags } = parseArgs({
  options: {
    programs: text,
    relative: text,
    builtins: text,
    seed: text,
    from: text,
    first: flag,
    json: flag,
    "no-prover": flag,
    verbose: flag,
  },
});

function wholeNumber(name, fallback) {
  if (flags[name] === undefined) return fallback;
  if (/^\d+$/.test(flags[name])) return Number(flags[name]);
  console.error(`--${name} takes a whole number, not ${JSON.stringify(flags[name])}.`);
  process.exit(2);
}

const seed = wholeNumber("seed", 1);
const from = wholeNumber("from", 0);
const programCount = wholeNumber("programs", 1000);
const relativeCount = wholeNumber("relative", Math.ceil(programCount / 4));
const builtinCount = wholeNumber("builtins", Math.ceil(programCount / 2));

const summary = {
  seed,
  programs: {},
  relative: {},
  builtins: {},
  obligations: {},
  counterexamples: {},
  reasons: {},
  findings: [],
};
const count = (table, key, times = 1) => (table[key] = (table[key] ?? 0) + times);
/** Without the names and numbers that differ between programs. */
const gist = (reason) => reason.replace(/\b[a-zA-Z]*\d+(\.\d+)?\b/g, "_").slice(0, 140);

async function record(tally, program, entry) {
  const verdict = entry.verdict ?? "crash";
  count(tally, verdict);
  const reasons = [...(entry.problems ?? []).map(({ message }) => message)];
  for (const obligation of entry.obligations ?? []) {
    if (tally === summary.programs) count(summary.obligations, obligation.verdict);
    if (obligation.reason) reasons.push(obligation.reason);
  }
  for (const reason of new Set(reasons.map(gist))) count(summary.reasons, `${verdict}: ${reason}`);
  if (flags.verbose) {
    const verdicts = (entry.obligations ?? []).map((obligation) => `${obligation.text} ${obligation.verdict}`);
    const seen = everBroken(program) ? "broken" : "never broken";
    console.error([`== ${program.id} ${verdict}, ${seen} in Node`, ...verdicts, ...reasons, program.source].join("\n"));
  }

  const { findings, replayed, skipped } = await judge(program, entry);
  count(summary.counterexamples, "reproduced in Node", replayed);
  count(summary.counterexamples, "not replayable", skipped);
  summary.findings.push(...findings.map((finding) => ({ id: program.id, ...finding, source: program.source })));
  if (flags.json || findings.length === 0) return;
  for (const { kind, about, detail } of findings)
    console.log(`== ${kind}: ${about} in ${program.id}, seed ${seed}\n${detail}`);
  console.log(program.source);
}

async function fuzz(tally, total, generate) {
  for (let done = 0; done < total; done += BATCH) {
    if (flags.first && summary.findings.some(({ kind }) => kind === "wrong proof")) return;
    const batch = [];
    for (let index = done; index < Math.min(total, done + BATCH); index++)
      batch.push(await generate(seed, from + index));

    const errors = typeErrors(batch);
    for (const message of errors.values()) count(summary.reasons, `ill-typed: ${gist(message)}`);
    const programs = batch.filter(({ id }) => !errors.has(id));
    count(tally, "ill-typed", errors.size);
    count(tally, "never broken in Node", programs.filter((program) => !everBroken(program)).length);

    if (flags["no-prover"] || programs.length === 0) {
      if (flags.verbose) for (const { source } of programs) console.error(source);
      continue;
    }
    for (const [index, entry] of prove(programs).entries()) await record(tally, programs[index], entry);
  }
}

await fuzz(summary.programs, programCount, generateProgram);
await fuzz(summary.relative, relativeCount, (seed, index) => generateProgram(seed, index, true));
await fuzz(summary.builtins, builtinCount, generateBuiltinCheck);

if (flags.json) console.log(JSON.stringify(summary));
else {
  const sorted = (table) => Object.entries(table).sort(([, a], [, b]) => b - a);
  for (const name of ["programs", "obligations", "relative", "builtins", "counterexamples"]) {
    console.log(
      `${name}: ${sorted(summary[name])
        .map(([key, times]) => `${times} ${key}`)
        .join(", ")}`,
    );
  }
  for (const [reason, times] of sorted(summary.reasons).slice(0, 20))
    console.log(`${String(times).padStart(6)} ${reason}`);
  console.log(`${summary.findings.length} findings with seed ${seed}`);
}
process.exitCode = summary.findings.length > 0 ? 1 : 0;
