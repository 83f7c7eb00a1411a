// `npm run bench`: measures the built package, and prints the table of docs/performance.md.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { approvals } from "./rows/approvals.mjs";
import { cold, edited, large, nest, none, scaling, warm } from "./rows/builds.mjs";
import { branches, flows, host, sends } from "./rows/checks.mjs";
import { rejected } from "./rows/jobs.mjs";
import { ledger } from "./rows/ledger.mjs";
import { bundle, call, crowd, door, heap, order } from "./rows/runtime.mjs";
import { markdown } from "./table.mjs";
import { WORKLOADS, writeWorkload } from "./workloads/index.mjs";

const ROWS = {
  none,
  cold,
  nest,
  warm,
  edited,
  large,
  scaling,
  sends,
  branches,
  flows,
  rejected,
  host,
  crowd,
  call,
  order,
  door,
  heap,
  bundle,
  ledger,
  approvals,
};

const USAGE = `Usage: npm run bench -- [--runs N] [ROW...]
       npm run bench -- --write DIR [WORKLOAD...]

  --runs   Pairs of runs for each row. Default: 5
  --write  Only write the workloads, each to a folder under DIR

Rows:      ${Object.keys(ROWS).join(", ")}
Workloads: ${Object.keys(WORKLOADS).join(", ")}`;

function misuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const options = { runs: { type: "string", default: "5" }, write: { type: "string" }, help: { type: "boolean" } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return misuse(error.message);
  }
}

function pick(names, from) {
  for (const name of names) if (!Object.hasOwn(from, name)) misuse(`There is no "${name}".`);
  return names.length > 0 ? names : Object.keys(from);
}

function measure(names, runs) {
  if (!Number.isInteger(runs) || runs < 1) misuse("--runs takes a whole number from 1 up.");
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "surety-bench-"));
  const rows = names.flatMap((name) => {
    console.error(`Measuring ${name}`);
    try {
      return ROWS[name]({ runs, scratch, workload: (workload) => writeWorkload(workload, scratch) });
    } catch (error) {
      console.error(error.message);
      process.exitCode = 1;
      return [{ measure: name, target: "", result: "failed", met: false }];
    }
  });
  fs.rmSync(scratch, { recursive: true });
  const machine = `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${os.type()}, Node ${process.versions.node}`;
  console.log(`${markdown(rows)}\n\nPairs of runs: ${runs}. Machine: ${machine}.`);
}

const { values, positionals } = readArguments();
if (values.help) console.log(USAGE);
else if (values.write) for (const name of pick(positionals, WORKLOADS)) console.log(writeWorkload(name, values.write));
else measure(pick(positionals, ROWS), Number(values.runs));
