// Each monitor against a naive reading of its claim, over random schedules of calls that start, return and throw.
import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf, calls, results, state } from "../../runtime/index.js";
import { anEffect, entry, stating } from "./support.js";

let settlers;
const body = (_key, _amount) => new Promise((resolve, reject) => settlers.push({ resolve, reject }));
const level = state("level", 0);
const other = state("other", 0);
const a = anEffect(async (...args) => body(...args), { sets: (key, amount) => level.set(key, amount) });
const b = anEffect(async (...args) => body(...args), { sets: (key) => [other.set(key, 9), level.set(key, 0)] });

const A = calls(a);
const both = A.concat(calls(b));
const ofA = (log) => log.filter((call) => call.effect === a);
const ofB = (log) => log.filter((call) => call.effect === b);
const done = (log) => log.filter((call) => call.outcome === "returned");
const sum = (log) => log.reduce((total, call) => total + call.amount, 0);
const everyPrefix = (items, holds) => items.every((_, index) => holds(items.slice(0, index + 1)));
const sameKey = (log) => log.filter((call) => call.key === log.at(-1).key);

function finalValuesHold(log, entryThrew) {
  return log.every((write) => {
    const writes = log.filter((call) => call.key === write.key);
    if (entryThrew && writes.at(-1).outcome === "threw") return true;
    const holds = (value) => (write.key === "z" ? value > 0 : value <= 1);
    const overwritten = done(writes).some((later) => later.start > write.end);
    return (overwritten || holds(write.effect === a ? write.amount : 0)) && (done(writes).length > 0 || holds(0));
  });
}
const levelTest = (value, key) => (key === "z" ? value > 0 : value <= 1);

// name: [claim, what must hold after each start, what must hold at the end]
const claims = {
  every: [A.every((_, n) => n < 3), (log) => ofA(log).every((c) => c.amount < 3)],
  none: [both.where((key) => key === "z").none(), (log) => log.every((c) => c.key !== "z")],
  distinct: [both.distinct((_, n) => n), (log) => new Set(log.map((c) => c.amount)).size === log.length],
  count: [A.count().atMost(2), (log) => ofA(log).length <= 2],
  sum: [
    both
      .map((_, n) => n)
      .sum((n) => n)
      .atMost(0.3 + 3),
    (log) => everyPrefix(log, (p) => sum(p) <= 0.3 + 3),
  ],
  flatMap: [
    A.flatMap((_, n) => [n, -1])
      .sum((n) => n)
      .atMost(2),
    (log) =>
      everyPrefix(
        ofA(log).flatMap((c) => [c, { amount: -1 }]),
        (p) => sum(p) <= 2,
      ),
  ],
  "a call on both sides of concat": [A.concat(A).count().atMost(3), (log) => ofA(log).length * 2 <= 3],
  "grouped count": [
    both
      .groupBy((key) => key)
      .count()
      .atMost(2),
    (log) => everyPrefix(log, (p) => sameKey(p).length <= 2),
  ],
  "grouped sum": [
    both
      .groupBy((key) => key)
      .sum((_, n) => n)
      .atMost(3),
    (log) => everyPrefix(log, (p) => sum(sameKey(p)) <= 3),
  ],
  after: [A.after(b), (log) => ofA(log).every((c) => done(ofB(log)).some((e) => e.end < c.start))],
  "after, matching": [
    A.after(b, ([key], { args, result }) => args[0] === key && result.amount > 0),
    (log) => ofA(log).every((c) => done(ofB(log)).some((e) => e.end < c.start && e.key === c.key && e.amount > 0)),
  ],
  "after itself": [
    A.where((key) => key === "z").after(a),
    (log) => ofA(log).every((c) => c.key !== "z" || done(ofA(log)).some((e) => e.end < c.start)),
  ],
  notAfter: [A.notAfter(b), (log) => ofA(log).every((c) => !ofB(log).some((e) => e.start < c.start))],
  "notAfter itself, matching": [
    A.notAfter(a, ([key], { args }) => args[0] === key),
    (log) => ofA(log).every((c) => !ofA(log).some((e) => e.start < c.start && e.key === c.key)),
  ],
  "running, by key": [
    both
      .running(
        (_, n) => n,
        (key) => key,
      )
      .every((total, key) => total <= 3 || key === "z"),
    (log) => everyPrefix(log, (p) => sum(sameKey(p)) <= 3 || p.at(-1).key === "z"),
  ],
  "running counts the calls that throw, also for a completion claim": [
    A.running(() => 1).some((count) => count === 2),
    null,
    (log, threw) => threw || ofA(log)[1]?.outcome === "returned",
  ],
  afterLatest: [
    A.afterLatest(
      b,
      ([key], { args }) => args[0] === key,
      (_, { result }) => result.amount > 0,
    ),
    (log) =>
      ofA(log).every((c) => {
        const read = done(ofB(log)).filter((e) => e.end < c.start && e.key === c.key);
        return read.toSorted((x, y) => x.end - y.end).at(-1)?.amount > 0;
      }),
  ],
  followedBy: [
    results(a)
      .where((result) => result.amount > 0)
      .followedBy(b, ([, key], [other]) => other === key),
    null,
    (log, threw) =>
      threw ||
      done(ofA(log)).every((c) => !(c.amount > 0) || done(ofB(log)).some((e) => e.start > c.end && e.key === c.key)),
  ],
  "followedBy itself": [
    results(a)
      .flatMap((_, key) => (key === "z" ? [key, key] : []))
      .followedBy(a),
    null,
    (log, threw) => threw || done(ofA(log)).every((c) => c.key !== "z" || done(ofA(log)).some((e) => e.start > c.end)),
  ],
  some: [A.some((key) => key === "x"), null, (log, threw) => threw || done(ofA(log)).some((c) => c.key === "x")],
  sharesValue: [
    A.sharesValue(calls(b), (key) => key),
    null,
    (log, threw) => threw || done(ofA(log)).some((c) => done(ofB(log)).some((e) => e.key === c.key)),
  ],
  "count at least": [both.count().atLeast(2), null, (log, threw) => threw || done(log).length >= 2],
  "sum at least": [both.sum((_, n) => n).atLeast(1), null, (log, threw) => threw || sum(done(log)) >= 1],
  onReturn: [level.onReturn(levelTest), null, (log, threw) => threw || finalValuesHold(log, false)],
  onExit: [level.onExit(levelTest), null, finalValuesHold],
  allOf: [
    allOf(A.count().atMost(2), calls(b).count().atLeast(1)),
    (log) => ofA(log).length <= 2,
    (log, threw) => threw || done(ofB(log)).length >= 1,
  ],
};

