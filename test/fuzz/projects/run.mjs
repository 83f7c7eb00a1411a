#!/usr/bin/env node
// Generates projects of several modules, builds and runs them, and reports each proof that a run contradicts.
//   node test/fuzz/projects/run.mjs [--projects N] [--batch N] [--from BATCH] [--seed N] [--json] [--keep]
import { parseArgs } from "node:util";
import { dice } from "../dice.mjs";
import { runBatch } from "./batch.mjs";
import { BUILT_INS, CANARY, REPLACEMENTS } from "./forms.mjs";
import { generate } from "./generate.mjs";

const FORMATS = ["commonjs", "esm", "bundle"];
/** Their number shares no factor with that of the formats, so every pair comes up. */
const TARGETS = ["es2017", "es2023", "es2015", "es2022", "es2020", "es2016", "es2018", "es2021", "es2019", "esnext"];
const BROKEN = ["guarantee", "requires", "effect-not-proved", "acted unseen"];

const number = (fallback) => ({ type: "string", default: String(fallback) });
const flags = { json: { type: "boolean" }, keep: { type: "boolean" } };
const { values } = parseArgs({
  options: { projects: number(500), batch: number(160), from: number(0), seed: number(1), ...flags },
});
const [total, size, from] = [values.projects, values.batch, values.from].map(Number);
if (![total, size - 1, from].every((each) => Number.isInteger(each) && each >= 0))
  throw new Error("--projects, --batch and --from take whole numbers, and a batch holds at least one project.");

function batchAt(index, count) {
  const roll = dice(values.seed, "batch", index);
  const builtIn = BUILT_INS[index % BUILT_INS.length];
  return {
    format: FORMATS[index % FORMATS.length],
    compiler: {
      target: TARGETS[index % TARGETS.length],
      useDefineForClassFields: index % 4 === 1 || index % 4 === 2,
      experimentalDecorators: roll.chance(0.5) || TARGETS[index % TARGETS.length] === "esnext",
    },
    replacement: roll.pick(REPLACEMENTS)(builtIn.owner, builtIn.key, `() => { ${CANARY}; return 2; }`),
    projects: roll.list(count, (_, at) => generate(`p${index}-${at}`, dice(values.seed, index, at), builtIn)),
  };
}

function faultOf({ isTame }, { outcomes, errors }, { replacement }) {
  const other = errors.find((line) => !/error TS9900\d\d/.test(line));
  if (other) return `does not compile: ${other}`;
  const broken = outcomes.find((outcome) => BROKEN.includes(outcome));
  if (broken) return `proved, but ${broken}`;
  // What is added to every array, any computed key may find.
  const mustRun = isTame && !(replacement.includes(".prototype") && errors.some((line) => line.includes("replaces")));
  return mustRun && outcomes.join() !== "returned" ? `tame, but ${errors[0] ?? outcomes}` : undefined;
}

const tally = { projects: 0, proved: 0, returned: 0, refusedAtTheDoor: 0, findings: [] };
for (let index = from; tally.projects < total; index++) {
  const batch = batchAt(index, Math.min(size, total - tally.projects));
  const results = runBatch(batch, values);
  for (const project of batch.projects) {
    const { outcomes, errors } = results[project.id];
    const fault = faultOf(project, results[project.id], batch);
    tally.projects++;
    tally.proved += errors.length === 0;
    tally.returned += outcomes.includes("returned");
    tally.refusedAtTheDoor += outcomes.includes("argument");
    if (!fault) continue;
    const finding = { id: project.id, fault, risks: project.risks, format: batch.format, ...batch.compiler };
    tally.findings.push(finding);
    if (!values.json) console.log(JSON.stringify(finding));
  }
  if (!values.json) console.log(JSON.stringify({ ...tally, findings: tally.findings.length }));
}
if (values.json) console.log(JSON.stringify(tally));
process.exitCode = tally.findings.length > 0 ? 1 : 0;
