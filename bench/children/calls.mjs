// Usage: calls.mjs guarded|by-hand sync|async. Prints the time of one call of an effect that does nothing.
import { AsyncLocalStorage } from "node:async_hooks";
import { timed } from "../measure.mjs";
import { guarded, LIMIT } from "./guarded.mjs";

const [way, mode] = process.argv.slice(2);
const CALLS = mode === "sync" ? 3e6 : 3e5;
const PAYEES = ["ann@corp.example", "bob@corp.example", "eve@corp.example"];

const body = mode === "sync" ? (_payee, amount) => amount : async (_payee, amount) => amount;

function callAll(pay) {
  for (let n = 0; n < CALLS; n++) pay(PAYEES[n % 3], n % 100);
}

async function awaitAll(pay) {
  for (let n = 0; n < CALLS; n++) await pay(PAYEES[n % 3], n % 100);
}

function byHand(run) {
  const storage = new AsyncLocalStorage();
  const pay = (payee, amount) => {
    const totals = storage.getStore();
    if (!totals) throw new Error("Outside a run");
    if (typeof payee !== "string" || typeof amount !== "number") throw new Error("Wrong type");
    if (!payee.endsWith("@corp.example")) throw new Error("Wrong payee");
    if (!(++totals.count <= LIMIT)) throw new Error("Too many");
    if (!((totals.sum += amount) <= LIMIT)) throw new Error("Too much");
    return body(payee, amount);
  };
  return () => storage.run({ count: 0, sum: 0 }, run, pay);
}

const run = mode === "sync" ? callAll : awaitAll;
const entry = way === "guarded" ? guarded(body, run) : byHand(run);
await entry();
const { wall, cpu } = await timed(entry);
console.log(JSON.stringify({ wall: wall / CALLS, cpu: cpu / CALLS }));
