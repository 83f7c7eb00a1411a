// Holds the built-ins' models to Node, member by member: whatever Node does, some run of the model must do too.
//   npm run fuzz:members -- [--each N] [--share PERCENT] [--only PATTERN] [--seed S] [--json]
// `--each` is how many lists of arguments a member gets, and `--share` how many of the members are tried.
// Exits 1 if there is a finding.
import { Console } from "node:console";
import fs from "node:fs";
import { Writable } from "node:stream";
import { inspect, parseArgs } from "node:util";
import { dice } from "../dice.mjs";
import { openModel } from "./model.mjs";
import { run } from "./node.mjs";
import { groupsOfProbes, isSafe, show } from "./probes.mjs";

/** How many probes the solver is asked about at once. */
const BATCH = 20;

const text = (fallback) => ({ type: "string", default: fallback });
const { values: flags } = parseArgs({
  options: {
    each: text("3"),
    share: text("100"),
    only: text(""),
    seed: text("1"),
    json: { type: "boolean" },
  },
});
for (const name of ["each", "share", "seed"].filter((each) => !/^\d+$/.test(flags[each]))) {
  console.error(`--${name} takes a whole number, not ${JSON.stringify(flags[name])}.`);
  process.exit(2);
}

const print = (line) => fs.writeSync(process.stdout.fd, `${line}\n`);
const summary = { seed: Number(flags.seed), compared: 0, refused: 0, pending: 0, findings: [] };

function brief(value) {
  try {
    return inspect(value, { depth: 1, breakLength: Infinity }).slice(0, 90);
  } catch {
    return "something that it cannot print";
  }
}

function report(probe, node) {
  summary.findings.push({ probe: show(probe), node });
  if (!flags.json) print(`${show(probe)}\n    ${node}`);
}

function* chosenProbes(model) {
  const d = dice(flags.seed, "members");
  const only = new RegExp(flags.only);
  for (const { name, probe, holders, variants } of groupsOfProbes(model, d)) {
    if (!d.chance(flags.share / 100) || !only.test(name)) continue;
    const size = holders.length * variants.length;
    const picks = size <= flags.each ? [...Array(size).keys()] : d.list(Number(flags.each), () => d.below(size));
    yield* [...new Set(picks)]
      .map((pick) => ({ ...probe, ...holders[pick % holders.length], ...variants[Math.floor(pick / holders.length)] }))
      .filter(isSafe);
  }
}

async function fuzz() {
  const model = openModel();
  const checks = [];
  const settle = () => {
    for (const { probe, outcome } of model.impossible(checks.splice(0)))
      report(probe, `Node ${outcome.ending} ${brief(outcome.value)}`);
  };
  const compare = async (probe) => {
    if (model.refuses(probe)) return "refused";
    const real = await run(probe);
    if (!real) return "pending";
    checks.push({ probe, outcome: real.outcome, condition: model.agrees(probe, real) });
    return "compared";
  };
  for (const probe of chosenProbes(model)) {
    const result = await compare(probe).catch((error) => report(probe, `crash: ${error?.stack ?? error}`));
    if (result) summary[result]++;
    if (checks.length === BATCH) settle();
  }
  settle();
}

// Probes log, warn, and leave timers and promises that throw.
const ignore = () => {};
globalThis.console = new Console(new Writable({ write: (chunk, encoding, done) => done() }));
process.removeAllListeners("warning").on("uncaughtException", ignore).on("unhandledRejection", ignore);

await fuzz().catch((error) => {
  fs.writeSync(process.stderr.fd, `${error.stack}\n`);
  process.exit(2);
});
const { compared, refused, findings, seed } = summary;
print(
  flags.json
    ? JSON.stringify(summary)
    : `${compared} compared, ${refused} refused, ${findings.length} findings with seed ${seed}`,
);
process.exit(findings.length > 0 ? 1 : 0);
