// What a proved program pays when it runs.
import path from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "../../scripts/scratch-project.mjs";
import { child, interleave, sample } from "../measure.mjs";
import { ratioRow, size } from "../table.mjs";

const sizeRow = (measure, limit, bytes) => ({ measure, target: size(limit), result: size(bytes), met: bytes <= limit });

/** Each side has a process of its own, since every `AsyncLocalStorage` in use slows every promise. */
export function call({ runs }) {
  return ["async", "sync"].map((mode) => {
    const time = (way) => () => JSON.parse(sample([child("calls.mjs"), way, mode]).output);
    const rounds = interleave(runs, { byHand: time("by-hand"), guarded: time("guarded") });
    const pairs = rounds.map(({ guarded, byHand }) => [guarded, byHand]);
    return ratioRow(`A guarded ${mode} call, against checks by hand`, mode === "sync" ? 4 : 2, pairs);
  });
}

export function order({ runs }) {
  return ["after", "notAfter", "afterLatest", "followedBy"].map((claim) => {
    const time = (calls) => () => JSON.parse(sample([child("order.mjs"), claim, String(calls)]).output);
    const pairs = interleave(runs, { few: time(10_000), many: time(100_000) }).map(({ many, few }) => [many, few]);
    return ratioRow(`100,000 calls under \`${claim}\`, against 10,000`, 12, pairs);
  });
}

/** What the check of an entry's arguments adds to a run, and how that grows. */
export function door({ runs }) {
  const time = (lines, way) => () => JSON.parse(sample([child("door.mjs"), String(lines), way]).output);
  const row = (measure, limit, measured, base) => {
    const pairs = interleave(runs, { measured, base }).map((round) => [round.measured, round.base]);
    return ratioRow(measure, limit, pairs);
  };
  return [
    row("A run with an order of 3 lines, against no door", undefined, time(3, "checked"), time(3, "unchecked")),
    row("The door for 10,000 lines, against 1,000", 15, time(10_000, "checked"), time(1000, "checked")),
  ];
}

/** Anything kept for each call would take more than a byte. */
export function heap() {
  const grown = Number(sample(["--expose-gc", child("heap.mjs")]).output);
  return [sizeRow("Heap growth over 1,000,000 calls", 1e6, Math.max(0, grown))];
}

/** The peak of the whole process, with its prover. */
export function crowd({ workload }) {
  const { bytes } = sample([child("crowd.mjs")], { cwd: workload("small") });
  return [sizeRow("Memory for 200 programs approved at once", 1e9, bytes)];
}

export function bundle() {
  const entryPoints = [path.join(ROOT, "runtime/index.ts")];
  const built = buildSync({ entryPoints, bundle: true, minify: true, platform: "node", format: "esm", write: false });
  return [sizeRow("The runtime, bundled and minified", 60_000, built.outputFiles[0].contents.length)];
}
