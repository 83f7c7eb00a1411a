// The solver that runs in process, against Z3. SURETY_QUERIES sets how many queries are generated.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { newFinding } from "../../transformer/search/solver/finder.js";
import { add, divide, le, lt, multiply, round, sum } from "../../transformer/smt/arithmetic.js";
import { check, checkInProcess } from "../../transformer/smt/check.js";
import { opposite } from "../../transformer/smt/clauses/clauses.js";
import { Problem } from "../../transformer/smt/clauses/problem.js";
import { whole } from "../../transformer/smt/clauses/rational.js";
import { refutes } from "../../transformer/smt/clauses/witness.js";
import { and, eq, ite, not, or } from "../../transformer/smt/logic.js";
import { applyNamed, constant, fresh, ONE, ZERO } from "../../transformer/smt/term.js";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { bundle } from "./worker-bundle.js";

const solver = new Z3Solver({ workerFile: bundle("worker") });
afterAll(() => solver.stop());

const unknowns = (sort) => [fresh("a", sort, []), fresh("b", sort, [])];
const [reals, wholes, truths, strings] = ["Real", "Int", "Bool", "String"].map(unknowns);
const applied = (sort) => (arg) => applyNamed("f", sort, [arg], { ofNumbers: true });
const made = (make, ...parts) => fc.tuple(...parts).map((args) => make(...args));

const constants = fc.constantFrom(0, 1, -1, 2, 0.5, -1.5, 0.1, 2 ** 53, Infinity).map(constant);
const text = fc.constantFrom(...strings, constant("a"), constant("b"));
const factor = fc.integer({ min: -3, max: 3 });
const { formula } = fc.letrec((tie) => {
  const [number, formula] = [tie("number"), tie("formula")];
  return {
    number: fc.oneof(
      { maxDepth: 2 },
      { weight: 8, arbitrary: fc.constantFrom(...reals, ...wholes) },
      { weight: 4, arbitrary: constants },
      { weight: 3, arbitrary: made((a, b, ...by) => sum([a, b], by), number, number, factor, factor, factor) },
      ...[multiply, divide].map((make) => made(make, number, constants)),
      ...[round, applied("Real"), applied("Int")].map((make) => made(make, number)),
      made(ite, fc.constantFrom(...truths), number, number),
      made(applied("Int"), fc.constantFrom(...truths)),
    ),
    formula: fc.oneof(
      { maxDepth: 2 },
      ...[le, lt, eq, le, lt, eq].map((make) => made(make, number, number)),
      made(applied("Bool"), number),
      made(eq, text, text),
      made(not, formula),
      ...[or, eq].map((make) => made(make, formula, formula)),
    ),
  };
});

test("it answers as Z3 does, and Z3 can meet its models", () => {
  const numRuns = Number(process.env.SURETY_QUERIES ?? 120);
  const counts = { sat: 0, unsat: 0, undecided: 0 };
  const open = formula.filter(({ op }) => op !== "const");
  const queries = fc.tuple(
    fc.array(open, { minLength: 8, maxLength: 20, size: "max" }),
    fc.array(formula, { maxLength: 3 }),
  );
  for (const [formulas, read] of fc.sample(queries, { numRuns, seed: numRuns })) {
    const answer = checkInProcess(newFinding(), formulas, { read });
    counts[answer?.is ?? "undecided"]++;
    const values = [...(answer?.model ?? [])].map(([term, holds]) => (holds ? term : not(term)));
    if (answer) expect(check(solver, [...formulas, ...values], { read }).answer.is).toBe(answer.is);
  }
  expect(Math.min(counts.sat, counts.unsat)).toBeGreaterThan(numRuns / 5);
  expect(counts.undecided).toBeLessThan(numRuns / 20);
});

test("a whole number fits between two fractions only if one lies there", () => {
  const between = (low, high) => [lt(constant(low), wholes[0]), lt(wholes[0], constant(high))];
  const answers = [between(0.5, 1.5), between(-1.5, -0.5), between(1, 2)].map((each) =>
    checkInProcess(newFinding(), each, {}),
  );
  expect(answers.map(({ is }) => is)).toEqual(["sat", "sat", "unsat"]);
});

test("a refutation is believed only if every step follows", () => {
  const [x, y] = reals;
  const problem = new Problem();
  problem.assert(and(le(ZERO, x), le(ZERO, y), le(add(x, y), ZERO)));
  const [first, second, third, strict, loose] = [
    le(ZERO, x),
    le(ZERO, y),
    le(add(x, y), ZERO),
    lt(add(x, y), ZERO),
    le(add(x, y), ONE),
  ].map((term) => problem.include(term));
  problem.assert(lt(add(x, y), ZERO));
  const steps = newFinding()(problem).find();
  const believes = (...claimed) => refutes(claimed, problem.clauses);
  const farkas = (literals, ...by) => ({ clause: literals.map(opposite), multipliers: by.map(whole) });

  expect(believes(...steps)).toBe(true);
  expect(believes(farkas([first, second, strict], 1n, 1n, 1n), ...steps)).toBe(true);
  for (const wrong of [
    farkas([first, second, third], 1n, 1n, 1n),
    farkas([first, second, loose], -1n, -1n, -1n),
    farkas([first, second, strict], 1n, 2n, 1n),
    farkas([first, second, strict], 1n, 1n),
    { clause: [], from: [[]] },
    { clause: [], from: problem.clauses.all.slice(0, 3) },
  ])
    expect(believes(wrong, ...steps)).toBe(false);
  expect(believes(...steps.slice(0, -1))).toBe(false);
  expect(checkInProcess(() => ({ find: () => [{ clause: [], from: [] }] }), [le(x, y)], {})).toBeUndefined();
});
