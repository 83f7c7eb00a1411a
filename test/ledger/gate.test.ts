// When a call is reserved, and what a refusal does. The ledger here only lists what it is asked.
import { beforeEach, describe, expect, test } from "vitest";
import { acrossRuns, adopt, allOf, calls, policyFor, scope } from "../../runtime/index.js";
import { registry } from "../../runtime/registry.js";
import { runUnproved } from "../../runtime/testing/index.js";
import { anEffect, entry, fresh, stating, T, thrown } from "../runtime/support.js";
import { outcome, shop } from "./support.js";

let events;
const tick = () => new Promise(setImmediate);
beforeEach(() => {
  events = [];
  registry.ledger = {
    isOpen: false,
    close: async () => {},
    async reserve(_effect, charges) {
      await tick();
      const { key } = charges[0].items[0];
      if (key === "over") throw new Error("it is over.");
      events.push(`reserved ${key}`);
    },
  };
});

const once = (target) =>
  stating(
    acrossRuns(
      "account",
      calls(target).distinct((key) => key),
    ),
  );
const acting = (spec?) => anEffect(async (key) => void events.push(`ran ${key}`), spec);

test("acrossRuns takes only limits that a ledger can hold", () => {
  const { items, sum } = shop();
  const running = items.running(() => 1);
  for (const claim of [items.none(), items.count().atLeast(1), allOf(sum(1), items.none()), acrossRuns("a", sum(1))])
    expect(() => acrossRuns("a", claim)).toThrow("only `atMost` and `distinct`");
  for (const claim of [running.count().atMost(1), items.concat(running).distinct(() => 1)])
    expect(() => acrossRuns("a", claim)).toThrow("`running`");
  for (const window of [null, {}, 60, { seconds: 0 }, { seconds: NaN }, { seconds: "60" }])
    expect(() => acrossRuns("a", sum(1), window)).toThrow("`seconds`");
  expect(() => acrossRuns(undefined, sum(1))).toThrow("name of an account");
});

test("a refusal may be caught, and counts as a call that threw", async () => {
  const pay = acting();
  const job = (most) =>
    entry([once(pay), stating(calls(pay).count().atMost(most))], [pay], async () => {
      await expect(pay("over")).rejects.toMatchObject({ code: "quota", call: { args: ["over"] } });
      await pay("a");
    })();
  await job(2);
  expect(await outcome(job(1))).toBe("guarantee");
  expect(events).toEqual(["reserved a", "ran a"]);
});

test("nothing is reserved for a call that another check refuses", async () => {
  const pay = acting({
    requires: (key) => key !== "bad",
    identifiers: { payee: { of: (key) => key, known: async () => ["a"] } },
  });
  const allowed = stating(calls(pay).every((key) => key !== "banned"));
  const job = entry([once(pay), allowed], [[pay, T.tuple(T.string)]], async (key) => pay(key));
  const outcomes = await Promise.all(["bad", "banned", 1, "unknown", "a"].map((key) => outcome(job(key))));
  expect(outcomes).toEqual(["requires", "guarantee", "argument", "unknown-identifier", "paid"]);
  expect(events).toEqual(["reserved a", "ran a"]);
});

test("a body that waited starts after its run has ended, but not after it has failed", async () => {
  const pay = acting();
  const started = [];
  const job = entry([once(pay), stating(calls(pay).count().atMost(1))], [pay], async (...keys) => {
    started.push(...keys.map((key) => outcome(pay(key))));
  });
  await job("a");
  await outcome(job("b", "c"));
  expect(await Promise.all(started)).toEqual(["paid", "guarantee", "guarantee"]);
  expect(events).toEqual(["reserved a", "ran a", "reserved b"]);
});

test("a layer's policy is reserved too", async () => {
  const pay = acting();
  policyFor(pay, { required: [once(pay)] });
  expect(await outcome(entry([stating(calls(pay).count().atMost(1))], [pay], () => pay("over"))())).toBe("quota");
});

test("with no ledger, only a call that no limit selects goes ahead", async () => {
  registry.ledger = undefined;
  const { across, count, paid } = shop();
  await expect(across(count(1))(["a"])).rejects.toMatchObject({
    code: "quota",
    message: expect.stringMatching(/configure\(\{ dataDir/),
  });
  await across(count(1))();
  expect(paid).toEqual([[]]);
});

test("a claim's callback that throws refuses the call", async () => {
  const { across, sum } = shop();
  await expect(across(sum(1))(null)).rejects.toMatchObject({ code: "quota", cause: expect.any(TypeError) });
});

test("a synchronous effect is refused", () => {
  const pay = anEffect((key) => void events.push(key));
  expect(thrown(entry([once(pay)], [pay], () => pay("a")))).toMatchObject({
    code: "quota",
    message: expect.stringMatching(/cannot wait/),
  });
  expect(events).toEqual([]);
});

describe("an adopted client", () => {
  const lazily = (key) => ({ key, then: (done) => (events.push(`ran ${key}`), done(key)) });
  const client = adopt(
    fresh("client"),
    {
      eager: (key) => (events.push(`ran ${key}`), Promise.resolve(key)),
      lazy: lazily,
      free: lazily,
      batch: async (items) => (events.push("ran together"), items.map(({ key }) => key)),
    },
    { transactions: ["batch"] },
  );
  const run = (body) => runUnproved(body, [once(client.eager), once(client.lazy)]);

  test.each(["eager", "lazy"])("has its %s method reserved first", async (name) => {
    expect(await run(async () => [await client[name]("a"), await outcome(client[name]("over"))])).toEqual([
      "a",
      "quota",
    ]);
    expect(events).toEqual(["reserved a", "ran a"]);
  });

  test("starts a call that is not awaited only if the client would", async () => {
    let late;
    run(() => void [client.eager("a"), client.lazy("b"), client.lazy("over"), (late = outcome(client.lazy("c")))]);
    expect(await late).toBe("paid");
    expect(events.filter((event) => event.startsWith("ran"))).toEqual(["ran a", "ran c"]);
  });

  test("runs a batch once all of its calls are reserved, or not at all", async () => {
    await run(async () => {
      const first = client.lazy("a");
      const all = client.batch([first, client.free("b"), client.lazy("c")]);
      expect([await first, await all]).toEqual(["a", ["a", "b", "c"]]);
      expect(await outcome(client.batch([client.lazy("d"), client.lazy("over")]))).toBe("quota");
      expect(await outcome(client.batch([first]))).toBeInstanceOf(TypeError);
    });
    expect(events).toEqual(["reserved a", "reserved c", "ran together", "reserved d"]);
  });

  test.each([
    [{ async: "yes" }, "paid"],
    [{ async: "maybe" }, "quota"],
    [{ async: "yes", gives: "page" }, "quota"],
  ])("with the call site %j is %s", async (site, expected) => {
    const sites = [{ params: T.tuple(T.string), result: T.unknown, ...site }];
    const effects = [{ name: client.eager.effectName, params: T.tuple(), sites }];
    expect(await outcome(entry([once(client.eager)], [], async () => client.eager("a"), { effects })())).toBe(expected);
  });
});

test("a scope is reserved before it calls back", async () => {
  const locked = scope(fresh("scope"), async (_key, work) => work());
  const job = (key) => runUnproved(() => locked(key, () => events.push(`ran ${key}`)), [once(locked)]);
  expect([await outcome(job("a")), await outcome(job("over"))]).toEqual(["paid", "quota"]);
  expect(events).toEqual(["reserved a", "ran a"]);
});
