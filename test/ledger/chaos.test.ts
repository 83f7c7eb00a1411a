import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../../scripts/postgres.mjs";
import { findPostgres } from "../../scripts/programs.mjs";
import { Project } from "../build/project.js";

const [PROCESSES, CALLS] = [8, 10_000];
/** A call adds 3 on average, so this is reached after about two thirds of them. */
const LIMIT = 20_000;
const [KILL_EVERY, CRASH_EVERY] = [500, 3000];

test.skipIf(!findPostgres())("a limit holds while processes are killed and the server crashes", async () => {
  // With this setting a crash loses the latest commits, unless the ledger overrides it.
  const server = await startPostgres("-F -c synchronous_commit=off");
  const names = Array.from({ length: PROCESSES }, (_, slot) => `w${slot}`);
  const project = new Project().write(Object.fromEntries(names.map((name) => [name, ""])));
  const workers = [];
  let [done, kills, crashes, isOver] = [0, 0, 0, false];
  onTestFinished(() => {
    isOver = true;
    for (const worker of workers) worker.kill();
    server.remove();
  });

  function onProgress({ length }) {
    done += length;
    if (isOver || done > CALLS * 0.95) return;
    if (done >= (kills + 1) * KILL_EVERY) workers[kills++ % PROCESSES].kill("SIGKILL");
    if (done < (crashes + 1) * CRASH_EVERY) return;
    crashes++;
    server.crash();
    server.start();
  }
  async function keepWorking(name, slot) {
    const args = [
      path.join(import.meta.dirname, "worker.mjs"),
      server.url,
      project.path(name),
      CALLS / PROCESSES,
      LIMIT,
    ];
    workers[slot] = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
    workers[slot].stdout.on("data", onProgress);
    const [status, signal] = await once(workers[slot], "close");
    return signal === "SIGKILL" && !isOver ? keepWorking(name, slot) : status;
  }
  expect(await Promise.all(names.map(keepWorking))).toEqual(names.map(() => 0));

  const notes = names.flatMap((name) => project.read(name).split("\n")).map((line) => line.split(" "));
  const noted = (kind) => notes.filter(([first]) => first === kind);
  const client = await new pg.Client(server.url).connect();
  const { rows } = await client
    .query(
      `select reservation, max(key) as id, sum(amount) filter (where claim = 'sum') as amount
       from surety_ledger.items join surety_ledger.tallies t on t.id = tally join surety_ledger.meters m on m.id = meter
       group by reservation`,
    )
    .finally(() => client.end());
  const reserved = new Map(rows.map(({ id, amount }) => [JSON.parse(id), amount]));

  expect(noted("call")).toHaveLength(CALLS);
  expect(noted("paid").filter(([, id, amount]) => reserved.get(id) !== Number(amount))).toEqual([]);
  expect(new Set(noted("paid").map(([, id]) => id)).size).toBe(noted("paid").length);
  expect(rows.reduce((total, { amount }) => total + amount, 0)).toBe(LIMIT);
  // Only what was under way at a kill or a crash is reserved and not paid.
  expect(rows.length - noted("paid").length).toBeLessThanOrEqual(2 * (kills + crashes * PROCESSES));
  expect(noted("failed").filter(([, code]) => code === "40P01")).toEqual([]);
  for (const count of [kills, crashes, noted("failed").length, noted("refused").length])
    expect(count).toBeGreaterThan(0);
});
