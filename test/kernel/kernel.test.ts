// Each rule of the kernel, on loops that are built by hand: what it accepts, and the near miss that it must not.
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { Path } from "../../transformer/evaluate/control/path.js";
import { Kernel } from "../../transformer/kernel/kernel.js";
import { SHARED, TOTAL } from "../../transformer/kernel/rules.js";
import { LimitExceeded } from "../../transformer/limit.js";
import { factsFor } from "../../transformer/search/facts/closure.js";
import { isInteger, le, lt, max, min, offset } from "../../transformer/smt/arithmetic.js";
import { and, eq, not } from "../../transformer/smt/logic.js";
import { Session } from "../../transformer/smt/session.js";
import { substitute } from "../../transformer/smt/substitute.js";
import { constant, FALSE, fresh, resetTerms, TRUE, variable, ZERO } from "../../transformer/smt/term.js";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { bundle } from "../smt/worker-bundle.js";

const solver = new Z3Solver({ workerFile: bundle("worker") });
beforeEach(() => (resetTerms(), solver.reset()));
afterAll(() => solver.stop());

const number = (real) => ({ nan: FALSE, real });
const span = { file: "job.ts", start: 0, length: 0, line: 1, column: 1 };

/** A loop of any length, with one number that starts at 0 and gets `step` added in each round. */
function countingLoop(step = 1) {
  const [counter, last, path] = [
    variable("round", "Int", 0, 2 ** 50),
    fresh("last", "Int", [], { low: 0, high: 2 ** 50 }),
    new Path(),
  ];
  const head = path.assume(le(counter, last));
  const loop = { kind: "loop", path, scope: [], counter, last, head, back: head.assume(lt(counter, last)), span };
  const x = fresh("x", "Int", [counter]);
  const carried = { name: "x", entry: number(ZERO), head: number(x), back: number(offset(x, step)) };
  return { loop, carried, x, final: substitute(x, counter, last) };
}

function kernelFor(loops = [], demands = {}) {
  return new Kernel(new Session(solver), {
    completeness: FALSE,
    obligations: new Map(),
    loops: new Map(loops.map(({ loop, carried }) => [loop, [carried]])),
    amounts: new Set(),
    sharedTotals: [],
    limits: new Set(),
    ...demands,
  });
}

/** Takes every fact about `terms` that the kernel offers. */
const factsAbout =
  (...terms) =>
  (premises) => ({ facts: factsFor(terms, { depth: 1, premises, admits: () => true }) });
const admits = (kernel, lemmas, ...terms) => kernel.admit([lemmas], () => factsAbout(...terms)) === undefined;
const refutes = (kernel, goal) => kernel.refute([goal], factsAbout(goal)).is === "unsat";

function invariant(kernel, { loop, carried, x }, say) {
  return { rule: "rounds", loop, formula: say(kernel.rules.operands.of(carried).real, loop.counter), owners: [x] };
}

describe("induction over rounds", () => {
  test("gives what each round keeps, and only once it is accepted", () => {
    const each = countingLoop();
    const kernel = kernelFor([each]);
    const miscounts = not(eq(each.final, each.loop.last));
    expect(refutes(kernel, miscounts)).toBe(false);
    expect(admits(kernel, [invariant(kernel, each, eq)])).toBe(true);
    expect(refutes(kernel, miscounts)).toBe(true);
  });

  test("accepts no lemma of a group in which one fails", () => {
    const each = countingLoop();
    const kernel = kernelFor([each]);
    const lemmas = [invariant(kernel, each, eq), invariant(kernel, each, (x) => le(x, constant(5)))];
    expect(admits(kernel, lemmas)).toBe(false);
    expect(refutes(kernel, not(eq(each.final, each.loop.last)))).toBe(false);
    expect(kernel.certificate).toEqual([]);
  });

  test("says nothing where the invariant fails on entry", () => {
    const each = countingLoop();
    const kernel = kernelFor([each]);
    expect(admits(kernel, [invariant(kernel, each, (x) => le(constant(9), x))])).toBe(true);
    expect(refutes(kernel, lt(each.final, constant(9)))).toBe(false);
  });

  test("does not let a later round vouch for an earlier one", () => {
    const each = countingLoop();
    const { counter } = each.loop;
    const kernel = kernelFor([each]);
    const neverGoesOn = invariant(kernel, each, (_, rounds) => le(rounds, ZERO));
    expect(admits(kernel, [neverGoesOn], substitute(each.x, counter, offset(counter, 1)), each.final)).toBe(false);
  });

  test("does not let two loops vouch for each other", () => {
    const first = countingLoop();
    const second = countingLoop();
    const path = new Path();
    const head = path.assume(le(second.loop.counter, first.loop.last));
    Object.assign(second.loop, {
      last: first.loop.last,
      head,
      back: head.assume(lt(second.loop.counter, first.loop.last)),
    });
    const kernel = kernelFor([first, second]);
    const groups = [first, second].map((each) => [invariant(kernel, each, (_, rounds) => le(rounds, ZERO))]);
    const finals = [first, second].map(({ x, loop }) => substitute(x, loop.counter, loop.last));
    expect(kernel.admit(groups, () => factsAbout(...finals))).toMatchObject({ group: 0 });
  });

  test("says nothing of a round that is no whole number", () => {
    const each = countingLoop();
    const kernel = kernelFor([each]);
    expect(admits(kernel, [invariant(kernel, each, eq)])).toBe(true);
    const halfway = substitute(each.x, each.loop.counter, constant(0.5));
    expect(kernel.refute([lt(ZERO, each.loop.last)], factsAbout(halfway)).is).toBe("sat");
  });

  test("takes no loop, and no number, that the trace does not have", () => {
    const [own, other] = [countingLoop(), countingLoop(0)];
    const kernel = kernelFor([own, other]);
    expect(admits(kernel, [invariant(kernel, { ...own, loop: { ...own.loop } }, eq)])).toBe(false);
    expect(admits(kernel, [invariant(kernel, { ...own, carried: other.carried }, (x) => eq(x, ZERO))])).toBe(false);
    const forged = { ...own.carried, back: own.carried.head };
    expect(admits(kernel, [invariant(kernel, { ...own, carried: forged }, (x) => eq(x, ZERO))])).toBe(false);
  });
});

