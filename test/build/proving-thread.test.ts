// A project of many entries is proved in a thread of its own. Nothing that it reports or emits may show that.
import { expect, test } from "vitest";
import { codes, JOB, Project, receiptsIn, TSPC } from "./project.js";
import { NEEDS_SOLVER } from "./solver.js";

const entry = (n) => `export const pay${n} = guaranteed([bank.maxSpend(${390 + 2 * n})], () => bank.pay(fee()));\n`;
const SOURCE = JOB + NEEDS_SOLVER + Array.from({ length: 12 }, (_, n) => entry(n)).join("");

/** Prints the threads that the compiler's own starts. */
const preload = (change) => `const threads = require("node:worker_threads");
  require("node:os").availableParallelism = () => 2;
  threads.Worker = class extends threads.Worker {
    constructor(file, options) { console.error(require("node:path").basename(file)); super(file, options); }
  };
  ${change}`;
const sending = (change) => `const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    if (message.globals) ${change};
    postMessage.call(this, message, ...rest);
  };`;
const LACKS_A_GLOBAL = sending('message.globals.delete([...message.globals.keys()].find((id) => id.endsWith("#fee")))');
const FALLS_SILENT = `${sending("return")}
  const { wait } = Atomics;
  Atomics.wait = (...args) => (args[3] === 90000 ? "timed-out" : wait(...args));`;

async function build(change) {
  const project = Project.bank({ "src/job.ts": SOURCE, "preload.cjs": preload(change) });
  const { stdout, output, status } = await project.node("--require", "./preload.cjs", TSPC);
  return { threads: output.match(/\w+(?=-worker)/g), stdout, status, output: project.snapshot("out") };
}

test("the thread gives the same messages and bytes, also when it lacks a global or falls silent", async () => {
  const alone = await build('require("node:os").availableParallelism = () => 1;');
  expect(alone.threads).toEqual(["z3"]);
  expect(codes({ output: alone.stdout })).toEqual(Array(5).fill("error 990001"));
  expect(receiptsIn(alone.output["job.js"])).toHaveLength(9);

  expect(await build("")).toEqual({ ...alone, threads: ["proving"] });
  expect(await build(LACKS_A_GLOBAL)).toMatchObject({ ...alone, threads: expect.arrayContaining(["proving"]) });
  expect(await build(FALLS_SILENT)).toEqual({ ...alone, threads: ["proving", "z3"] });
});
