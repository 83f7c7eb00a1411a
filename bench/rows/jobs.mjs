// A job of test/jobs against its twin with one mistake, each alone in a project, through `surety check`.
import fs from "node:fs";
import path from "node:path";
import { linkToolchain, ROOT } from "../../scripts/scratch-project.mjs";
import { SUBJECTS, writeCorpus } from "../../test/jobs/subjects.mjs";
import { sample } from "../measure.mjs";
import { ratioRow } from "../table.mjs";

/** All the pairs would take half an hour. */
const EVERY = 10;
const EVERYDAY = SUBJECTS.filter((subject) => subject !== "limits" && subject !== "secrets");

const plugins = [{ transform: "ts-surety/transformer", transformProgram: true, trusted: ["./trusted"] }];
const compilerOptions = { target: "es2023", module: "nodenext", types: ["node"], strict: true, skipLibCheck: true };

const fileOf = (name) => `cases/${name}.ts`;

/** The subject's jobs that prove. */
function jobsOf(subject, scratch) {
  const cwd = path.join(scratch, `jobs-${subject}`);
  writeCorpus(subject, cwd, true);
  linkToolchain(cwd);
  fs.writeFileSync(path.join(cwd, "package.json"), '{ "type": "module" }');
  const verdictOf = (name) => /\/\/ expect (\w+)/.exec(fs.readFileSync(path.join(cwd, fileOf(name)), "utf8"))[1];
  const names = fs.readdirSync(path.join(cwd, "cases")).flatMap((file) => /^(.*)Broken\.ts$/.exec(file)?.[1] ?? []);
  return names
    .filter((name) => verdictOf(name) === "proved")
    .map((name) => ({ cwd, name, isUndecided: verdictOf(`${name}Broken`) === "unknown" }));
}

function check(cwd, name, status) {
  const config = { compilerOptions: { ...compilerOptions, plugins }, files: [fileOf(name)] };
  fs.writeFileSync(path.join(cwd, "tsconfig.json"), JSON.stringify(config));
  return sample([path.join(ROOT, "dist/cli.cjs"), "check"], { cwd, env: { SURETY_CACHE: "off" }, status });
}

/** The median is of an even sample. The worst is also of the twins that are `unknown`, which use up every budget. */
export function rejected({ scratch }) {
  const measured = EVERYDAY.flatMap((subject) => jobsOf(subject, scratch))
    .map((job, index) => ({ ...job, isSampled: index % EVERY === 0 }))
    .filter(({ isSampled, isUndecided }) => isSampled || isUndecided)
    .map((job) => ({ ...job, pair: [check(job.cwd, `${job.name}Broken`, 1), check(job.cwd, job.name, 0)] }));
  const ratioOf = ({ pair: [twin, job] }) => twin.wall / job.wall;
  const [worst] = measured.toSorted((a, b) => ratioOf(b) - ratioOf(a));
  const sampled = measured.filter(({ isSampled }) => isSampled).map(({ pair }) => pair);
  return [
    ratioRow("A rejected job, against its proved twin", 5, sampled),
    ratioRow(`The worst: \`${worst.name}\``, 5, [worst.pair]),
  ];
}
