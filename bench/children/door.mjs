// Usage: door.mjs LINES checked|unchecked. Prints the time of one run of an entry that is given an order of that size.
import { guaranteed, onlyEffects } from "ts-surety";
import { timed } from "../measure.mjs";

const [count, way] = [Number(process.argv[2]), process.argv[3]];
const RUNS = Math.ceil(1e6 / (count + 3));

const object = (fields) => ({
  kind: "object",
  properties: Object.entries(fields).map(([name, type]) => ({ name, type, optional: false })),
  read: {},
});
const line = object({ sku: { kind: "string" }, price: { kind: "number" } });
const order = object({ id: { kind: "string" }, lines: { kind: "array", element: line, read: {} } });
const takes = { params: { kind: "tuple", elements: [order], required: 1 }, names: ["order"] };
const receipt = JSON.stringify({
  version: 2,
  entry: { name: "bench" },
  contracts: [{ name: "onlyEffects", args: [] }],
  effects: [],
  preflight: [],
  takes: way === "checked" ? takes : undefined,
});

const entry = guaranteed([onlyEffects()], ({ lines }) => lines.length, receipt);
const given = { id: "o1", lines: Array.from({ length: count }, (_, price) => ({ sku: `s${price}`, price })) };
const runAll = () => {
  for (let n = 0; n < RUNS; n++) entry(given);
};
runAll();
const { wall, cpu } = await timed(runAll);
console.log(JSON.stringify({ wall: wall / RUNS, cpu: cpu / RUNS }));
