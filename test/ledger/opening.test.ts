// Where the ledger is, and what happens when it is not there.
import { once } from "node:events";
import net from "node:net";
import { inspect } from "node:util";
import pg from "pg";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { acrossRuns, calls } from "../../runtime/index.js";
import * as db from "../../runtime/layers/db.js";
import { withoutSecrets } from "../../runtime/ledger/database.js";
import * as ledger from "../../runtime/ledger/index.js";
import { runUnproved } from "../../runtime/testing/index.js";
import { isMissing, placeFor } from "../layers/databases.js";
import { stating } from "../runtime/support.js";
import { DAY, outcome, shop, spend } from "./support.js";

afterEach(() => ledger.close());

async function listening(onSocket) {
  const server = net.createServer(onSocket).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address().port;
}

test("it needs exactly one place", () => {
  for (const settings of [undefined, {}, { url: undefined }, { dataDir: "" }])
    expect(() => ledger.configure(settings)).toThrow("needs a url or a dataDir");
  expect(() => ledger.configure({ url: "postgres://db", dataDir: "ledger" })).toThrow("only one");
  expect(() => ledger.configure({ url: "me:hunter2@db/shop" })).toThrow(/^The ledger's url must start with \S+$/);
});

test("if it cannot be reached, nothing acts, and the error has no password", async () => {
  const port = await listening((socket) => socket.destroy());
  const { across, count, paid } = shop();
  for (const url of [`postgres://me:hunter2@127.0.0.1:${port}/db`, `postgres://me:hunter2@127.0.0.1:port/db`]) {
    ledger.configure({ url });
    const error = await across(count(1))([]).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "quota", cause: expect.any(Error) });
    expect(inspect(error, { showHidden: true, depth: null })).not.toContain("hunter2");
  }
  expect(paid).toEqual([]);
  const url = "postgres://me:p%40ss@db/shop?password=other";
  expect(withoutSecrets(new Error(`${url} p@ss p%40ss other`), { url }).message).toBe("*** *** *** ***");
});

describe.skipIf(isMissing("PostgreSQL"))("on a server", () => {
  async function server() {
    const { place, drop } = await placeFor("PostgreSQL");
    // A pool ends before its sockets have closed, so dropping the database may cut one off.
    const admin = new pg.Pool({ connectionString: place.url }).on("error", () => {});
    onTestFinished(() => admin.end().finally(drop));
    ledger.configure({ ...place, timeoutMs: 300_000 });
    return { url: place.url, admin };
  }

  test("a reservation whose answer is lost counts, and its body does not run", async () => {
    const url = new URL((await server()).url);
    const target = { host: url.hostname, port: Number(url.port) };
    let losses = 1;
    const port = await listening((client) => {
      const upstream = net.connect(target);
      for (const socket of [client, upstream]) socket.on("error", () => {});
      client.pipe(upstream);
      upstream.on("data", (data) => (data.includes("refusal") && losses-- > 0 ? client.end() : client.write(data)));
      upstream.on("end", () => client.end());
    });
    ledger.configure({ url: Object.assign(url, { host: `127.0.0.1:${port}` }).href, timeoutMs: 300_000 });
    const { across, sum, paid } = shop();
    await expect(across(sum(10))(["key", 6])).rejects.toThrow("did not confirm");
    expect(await spend(across(sum(10)), 5, 4)).toBe("quota paid");
    expect(paid).toHaveLength(1);
  });

  test("a rollback of the db layer's transaction leaves the reservation", async () => {
    const { url } = await server();
    db.configure({ url, setup: "create table notes (n int)" });
    const contracts = [stating(acrossRuns("notes", calls(db.insert).count().atMost(1)))];
    const insert = () => db.insert({ table: "notes", rows: [{ n: 1 }] });
    const undone = () => db.transaction(() => insert().then(() => Promise.reject(new Error("undone"))));
    await expect(runUnproved(undone, contracts)).rejects.toThrow("undone");
    expect(await outcome(runUnproved(insert, contracts))).toBe("quota");
    await db.close();
  });

  test("closing waits for reservations, whatever the database's isolation level", async () => {
    const { url, admin } = await server();
    await admin.query(
      `alter database ${new URL(url).pathname.slice(1)} set default_transaction_isolation = serializable`,
    );
    const { across, count } = shop();
    const outcomes = Array.from({ length: 40 }, () => outcome(across(count(40))([])));
    expect(() => ledger.configure({ url })).toThrow("already open");
    await ledger.close();
    expect(new Set(await Promise.all(outcomes))).toEqual(new Set(["paid"]));
  });

  test("a process clears old rows by itself, and refuses tables of another format", async () => {
    const { admin } = await server();
    const [old, current] = [shop(), shop()];
    await old.across(old.count(1), DAY)([]);
    await ledger.close();
    await admin.query("update surety_ledger.items set at = at - interval '2 days'");
    await admin.query("update surety_ledger.tallies set due = due - interval '2 days'");
    await current.across(current.count(2))([]);
    await ledger.close();
    expect((await admin.query("select from surety_ledger.items")).rowCount).toBe(1);
    await admin.query("update surety_ledger.format set version = 2");
    await expect(current.across(current.count(2))([])).rejects.toThrow("format 2");
  });
});
