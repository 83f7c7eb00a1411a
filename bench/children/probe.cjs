// Preloaded into each measured process. At exit it reports, on descriptor 3, what all the process's threads used.
const fs = require("node:fs");
const threads = require("node:worker_threads");

if (threads.isMainThread) {
  let startedZ3 = false;
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      startedZ3 ||= /(z3|proving)-worker/.test(file);
      super(file, options);
    }
  };
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const z3 = startedZ3 || Object.keys(require.cache).some((file) => file.includes("z3-solver"));
    fs.writeSync(3, JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1000, bytes: maxRSS * 1024, z3 }));
  });
}
