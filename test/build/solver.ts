// Runs tspc with Z3's worker thread replaced by one that misbehaves.
import { TSPC } from "./project.js";

/** An entry that only Z3 can decide, since it multiplies. */
export const NEEDS_SOLVER = `export const paySplit = guaranteed([bank.maxSpend(500)], (a: number, b: number) => {
  if (!(a >= 0 && b >= 0 && a <= 20 && b <= 20)) return;
  bank.pay(a * b);
});
`;

const WORKERS = {
  crashes: `const { port, replied } = require("node:worker_threads").workerData;
    port.on("message", () => { port.postMessage({ crash: "on purpose" }); Atomics.store(replied, 0, 1); Atomics.notify(replied, 0); });`,
  hangs: "setInterval(() => {}, 1000);",
};

/** Arguments for `node`. The watchdog's wait is cut short when the worker hangs. */
export function solverThat(project, fault) {
  project.write({
    "faulty-solver.cjs": `const threads = require("node:worker_threads");
      threads.Worker = class extends threads.Worker {
        constructor(_file, options) { super(${JSON.stringify(WORKERS[fault])}, { ...options, eval: true }); }
      };
      ${fault === "hangs" ? 'Atomics.wait = () => "timed-out";' : ""}`,
  });
  return ["--require", "./faulty-solver.cjs", TSPC];
}
