// Looks for a wrong proof with refutation off, since a counterexample is often found before a proof is tried.
//   npm run sabotage -- [CORPUS | SUBJECT ...] [--honest] [--programs N] [--seed S] [--from INDEX]
// Search is replaced by saboteur.ts, unless `--honest`. A CORPUS is a folder of cases, and a SUBJECT one of the jobs'.
// With neither, and no programs, it takes them all. Exits 1 if anything is wrongly proved.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { SUBJECTS, writeCorpus } from "../jobs/subjects.mjs";
import { Variant } from "../variant.mjs";

const CORPORA = ["test/conformance", "test/invariants", "test/language", "test/state"];
const file = "transformer/engine/prove.ts";
const NO_REFUTATION = {
  file,
  search: "{ explain = true, findsFree } = options",
  replace: "explain = false, { findsFree } = options",
};
const SABOTEUR = { file, search: '"../search/search.js"', replace: '"../../test/sabotage/saboteur.js"' };

const text = (fallback) => ({ type: "string", default: fallback });
const options = { honest: { type: "boolean" }, programs: text("0"), seed: text("1"), from: text("0") };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const variant = new Variant().build(flags.honest ? [NO_REFUTATION] : [NO_REFUTATION, SABOTEUR]);

function report(name, total, wrong) {
  console.log([...wrong, `${name}: ${wrong.length} of ${total} wrongly proved`].join("\n"));
  if (wrong.length > 0) process.exitCode = 1;
}

function tryCases(name) {
  const corpus = SUBJECTS.includes(name) ? fs.mkdtempSync(path.join(variant.dir, "jobs-")) : name;
  if (corpus !== name) writeCorpus(name, corpus);
  // A job that is meant to prove has nothing to show here.
  const twins = corpus === name ? [] : fs.readdirSync(path.join(corpus, "cases")).filter((each) => /Broken/.test(each));
  const files = twins.map((twin) => path.basename(twin, ".ts"));
  const { stdout, stderr } = variant.node("test/conformance/run.mjs", "--corpus", corpus, ...files);
  const total = /^\d+ of (\d+) as expected/m.exec(stdout)?.[1];
  if (!total) throw new Error(`${name} could not be checked:\n${stdout}${stderr}`);
  report(name, total, stdout.match(/^UNSOUND.*/gm) ?? []);
}

function tryPrograms() {
  const args = [
    "--json",
    "--builtins",
    "0",
    ...["programs", "seed", "from"].flatMap((name) => [`--${name}`, flags[name]]),
  ];
  const { stdout, stderr } = variant.node("test/fuzz/run.mjs", ...args);
  if (!stdout.startsWith("{")) throw new Error(`The fuzzer failed:\n${stderr}`);
  const { findings, programs } = JSON.parse(stdout);
  const wrong = findings.map(({ id, kind, about }) => `${id}: ${kind}: ${about}`);
  report(`fuzzed programs (${programs.proved ?? 0} proved)`, flags.programs, wrong);
}

const isEverything = positionals.length === 0 && flags.programs === "0";
for (const name of isEverything ? [...CORPORA, ...SUBJECTS] : positionals) tryCases(name);
if (flags.programs !== "0") tryPrograms();
