// Usage: order.mjs CLAIM CALLS. Prints the time of a run that makes that many calls of each of two effects, all of the
// first before any of the second, under a claim about order whose match compares their ids.
import { calls, contract, effect, guaranteed, results } from "ts-surety";
import { timed } from "../measure.mjs";

const [claim, measured] = [process.argv[2], Number(process.argv[3])];
const [look, ship] = ["look", "ship"].map((name) => effect(name, async (_id) => {}));
const same = ([id], { args }) => args[0] === id;
const CLAIMS = {
  after: () => calls(ship).after(look, same),
  notAfter: () => calls(ship).notAfter(look, same),
  afterLatest: () => calls(ship).afterLatest(look, same, () => true),
  followedBy: () => results(look).followedBy(ship, ([, id], [other]) => other === id),
};

const params = { kind: "tuple", elements: [{ kind: "string" }], required: 1 };
const receipt = JSON.stringify({
  version: 1,
  entry: { name: "bench" },
  contracts: [{ name: "ordered", args: [] }],
  effects: ["look", "ship"].map((name) => ({ name, params })),
  preflight: [],
});
async function job(count) {
  for (let n = 0; n < count; n++) await look(`order-${n}`);
  for (let n = 0; n < count; n++) await ship(`${claim === "notAfter" ? "other" : "order"}-${n}`);
}
const entry = guaranteed([contract("ordered", CLAIMS[claim])()], job, receipt);
// Or else the time to compile would flatter the larger run.
for (let round = 0; round < 3; round++) await entry(10_000);
console.log(JSON.stringify(await timed(() => entry(measured))));
