// After any edit, and after a build that was killed, a warm `tspc -b` must give the diagnostics and the bytes of a cold one.
// SURETY_EDIT_SEEDS=1,2,3 runs other sequences.
import fc from "fast-check";
import { expect, test } from "vitest";
import { killedBuild } from "../build/kill.js";
import { outputs, workspace } from "./workspace.js";

const LATE = "packages/fees/src/late.ts";
const RAISE = "function raise() { FEES.low = 500; }";

const swap = (file, a, b) => (project) =>
  project.read(file).includes(a) ? project.edit(file, a, b) : project.edit(file, b, a);

/** Each undoes itself when made again. */
const EDITS = {
  "a constant two packages up": swap(LATE, "= 50;", "= 150;"),
  "a body two packages up": swap(LATE, "> 7", "> 8"),
  "a barrel": swap("packages/fees/src/index.ts", "./late.js", "./steep.js"),
  "a body one package up": swap("packages/billing/src/index.ts", "transfer(payee, amount)", 'transfer("me", amount)'),
  "a contract": swap("packages/bank/src/index.ts", "atMost(limit)", "atMost(limit * 2)"),
  "an effect's body": swap("packages/bank/src/index.ts", "`paid", "`sent"),
  "a guarantee": swap("packages/app/src/rent.ts", "maxSpend(1000)", "maxSpend(1100)"),
  "a comment and a function that nothing calls": swap(LATE, "\n\nexport", `\n// A note.\n${RAISE}\n export`),
  "top-level code that changes a table": swap(LATE, "// The end.", "function later() { FEES.low = 500; } later();"),
  "a plugin option": swap("tsconfig.base.json", '["@example/bank"]', "[/* none */]"),
};

function start() {
  const project = workspace().edit(LATE, ": 10;", ": FEES.low;");
  return project.write({
    [LATE]: `const FEES = { low: 10 };\n${project.read(LATE)}// The end.\n`,
    "packages/fees/src/steep.ts": "export const lateFee = (_days: number): number => 400;\n",
  });
}

const seeds = (process.env.SURETY_EDIT_SEEDS ?? "1").split(",").map(Number);

test.each(seeds)("edit sequence %i", async (seed) => {
  const names = Object.keys(EDITS);
  const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed, numRuns: 1 });
  const moments = fc.sample(fc.integer({ min: 1, max: 24 }), { seed, numRuns: names.length });
  // Each step makes one edit and undoes the one before, so that no failing edit masks the rest.
  const warm = start();
  expect((await warm.tspc("-b")).status).toBe(0);
  const statuses = new Set();
  let kills = 0;
  for (const [index, name] of order.entries()) {
    const cold = start();
    if (index > 0) EDITS[order[index - 1]](warm);
    // The killed build has an edit that is then undone, so only its own leavings can show.
    const stray = EDITS[order[(index + 1) % order.length]];
    if (await killedBuild(stray(warm), moments[index], "-b")) kills++;
    stray(warm);
    for (const project of [warm, cold]) EDITS[name](project);
    const [again, afresh] = await Promise.all([warm.tspc("-b"), cold.tspc("-b")]);
    expect(again, name).toEqual(afresh);
    expect(outputs(warm), name).toEqual(outputs(cold));
    if (afresh.status === 0) expect((await warm.surety("verify", "packages/app/dist")).status, name).toBe(0);
    statuses.add(afresh.status === 0);
  }
  expect(statuses).toEqual(new Set([true, false]));
  expect(kills).toBeGreaterThan(0);
});
