// The ledger's arithmetic and its locks, on both engines. Time passes by moving an account's rows into the past.
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { acrossRuns, allOf } from "../../runtime/index.js";
import * as database from "../../runtime/ledger/database.js";
import * as ledger from "../../runtime/ledger/index.js";
import { Operator } from "../../runtime/ledger/operator.js";
import { spell } from "../../runtime/ledger/spelling.js";
import { ENGINES, isMissing, placeFor } from "../layers/databases.js";
import { entry, stating } from "../runtime/support.js";
import { DAY, outcome, shop, spend } from "./support.js";

const SHORT = { seconds: 600 };
const SIGNED = { operator: "ann", reason: "it never went out" };

describe.each(ENGINES.filter((engine) => !isMissing(engine)))("on %s", (engine) => {
  let query, vacuum, drop, operator;
  beforeAll(async () => {
    const opening = vi.spyOn(database, "connectTo");
    const made = await placeFor(engine);
    ledger.configure({ ...made.place, timeoutMs: 300_000 });
    const first = shop();
    await first.across(first.count(1))([]);
    ({ query, vacuum } = await opening.mock.results.at(-1).value);
    [drop, operator] = [made.drop, new Operator(query, 1000)];
  });
  afterAll(() => ledger.close().finally(drop));

  const TALLIES =
    "select t.id from surety_ledger.tallies t join surety_ledger.meters m on m.id = meter and account = $1";
  async function age(account, seconds) {
    const [values, back] = [[spell(account), `${seconds} seconds`], (column) => `${column} = ${column} - $2::interval`];
    await query(`update surety_ledger.items set ${back("at")} where tally in (${TALLIES})`, values);
    await query(`update surety_ledger.tallies set ${back("latest")}, ${back("due")} where id in (${TALLIES})`, values);
    await query(`update surety_ledger.meters set ${back("cleared")} where account = $1`, values);
  }
  async function sweep() {
    while ((await query("select where surety_ledger.sweep()", [])).rows.length > 0);
    await vacuum();
  }
  const newest = async (account) => (await operator.reservations(spell(account)))[0].reservation;

  test("a sum and a count hold over runs, and a refused call uses nothing", async () => {
    const { across, sum, count, paid, account } = shop();
    const job = across(allOf(sum(100), count(3)));
    expect(await spend(job, 60, 41, 40, 0, 0)).toBe("paid quota paid paid quota");
    expect(paid).toHaveLength(3);
    await expect(across(sum(100))(["key", 1])).rejects.toThrow(
      `the sum of the account "${account}" would be 101, and its limit is 100 over all runs.`,
    );
  });

  test("a raised limit shares what was used", async () => {
    const { across, sum } = shop();
    expect(await spend(across(sum(10)), 10, 1)).toBe("paid quota");
    expect(await spend(across(sum(15)), 6, 5)).toBe("quota paid");
  });

  test("each claim of an account has a total of its own", async () => {
    const { across, sum, items, sumByKey } = shop();
    const job = across(allOf(sum(10), items.sum(() => 100).atMost(200), sumByKey(10)));
    expect(await spend(job, 4, 4, 1)).toBe("paid paid quota");
    expect(await spend(across(sum(10)), 3, 2)).toBe("quota paid");
  });

  test("keys are the same only if a Set says so, and any text names an account", async () => {
    const long = "x".repeat(100_000);
    const keys = [1, "1", '"1"', 1n, "1n", NaN, "NaN", 0, "", true, "true", null, undefined, Infinity, 0.1 + 0.2, 0.3];
    keys.push(
      "\ud800",
      "\ud801",
      "\ufffd",
      "\\ud800",
      "a\0",
      "a",
      "é",
      "e\u0301",
      "'); --",
      long,
      `${long}y`,
      spell(long),
    );
    const { under, distinct } = shop();
    const job = under(acrossRuns(`\0\ud800'${long}`, distinct()));
    for (const key of keys) expect(await outcome(job([key])), spell(key)).toBe("paid");
    for (const key of [...keys, -0, {}]) expect(await outcome(job([key]))).toBe("quota");
    expect(await outcome(under(acrossRuns(`\0\ud801'${long}`, distinct()))([1]))).toBe("paid");
  });

  test("a call's items, and its accounts, are reserved all or none", async () => {
    const { under, account, distinct, count } = shop();
    const job = under(acrossRuns(account, distinct()), acrossRuns(`${account}z`, count(3)));
    expect(await outcome(job(["a"], ["a"]))).toBe("quota");
    expect(await outcome(job(["a"], ["b"], ["c"], ["d"]))).toBe("quota");
    expect(await outcome(job(["a"], ["b"]))).toBe("paid");
    expect(await outcome(job(["c"], ["b"]))).toBe("quota");
    expect(await outcome(job(["c"]))).toBe("paid");
  });

  test("nested entries count a call once, under each one's limit and window", async () => {
    const { pay, across, account, sum, items } = shop();
    const around = (claim, inner) => entry([stating(acrossRuns(account, claim, DAY))], [pay], inner);
    expect(await spend(around(sum(10), across(sum(100))), 6, 5, 4)).toBe("paid quota paid");
    expect(await spend(around(sum(100), across(sum(11))), 2, 1)).toBe("quota paid");
    await expect(around(items.sum(() => 2).atMost(99), across(sum(99)))(["key", 1])).rejects.toThrow("disagree");
  });

  test("calls that take the same keys in opposite orders neither deadlock nor pass the limit", async () => {
    const { under, account, sumByKey, count, paid } = shop();
    const claims = [acrossRuns(account, sumByKey(30)), acrossRuns(`${account}z`, count(1000), DAY)];
    const items = ["a", "b", "c"].map((key) => [key, 1]);
    const jobs = [() => under(...claims)(...items), () => under(...claims.toReversed())(...items.toReversed())];
    const results = await Promise.allSettled(Array.from({ length: 60 }, (_, n) => jobs[n % 2]()));
    expect(paid).toHaveLength(30);
    for (const { reason } of results) if (reason) expect(reason.message).toContain("would be 31");
  });

  test("an amount or a limit that is no number refuses, and spoils no total", async () => {
    const { across, sum } = shop();
    expect(await spend(across(sum(NaN)), 0)).toBe("quota");
    expect(await spend(across(sum(Infinity)), NaN, Infinity, -Infinity, "1", 1)).toBe("quota quota quota quota paid");
    expect(await spend(across(sum(2)), 1, 1)).toBe("paid quota");
  });

  test("a negative amount makes room for ever, and none in a window", async () => {
    const [ever, daily] = [shop(), shop()];
    expect(await spend(ever.across(ever.sum(10)), -5, 15, 1)).toBe("paid paid quota");
    expect(await outcome(ever.across(ever.sum(10))(["key", 1], ["key", -1]))).toBe("quota");
    expect(await spend(daily.across(daily.sum(10), DAY), -5, 15, 10)).toBe("paid quota paid");
  });

  test("a window slides", async () => {
    const { across, account, sum, distinct } = shop();
    const [job, once] = [across(sum(10), SHORT), across(distinct(), SHORT)];
    expect([await spend(job, 6), await spend(once, 1, 1)]).toEqual(["paid", "paid quota"]);
    await age(account, 300);
    expect(await spend(job, 5, 4)).toBe("quota paid");
    await age(account, 301);
    expect([await spend(job, 7, 6), await spend(once, 1, 1)]).toEqual(["quota paid", "paid quota"]);
  });

  test("doubles add up as in a run, to the last bit, whatever has left the window or been released", async () => {
    const amount = fc.oneof(
      fc.constantFrom(0.1, 0.2, 0.3, 1, 2 ** 53, 1e21, 5e-324),
      fc.double({ min: 0, max: 1e6, noNaN: true }),
    );
    const below = (x) => new Float64Array(new BigInt64Array(new Float64Array([x]).buffer).map((n) => n - 1n).buffer)[0];
    const amounts = fc.array(amount, { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(amounts, amounts, fc.boolean(), async (gone, [last, ...kept], slides) => {
      const { across, account, sum } = shop();
      const window = slides ? SHORT : undefined;
      const free = across(sum(Infinity), window);
      if (slides) await spend(free, ...gone).then(() => age(account, 601));
      await free(...gone.map((each) => ["key", each]));
      const released = await newest(account);
      await spend(free, ...kept);
      await operator.change("release", released, SIGNED);
      const total = [...kept, last].reduce((a, b) => a + b, 0);
      if (total > 0) expect(await spend(across(sum(below(total)), window), last)).toBe("quota");
      expect(await spend(across(sum(total), window), last)).toBe("paid");
    });
    await fc.assert(property, { numRuns: 40, seed: 1 });
  });

  test("rows are cleared once the longest window is done with them", async () => {
    const { across, account, sumByKey } = shop();
    await across(sumByKey(5), DAY)(["a", 5]);
    await across(sumByKey(5), SHORT)(...Array.from({ length: 300 }, (_, n) => [n, 1]));
    await age(account, 601).then(sweep);
    expect(await outcome(across(sumByKey(5), DAY)(["a", 1]))).toBe("quota");
    await age(account, DAY.seconds);
    await query("select surety_ledger.sweep()", []);
    expect((await query(TALLIES, [spell(account)])).rows.length).toBeLessThan(150);
    await sweep();
    expect((await query(TALLIES, [spell(account)])).rows).toEqual([]);
    expect(
      (await query("select from surety_ledger.items where tally not in (select id from surety_ledger.tallies)", []))
        .rows,
    ).toEqual([]);
    expect(await outcome(across(sumByKey(5), DAY)(["a", 5]))).toBe("paid");
  });

  test("a longer window that lacks cleared rows refuses, until it has passed them or an operator allows it", async () => {
    const { across, account, sum } = shop();
    await spend(across(sum(10), SHORT), 10);
    await age(account, 601).then(sweep);
    await expect(across(sum(10), DAY)(["key", 1])).rejects.toThrow("a shorter window has cleared");
    await spend(across(sum(10), SHORT), 3);
    await age(account, DAY.seconds - 300).then(sweep);
    expect(await spend(across(sum(10), DAY), 8, 7)).toBe("quota paid");
    expect(await spend(across(sum(11)), 1)).toBe("quota");
    expect(await operator.change("forget", spell(account), SIGNED)).toBe(1);
    expect(await spend(across(sum(11)), 2, 1)).toBe("quota paid");
    await age(account, 1e8).then(sweep);
    expect(await operator.used(spell(account))).toEqual([{ claim: "sum", key: null, seconds: null, used: 11 }]);
  });

  test("a release frees the call in every account, once, and is logged", async () => {
    const { under, account, sum, distinct } = shop();
    const job = under(acrossRuns(account, sum(10), DAY), acrossRuns(`${account}z`, distinct()));
    await job(["a", 4], ["b", 3]);
    const reservation = await newest(account);
    await job(["c", 3]);
    expect(await operator.change("release", reservation, SIGNED)).toBe(4);
    expect(await operator.change("release", reservation, SIGNED)).toBe(0);
    expect([await outcome(job(["a", 8])), await outcome(job(["a", 7]))]).toEqual(["quota", "paid"]);
    const logged = { action: "release", reservation, operator: '"ann"', reason: '"it never went out"' };
    expect(await operator.log(spell(account))).toMatchObject([3, 4].map((amount) => ({ ...logged, amount })));
  });
});