describe("a prefix sum", () => {
  test.each([
    [1, true],
    [-1, false],
  ])("that changes by %i is bounded by the final sum: %s", (step, isBounded) => {
    const each = countingLoop(step);
    const { loop, carried } = each;
    const kernel = kernelFor([each]);
    expect(admits(kernel, [{ rule: "rising", loop, number: carried, given: TRUE }])).toBe(isBounded);
    expect(refutes(kernel, and(loop.head.term, lt(each.final, kernel.rules.prefixSum(carried))))).toBe(isBounded);
  });
});

test("a running sum never falls, and may rise", () => {
  const each = countingLoop();
  const { loop } = each;
  const amount = fresh("amount", "Int", [loop.counter], { low: -5, high: 5 });
  const kernel = kernelFor([each], { amounts: new Set([amount]) });
  const [from, to, owner] = ["from", "to", "owner"].map((name) => fresh(name, "Int", [], { low: 0 }));
  const [shorter, longer] = [from, to].map((n) => substitute(kernel.rules.runningSum(loop)(amount), loop.counter, n));
  expect(admits(kernel, [{ rule: "sum", loop, amount, from, to, owner }])).toBe(true);
  const given = (order) => and(le(ZERO, owner), lt(owner, constant(1)), order, lt(longer, shorter));
  expect(refutes(kernel, given(le(from, to)))).toBe(true);
  expect(refutes(kernel, given(lt(to, from)))).toBe(false);
});

describe("induction over pauses", () => {
  /** A task stops with the total and the shared number at these values. */
  function pausedAt(total, shared, nan = FALSE) {
    const [path, after, held] = [new Path(), fresh("total", "Int", []), fresh("shared", "Int", [])];
    const sides = { before: { is: TRUE, number: number(constant(shared)) }, after: { is: TRUE, number: number(held) } };
    const pause = { path, stopped: path, scope: [], shared: [{ name: "sent", ...sides }] };
    const crossings = [{ pause, loops: [], before: { nan, real: constant(total) }, after: number(after) }];
    const relation = (formula) => ({ rule: "pauses", crossings, names: ["sent"], formula });
    return { kernel: kernelFor([], { sharedTotals: [crossings] }), relation, after, held };
  }

  test.each([
    [1, true],
    [2, false],
  ])("with a total of %i beside a shared 1, gives that they are equal: %s", (total, holds) => {
    const { kernel, relation, after, held } = pausedAt(total, 1);
    expect(admits(kernel, [relation(eq(TOTAL.real, SHARED[0].real))], after)).toBe(holds);
    expect(refutes(kernel, not(eq(after, held)))).toBe(holds);
  });

  test("does not rule out the run in which the total is NaN", () => {
    const { kernel, relation, after } = pausedAt(1, 1, TRUE);
    admits(kernel, [relation(TOTAL.nan)], after);
    expect(kernel.refute([TRUE], factsAbout(after)).is).toBe("sat");
  });

  test("takes no relation that is about anything else", () => {
    const { kernel, relation, after } = pausedAt(1, 1);
    expect(admits(kernel, [relation(le(TOTAL.real, offset(after, 0)))], after)).toBe(false);
    expect(admits(kernel, [relation(FALSE)], after)).toBe(false);
  });
});

