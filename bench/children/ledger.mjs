// Usage: ledger.mjs ROUNDS. Prints the time of one call in each round, on a server of its own that flushes each commit.
import pg from "pg";
import { acrossRuns, calls, contract, effect } from "ts-surety";
import * as ledger from "ts-surety/ledger";
import { runUnproved } from "ts-surety/testing";
import { startPostgres } from "../../scripts/postgres.mjs";
import { median, timed } from "../measure.mjs";

const [CALLS, LIMIT] = [300, 1e12];
const { url } = await startPostgres("");
ledger.configure({ url });
const pool = new pg.Pool({ connectionString: url });
await pool.query("create table budgets (account text primary key, used float8); insert into budgets values ('a', 0)");

const pay = effect("bench.pay", async (_amounts) => {});
const paid = calls(pay).flatMap((amounts) => amounts);
const capped = contract("bench.capped", (account, window) =>
  acrossRuns(account, paid.sum((amount) => amount).atMost(LIMIT), window),
);

const UPDATE = "update budgets set used = used + $2 where account = $1 and used + $2 <= $3";
const ways = { "by hand": () => pool.query(UPDATE, ["a", 12.34, LIMIT]) };
for (const [period, window] of [["for ever"], ["in a window", { seconds: 86_400 }]]) {
  for (const rows of [10_000, 100_000]) {
    const contracts = [capped(`${period} ${rows}`, window)];
    for (let n = 0; n < rows; n += 100) await runUnproved(() => pay(Array(100).fill(12.34)), contracts);
    ways[`${period} ${rows}`] = () => runUnproved(() => pay([12.34]), contracts);
  }
}

/** The ways take turns call by call, since a disk's speed drifts. */
async function round() {
  const samples = Object.entries(ways).map(([name, way]) => ({ name, way, times: [] }));
  for (let n = 0; n < CALLS; n++) {
    for (const { way, times } of n % 2 === 0 ? samples : samples.toReversed()) times.push(await timed(way));
  }
  const medians = (times) => ({
    wall: median(times.map(({ wall }) => wall)),
    cpu: median(times.map(({ cpu }) => cpu)),
  });
  return Object.fromEntries(samples.map(({ name, times }) => [name, medians(times)]));
}

const rounds = [];
for (let n = 0; n <= Number(process.argv[2]); n++) rounds.push(await round());
// The first only warms up.
console.log(JSON.stringify(rounds.slice(1)));
await Promise.all([ledger.close(), pool.end()]);
