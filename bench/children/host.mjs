// Prints the time of each of several proofs through one host. No two programs are the same, so none is a cache hit.
import { createHost } from "ts-surety/host";
import { smallProgram } from "../workloads/entries.mjs";
import { timed } from "../measure.mjs";

const [WARM_UP, MEASURED] = [10, 21];

const host = createHost({ project: "." });
const samples = [];
for (let n = 1; n <= WARM_UP + MEASURED; n++) {
  const source = smallProgram(n).replaceAll("../trusted", "./src/trusted");
  const sample = await timed(async () => {
    const { verdict, problems } = await host.prove({ source });
    if (verdict !== "proved") throw new Error(`${verdict}: ${problems[0]?.message}`);
  });
  if (n > WARM_UP) samples.push(sample);
}
await host.close();
console.log(JSON.stringify(samples));
