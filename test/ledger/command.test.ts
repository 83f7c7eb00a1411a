import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { acrossRuns, allOf } from "../../runtime/index.js";
import * as ledger from "../../runtime/ledger/index.js";
import { Project } from "../build/project.js";
import { isMissing, placeFor } from "../layers/databases.js";
import { DAY, outcome, shop } from "./support.js";

const project = new Project();
const surety = (...args) => project.surety("ledger", ...args);

test.each([
  [[], "Say where the ledger is"],
  [["--data-dir", "typo"], "names no ledger's folder"],
  [["--url", "me:hunter2@db"], "must start with"],
  [["release", "1"], "--reason"],
  [["release", "one", "--reason", "r"], "by its number"],
  [["--rows", "0"], "--rows takes"],
  [["refunds"], "commands are"],
])("surety ledger %j is misuse", async (args, message) => {
  const { status, output } = await surety(...args);
  expect([status, output]).toEqual([2, expect.stringContaining(message)]);
  expect([output.includes("hunter2"), project.has("typo")]).toEqual([false, false]);
});

describe.skipIf(isMissing("PostgreSQL"))("on a server", () => {
  test("it shows, releases, forgets and logs", async () => {
    const { place, drop } = await placeFor("PostgreSQL");
    onTestFinished(() => ledger.close().finally(drop));
    project.env.SURETY_LEDGER_URL = place.url;
    const json = async (...args) => JSON.parse((await surety(...args, "--json")).stdout);
    expect(await surety()).toMatchObject({ status: 2, output: expect.stringContaining("The database has none") });

    ledger.configure({ ...place, timeoutMs: 300_000 });
    const { under, sumByKey, count } = shop();
    const job = under(acrossRuns("refunds", allOf(sumByKey(10), count(9)), DAY), acrossRuns("\0\x1b[2J", count(9)));
    for (const key of ["a", 7]) await job([key, 10]);

    const shown = String.raw`"\u0000\u001b[2J"`;
    expect((await surety()).stdout.split("\n")).toEqual([
      "accounts:",
      "  account            claim        seconds  cleared",
      `  ${shown}  count        ever     -`,
      '  "refunds"          count        86400    -',
      '  "refunds"          grouped sum  86400    -',
      "",
    ]);
    expect(await json("show", shown, "--rows", "1")).toMatchObject({ used: [{ used: 2 }], truncated: true });
    const { used, reservations } = await json("show", "refunds", "--key", "a");
    expect(used).toEqual([{ claim: "grouped sum", key: '"a"', seconds: 86_400, used: 10 }]);
    expect(await surety("show", "refund")).toMatchObject({ status: 1 });

    const release = ["release", reservations[0].reservation, "--reason", "declined", "--by", "ann"];
    expect([(await surety(...release)).status, (await surety(...release)).status]).toEqual([0, 1]);
    expect([await outcome(job(["a", 10])), await outcome(job([7, 10]))]).toEqual(["paid", "quota"]);

    const admin = await new pg.Client(place.url).connect();
    await admin
      .query("update surety_ledger.meters set cleared = now() where claim = 'grouped sum'")
      .finally(() => admin.end());
    expect((await surety("forget", "refunds", "--reason", "new window", "--by", "bob")).stdout).toContain(
      "no longer count",
    );
    expect((await json("log", "refunds")).log).toMatchObject([
      { action: "forget", operator: '"bob"', reason: '"new window"' },
      { action: "release", key: '"a"', amount: 10, operator: '"ann"', reason: '"declined"' },
      { action: "release", key: null, amount: 1 },
    ]);
  });
});
