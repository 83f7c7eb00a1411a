import { afterAll, expect, test } from "vitest";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { Project } from "../build/project.js";
import { bundle } from "../smt/worker-bundle.js";

const JOB = `import { guaranteed } from "ts-surety";
import * as bank from "./trusted/bank.js";

export const payAll = guaranteed([bank.maxSpend(500)], (amounts: number[]) => {
  let spent = 0;
  for (const amount of amounts) {
    if (!(amount >= 0 && spent + amount <= 500)) continue;
    spent += amount;
    bank.pay(amount);
  }
});
export const payAny = guaranteed([bank.maxSpend(500)], (amount: number) => bank.pay(amount));
export const payFive = guaranteed([bank.maxSpend(500)], (note: string) => {
  if (note === "\\u001b[2J)\\n(assert false)") bank.pay(5);
});
`;

const project = Project.bank({ "src/my jobs.ts": JOB });
const explain = (name, ...flags) => project.surety("explain", `src/my jobs.ts:${name}`, ...flags);
const solver = new Z3Solver({ workerFile: bundle("worker") });
afterAll(() => solver.stop());

test("it shows the IR, the trace and the certificate in the program's own names", async () => {
  const { status, output } = await explain("payAll");
  expect(status).toBe(0);
  expect(output.match(/^[A-Za-z].*/gm)).toEqual(["payAll is proved", "IR", "Trace", "Certificate", "Queries"]);
  expect(output).toMatch(/\(spent%\d+ = \(spent%\d+ \+ amount%\d+\)\)/);
  expect(output).toMatch(/src\/my jobs\.ts:6 loop, .*\n +carries spent, .*\n +src\/my jobs\.ts:9 bank\.pay\(/);
  expect(output).toContain("In each round of the loop at src/my jobs.ts:6, the total sent to bank.pay equals spent\n");
  expect(output).toContain("bank.maxSpend(500) is not broken at src/my jobs.ts:9\n");
});

test("each query stands alone, and is unsatisfiable only with its assertions", async () => {
  const queries = (await explain("payAll", "--smt")).stdout.split("(reset)\n").slice(0, -1);
  const answer = (script) => (solver.reset(), solver.run(script).trim());
  expect(queries.length).toBeGreaterThanOrEqual(2);
  expect(queries.map(answer)).toEqual(queries.map(() => "unsat"));
  expect(answer(queries.at(-1).replace(/^\(assert .*$/m, ""))).toBe("sat");
});

test("an entry that is not proved has no step that says it is", async () => {
  const { status, output } = await explain("payAny");
  expect(status).toBe(1);
  expect(output).toMatch(/^payAny is refuted\n {2}payAny can break bank\.maxSpend\(500\)/);
  expect(output).not.toContain("is not broken");
});

test("the program's text stays text", async () => {
  const { output } = await explain("payFive");
  expect(output).toContain("Empty: each way to break a claim simplifies to false.");
  expect(output).not.toContain("\u001b");
  expect(output).not.toMatch(/^\(assert false/m);
});

test("a wrong name lists the right ones", async () => {
  expect(await explain("pay")).toMatchObject({
    status: 2,
    output: "surety: src/my jobs.ts has no entry pay. Its entries are payAll, payAny, payFive.\n",
  });
});