const step = fc.oneof(
  fc.record({
    effect: fc.constantFrom(a, b),
    key: fc.constantFrom("x", "x", "y", "z"),
    amount: fc.constantFrom(0, -0, 1, 1, 2, 3, -1, 0.1, 0.2, 1e17, -1e17, NaN),
  }),
  fc.record({ settle: fc.nat(5), outcome: fc.constantFrom("returned", "returned", "threw") }),
);

/** Plays a schedule in a run. Gives the calls as they happened, and where the runtime objected. */
async function play(guarantee, steps, entryThrows) {
  settlers = [];
  const log = [];
  let objection = "none";
  const job = entry([guarantee], [a, b], async () => {
    for (const [time, next] of steps.entries()) {
      if ("effect" in next) {
        const call = { ...next, start: time, end: Infinity, outcome: "pending" };
        log.push(call);
        call.settled = next.effect(next.key, next.amount).catch(() => {});
        if (settlers.length < log.length) return void (objection = `call ${log.length}`);
        continue;
      }
      const pending = log.filter((call) => call.outcome === "pending");
      const call = pending[next.settle % pending.length];
      if (!call) continue;
      Object.assign(call, { end: time, outcome: next.outcome });
      settlers[log.indexOf(call)][next.outcome === "returned" ? "resolve" : "reject"]({ amount: call.amount });
      await call.settled;
    }
    if (entryThrows) throw new Error("own");
  });
  const failed = await job().then(
    () => false,
    (error) => error.code === "guarantee",
  );
  if (objection !== "none") expect(failed).toBe(true);
  return { log, objection: objection === "none" && failed ? "end" : objection };
}

test.each(Object.keys(claims))("the monitor of %s agrees with a naive reading", async (name) => {
  const [claim, always, atEnd] = claims[name];
  const guarantee = stating(claim);
  const seen = new Set();
  const schedules = fc.array(step, { maxLength: 14, size: "max" });
  await fc.assert(
    fc.asyncProperty(schedules, fc.boolean(), async (steps, entryThrows) => {
      const { log, objection } = await play(guarantee, steps, entryThrows);
      const breach = always ? log.findIndex((_, index) => !always(log.slice(0, index + 1))) : -1;
      expect(objection).toBe(breach >= 0 ? `call ${breach + 1}` : atEnd && !atEnd(log, entryThrows) ? "end" : "none");
      seen.add(objection === "none");
    }),
    { numRuns: 500, seed: 1 },
  );
  expect(seen.size, "both outcomes were exercised").toBe(2);
});

test("a completion sum adds in the order in which calls started, not returned", async () => {
  const guarantee = stating(A.sum((_, n) => n).atLeast(1));
  const schedule = (...amounts) => [
    ...amounts.map((amount) => ({ effect: a, key: "x", amount })),
    ...[2, 1, 0].map((settle) => ({ settle, outcome: "returned" })),
  ];
  expect((await play(guarantee, schedule(1e17, -1e17, 1), false)).objection).toBe("none");
  expect((await play(guarantee, schedule(1, -1e17, 1e17), false)).objection).toBe("end");
});

const boom = () => {
  throw new Error("boom");
};
test.each([
  ["a test that throws", A.every(boom), "call 1"],
  ["a filter that throws", A.where(boom).none(), "call 1"],
  ["a key that throws", A.distinct(boom), "call 1"],
  ["a notAfter match that throws", A.notAfter(a, boom), "call 2"],
  ["a summand that is not a number", A.sum(() => "1").atMost(99), "call 1"],
  ["a flatMap that gives no array", A.flatMap((key) => key).every(() => true), "call 1"],
  ["a falsy test", A.every(() => ""), "call 1"],
  ["a truthy test", A.every(() => "yes"), "none"],
  ["a witness test that throws", A.some(boom), "end"],
  ["a witness after a test that threw", A.some((key) => key === "y" || boom()), "none"],
  ["a completion summand that is not a number", A.sum(() => "1").atLeast(0), "end"],
  ["a state test that throws", level.onReturn(boom), "end"],
])("%s", async (_name, claim, expected) => {
  const steps = ["x", "y"].flatMap((key) => [
    { effect: a, key, amount: 1 },
    { settle: 0, outcome: "returned" },
  ]);
  expect((await play(stating(claim), steps, false)).objection).toBe(expected);
});
