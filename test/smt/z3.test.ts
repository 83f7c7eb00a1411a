import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { parseSexprs } from "../../transformer/smt/sexpr.js";
import { SolverStuck } from "../../transformer/smt/solver.js";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { bundle } from "./worker-bundle.js";

const workerFile = bundle("worker");
const brokenWorkerFile = bundle("worker", { define: { __filename: '"/nothing/is/installed.cjs"' } });
const clientFile = bundle("z3");
const solver = new Z3Solver({ workerFile });
beforeEach(() => solver.reset());
afterAll(() => solver.stop());

/** Unsatisfiable, at a cost that is exponential in `holes`. */
function pigeons(holes) {
  const names = Array.from({ length: holes + 1 }, (_, index) => `p${index}`);
  const each = names.map((name) => `(declare-const ${name} Int)(assert (<= 1 ${name} ${holes}))`);
  return `(push)${each.join("")}(assert (distinct ${names.join(" ")}))(check-sat)(pop)`;
}

describe("the solver", { timeout: 60_000 }, () => {
  test("keeps its context until a reset", () => {
    solver.run("(declare-const x Int)(assert (> x 1))");
    expect(solver.run("(push)(assert (< x 1))(check-sat)(pop)(check-sat)")).toBe("unsat\nsat\n");
    solver.reset();
    expect(() => solver.run("(assert (< x 1))")).toThrow(/unknown constant x/);
  });

  test("forgets options at a reset", () => {
    solver.run("(set-option :rlimit 100)");
    solver.reset();
    expect(solver.run(pigeons(5))).toBe("unsat\n");
  });

  test("gives each check its own effort limit", () => {
    const limited = (holes) =>
      solver.run(pigeons(holes).replace("(check-sat)", "(set-option :rlimit 15000)(check-sat)(set-option :rlimit 0)"));
    solver.run("(push)");
    expect([4, 4, 9, 4].map(limited)).toEqual(["unsat\n", "unsat\n", "unknown\n", "unsat\n"]);
  });

  test("spends the same effort after a reset, whatever came before", () => {
    const effort = () => solver.run(`${pigeons(5)}(get-info :rlimit)`);
    const first = effort();
    solver.run(pigeons(4));
    solver.reset();
    expect(effort()).toBe(first);
  });

  test.each([
    ["(assert nonsense)(check-sat)", /unknown constant nonsense/],
    ["(assert (and false", /Z3 refused/],
    ["(no-such-command)(check-sat)", /unsupported/],
    ["(check-sat)\0(assert false)", /NUL/],
  ])("gives no verdict for %j", (script, message) => {
    expect(() => solver.run(script)).toThrow(message);
    solver.reset();
    expect(solver.run("(check-sat)")).toBe("sat\n");
  });

  test("answers a nonlinear query, for which Z3 sets timers", () => {
    const script =
      "(declare-const x Int)(declare-const y Int)(assert (= (* x x) (+ 9 (* y y y y))))(assert (< 0 x 99))";
    expect(solver.run(`${script}(check-sat)`)).toBe("sat\n");
  });

  test("takes a term 20,000 deep", () => {
    const term = `${"(f ".repeat(20_000)}0${")".repeat(20_000)}`;
    expect(solver.run(`(declare-fun f (Int) Int)(push)(assert (= 1 ${term}))(check-sat)`)).toBe("sat\n");
  });

  test("ends a stuck worker and carries on in a fresh context", () => {
    const options = { workerFile, watchdogMs: 60_000 };
    const impatient = new Z3Solver(options);
    impatient.run("(declare-const x Int)");
    options.watchdogMs = 100;
    expect(() => impatient.run(pigeons(30))).toThrow(SolverStuck);
    options.watchdogMs = 60_000;
    expect(impatient.run("(declare-const x Bool)(assert x)(check-sat)")).toBe("sat\n");
    impatient.stop();
  });

  test("replaces a worker that has grown, but only at a reset", () => {
    const frugal = new Z3Solver({ workerFile, recycleBytes: 1 });
    frugal.run("(assert false)");
    const { worker } = frugal.thread;
    expect(frugal.run("(check-sat)")).toBe("unsat\n");
    frugal.reset();
    expect(frugal.run("(check-sat)")).toBe("sat\n");
    expect(frugal.thread.worker).not.toBe(worker);
    frugal.stop();
  });

  test("reports a worker that cannot start", () => {
    const missing = new Z3Solver({ workerFile: `${workerFile}.gone` });
    missing.reset();
    expect(() => missing.run("(check-sat)")).toThrow(/Cannot find module/);
    expect(() => new Z3Solver({ workerFile: brokenWorkerFile }).run("(check-sat)")).toThrow(/crashed.*z3-solver/);
  });

  test("reports a crash in the middle of a query", () => {
    const crashing = `${workerFile}.crashing.cjs`;
    const trap = `const from = Buffer.from;
      Buffer.from = (text, ...rest) => { if (text === "(trap)\\0") throw new Error("trapped"); return from(text, ...rest); };`;
    writeFileSync(crashing, `${trap} require(${JSON.stringify(workerFile)});`);
    const fragile = new Z3Solver({ workerFile: crashing });
    expect(fragile.run("(check-sat)")).toBe("sat\n");
    expect(() => fragile.run("(trap)")).toThrow("Z3 crashed: trapped");
  });

  test.each(["warm()", "run('(check-sat)')"])("lets the process exit after %s", (call) => {
    const script = `new (require(process.argv[1]).Z3Solver)({ workerFile: process.argv[2] }).${call}`;
    const { status, stderr } = spawnSync(process.execPath, ["-e", script, clientFile, workerFile], { timeout: 50_000 });
    expect([status, String(stderr)]).toEqual([0, ""]);
  });
});

describe("an answer", () => {
  test("is read as atoms and lists, without its comments", () => {
    expect(parseSexprs("(|a b| (- 1.5)) ; note\nsat")).toEqual([["|a b|", ["-", "1.5"]], "sat"]);
  });

  test.each(["(a", "a)", '"a', "|a"])("that is cut short, as %j is, is an error", (output) => {
    expect(() => parseSexprs(output)).toThrow(/The solver's answer/);
  });
});