describe("shares", () => {
  /** A task adds `reserved` to the shared number and stops. The code that goes on takes `released`, and stops too. */
  function reserving(reserved, released, resumes) {
    const [path, held] = [new Path(), fresh("shared", "Int", [])];
    const crossing = (before, after) => {
      const sides = { before: { is: TRUE, number: number(before) }, after: { is: TRUE, number: number(after) } };
      const pause = { path, stopped: path, resumes, scope: [], shared: [{ name: "held", ...sides, owner: after }] };
      return { pause, loops: [], before: number(ZERO), after: number(fresh("total", "Int", [])) };
    };
    const crossings = [
      crossing(constant(reserved), held),
      crossing(offset(held, -released), fresh("later", "Int", [])),
    ];
    const shares = (measure) => ({ rule: "shares", crossings, names: ["held"], measure });
    return { kernel: kernelFor([], { sharedTotals: [crossings] }), shares, held };
  }

  test.each([
    ["what it added", true, 2, "itself"],
    ["more than it added", false, 3, "itself"],
    ["what a task that it started added", false, 2, "caller"],
  ])("let code take %s: %s", (_, holds, released, resumes) => {
    const { kernel, shares, held } = reserving(2, released, resumes);
    expect(admits(kernel, [shares(SHARED[0].real)], held)).toBe(holds);
    expect(refutes(kernel, lt(held, constant(2)))).toBe(holds);
    expect(refutes(kernel, lt(held, constant(3)))).toBe(false);
  });

  test("are of no measure that is about anything else", () => {
    const { kernel, shares, held } = reserving(2, 2, "itself");
    for (const other of [held, SHARED[1].real])
      expect(admits(kernel, [shares(max(SHARED[0].real, min(other, ZERO)))], held)).toBe(false);
  });
});

describe("a query", () => {
  const goal = () => lt(fresh("amount", "Int", []), ZERO);

  test("takes no fact that did not come from the kernel, at the start or from a guide", () => {
    const open = goal();
    const guide = { key: 0, interprets: false, lacking: () => [not(open)] };
    expect(kernelFor().refute([open], () => ({ facts: [not(open), FALSE], guide })).is).toBe("sat");
  });

  test("nor a fact that search has made up", () => {
    const open = goal();
    const unknown = open.args[0].args.find(({ symbol }) => symbol);
    const choose = (premises) => ({ facts: [premises.factAt({ params: [], body: FALSE }, unknown)] });
    expect(kernelFor().refute([open], choose).is).toBe("sat");
  });

  test("nor an answer that a guide led to outside the kernel", () => {
    const [kernel, open] = [kernelFor(), goal()];
    const guide = (key) => ({ key, interprets: false, lacking: () => [not(open)] });
    for (const key of [0, [0, 0]]) expect(kernel.session.check([open], { guide: guide(key) }).is).toBe("unsat");
    expect(kernel.refute([open], () => ({ facts: [], guide: guide(0) })).is).toBe("sat");
  });

  test("rules out only the formulas that it was asked about", () => {
    const [kernel, open, pending] = [kernelFor(), goal(), [FALSE]];
    kernel.refute(pending, () => (pending.push(open), { facts: [] }));
    expect(kernel.isImpossible(open)).toBe(false);
  });

  test("leaves nothing in the solver when its guide reaches a limit", () => {
    const [kernel, open] = [kernelFor(), goal()];
    const lacking = () => {
      throw new LimitExceeded("it has too many terms");
    };
    const guide = { key: 0, interprets: false, lacking };
    expect(() => kernel.refute([open], () => ({ facts: [], guide }))).toThrow(LimitExceeded);
    expect(kernel.refute([not(open)], () => ({ facts: [] })).is).toBe("sat");
  });

  test("does not take a whole number and a half for a whole number", () => {
    const half = offset(fresh("count", "Int", []), 0.5);
    expect(refutes(kernelFor(), not(isInteger(half)))).toBe(false);
  });
});

describe("the verdict", () => {
  const verdictOf = (kernel, ids) =>
    kernel.conclude({ entry: span, problems: [], obligations: ids.map((id) => ({ id })) }).verdict;
  const contradiction = () => {
    const x = fresh("x", "Int", []);
    return and(lt(x, ZERO), lt(constant(1), x));
  };

  test("is proved once every demand is met, and not before", () => {
    const [first, second] = [contradiction(), contradiction()];
    const kernel = kernelFor([], { completeness: first, obligations: new Map([["a", { any: [TRUE, second] }]]) });
    expect(refutes(kernel, second)).toBe(true);
    expect(verdictOf(kernel, ["a"])).toBe("unknown");
    expect(refutes(kernel, first)).toBe(true);
    expect(verdictOf(kernel, ["a"])).toBe("proved");
  });

  test("does not overlook an obligation that the findings leave out", () => {
    const kernel = kernelFor([], { obligations: new Map([["a", { all: [FALSE, contradiction()] }]]) });
    expect(verdictOf(kernel, [])).toBe("unknown");
  });
});
