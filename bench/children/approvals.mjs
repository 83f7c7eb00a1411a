// Prints what `surety approve` takes on a log of past requests, for each of several starts.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { remoteApprover } from "ts-surety/host";
import { ROOT } from "../../scripts/scratch-project.mjs";
import { timed } from "../measure.mjs";
import { smallProgram } from "../workloads/entries.mjs";

const [REQUESTS, CALLS] = [100_000, 500];
const call = { effect: "bank.transfer", args: ["landlord", 300] };
const review = {
  version: 1,
  entry: "main",
  guarantees: [{ text: "bank.maxSpend(500)", says: "Spends at most 500", derived: "", intentOnly: [] }],
  effects: [],
  warnings: [],
  assumptions: Array(4).fill("the trusted layer trusted/bank.ts does only what its effects declare"),
  files: [{ name: "program.ts", text: smallProgram(1) }],
  digests: { program: "a".repeat(64), layers: "b".repeat(64), guarantees: "c".repeat(64) },
};

function linesOf(id) {
  const at = new Date().toISOString();
  return [
    { status: "pending", review, digest: "d".repeat(64), submitted: at, expires: at },
    { status: "approved" },
    { status: "used" },
    { call: { index: 0, ...call, outcome: "pending" } },
    { call: { index: 0, outcome: "returned" } },
    { status: "finished", outcome: { status: "ran" } },
  ]
    .map((change) => `${JSON.stringify({ version: 2, at, id, ...change })}\n`)
    .join("");
}

async function round(folder, oldest) {
  const began = performance.now();
  const server = spawn(process.execPath, [path.join(ROOT, "dist/cli.cjs"), "approve", "--port", "0", "--dir", folder]);
  try {
    let printed = "";
    for await (const text of server.stdout.iterator({ destroyOnReturn: false }))
      if ((printed += text).includes("Log: ")) break;
    const start = performance.now() - began;
    const [page, submit] = printed.match(/http:\S+/g);
    const { origin, hash } = new URL(page);
    const headers = { authorization: `Bearer ${hash.slice(1)}` };
    const ask = async (route, more) => (await fetch(`${origin}/api/requests${route}`, { headers, ...more })).json();

    const search = await timed(async () => {
      if ((await ask(`/history?text=${oldest}`)).cards.length !== 1) throw new Error("It was not found.");
    });
    const onWaiting = (id) => ask(`/${id}/decision`, { method: "POST", body: '{ "decision": "approved" }' });
    const { log, report } = await remoteApprover(submit, { onWaiting })(review);
    const calls = await timed(async () => {
      for (let index = 0; index < CALLS; index++) {
        await log.started(index, call);
        log.settled(index, "returned");
      }
    });
    await report({ status: "ran", effects: [] });
    return { start, search: search.wall, call: calls.wall / CALLS };
  } finally {
    if (server.kill()) await once(server, "exit");
  }
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "surety-bench-"));
try {
  const ids = Array.from({ length: REQUESTS }, () => randomUUID());
  fs.writeFileSync(path.join(folder, "approvals.jsonl"), ids.map(linesOf).join(""), { flush: true });
  const rounds = [];
  while (rounds.length < Number(process.argv[2])) rounds.push(await round(folder, ids[0]));
  console.log(JSON.stringify(rounds));
} finally {
  fs.rmSync(folder, { recursive: true });
}
