// Usage: worker.mjs URL FILE CALLS LIMIT. Notes each call in FILE, and each body that runs, until FILE has CALLS calls.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { acrossRuns, allOf, calls, contract, effect } from "ts-surety";
import * as ledger from "ts-surety/ledger";
import { runUnproved } from "ts-surety/testing";

const [url, file, most, limit] = process.argv.slice(2);
const note = (line) => fs.appendFileSync(file, `${line}\n`);
ledger.configure({ url, timeoutMs: 300_000 });

const pay = effect("pay", async (id, amount) => note(`paid ${id} ${amount}`));
const spent = calls(pay).sum((_id, amount) => amount);
// `distinct` puts each call's id in the ledger, where the test looks for it.
const claim = allOf(
  spent.atMost(Number(limit)),
  calls(pay).distinct((id) => id),
);
const limited = contract("limited", (window) => acrossRuns("budget", claim, window));

let made = fs.readFileSync(file, "utf8").match(/^call$/gm)?.length ?? 0;
async function keepCalling(contracts) {
  while (made < Number(most)) {
    note("call");
    const n = made++;
    try {
      await runUnproved(() => pay(`${path.basename(file)}-${n}`, 1 + (n % 5)), contracts);
    } catch (error) {
      if (error.code !== "quota") throw error;
      note(error.cause ? `failed ${error.cause.code}` : "refused");
      if (error.cause) await sleep(250);
    }
    process.stdout.write(".");
  }
}

await Promise.all([keepCalling([limited()]), keepCalling([limited({ seconds: 86_400 })])]);
await ledger.close();
