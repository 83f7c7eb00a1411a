// Approves 200 programs at the same moment, each of which holds 20 MB for a while. Fails unless all of them run.
import { createHost } from "ts-surety/host";

const PROGRAMS = 200;

let approveAll;
let waiting = 0;
const approved = new Promise((resolve) => (approveAll = resolve));
function approve() {
  if (++waiting === PROGRAMS) approveAll({ decision: "approved" });
  return approved;
}

const host = createHost({ project: ".", guarantees: ["bank.maxSpend(500)"], approve });
const program = (n) => `const text = "x".repeat(2e7);
  await bank.transfer("ann", ${n});
  await new Promise((resolve) => setTimeout(resolve, 100));
  return text.length;`;
const results = await Promise.all(Array.from({ length: PROGRAMS }, (_, n) => host.run({ source: program(n) })));
await host.close();
const failed = results.find(({ status }) => status !== "ran");
if (failed) throw new Error(JSON.stringify(failed));
