import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import * as db from "../../runtime/layers/db.js";
import { runUnproved, smokeTest } from "../../runtime/testing/index.js";
import { ENGINES, isMissing, placeFor } from "./databases.js";
import { outcome } from "./support.js";

const ODD = 'a"; drop table users; --';
const setup = `
  create table users (id integer primary key, tenant text, name text, active boolean);
  create table "a""; drop table users; --" ("a""; drop table users; --" text);
  create table kinds (big bigint, price numeric, ratio double precision, day date, data jsonb, bytes bytea, tags text[]);`;
const USERS = [
  { id: 1, tenant: "acme", name: "ann", active: true },
  { id: 2, tenant: "acme", name: null, active: false },
  { id: 10, tenant: "other", name: "cy", active: true },
];
const table = "users";
const select = (more = {}) =>
  runUnproved(() => db.select({ table, columns: Object.keys(USERS[0]), orderBy: "id", limit: 9, ...more }));

describe.for(ENGINES)("%s", (engine) => {
  describe.skipIf(isMissing(engine))("db", () => {
    beforeAll(async () => {
      const { place, drop } = await placeFor(engine);
      db.configure({ ...place, setup });
      return drop;
    });
    afterAll(db.close);
    beforeEach(() =>
      runUnproved(async () => {
        await db.remove({ table, where: {}, maxRows: 99 });
        await db.insert({ table, rows: USERS });
      }),
    );

    test.each([
      [{}, [1, 2, 10]],
      [{ descending: true, limit: 2 }, [10, 2]],
      [{ where: { tenant: "acme", active: true } }, [1]],
      [{ where: { name: null } }, [2]],
      [{ where: { name: ["!=", "ann"] } }, [2, 10]],
      [{ where: { id: [">", 1] } }, [2, 10]],
      [{ where: { id: ["in", [1, 10]] } }, [1, 10]],
      [{ where: { id: ["in", []] } }, []],
      [{ where: { name: ["in", ["ann", null]] } }, [1, 2]],
      [{ where: { name: ["in", [null]], tenant: "other" } }, []],
      [{ where: { name: ["in", ['ann","cy', "NULL", "\\"]] } }, []],
      [{ where: { name: "' or ''='" } }, []],
    ])("select %j", async (more, ids) => {
      expect(await select(more)).toEqual(ids.map((id) => USERS.find((user) => user.id === id)));
    });

    describe("transaction", () => {
      const add = (id) => db.insert({ table, rows: [{ id }] });
      const ids = async () => (await select()).map(({ id }) => id);
      const atomically = (work) => runUnproved(() => db.transaction(work));

      test("commits, sees its own writes, and gives its callback's result", async () => {
        const seen = await atomically(async () => {
          await Promise.all([add(3), add(4)]);
          return db.select({ table, columns: ["id"], where: { id: 4 }, limit: 1 });
        });
        expect([seen, await ids()]).toEqual([[{ id: 4 }], [1, 2, 3, 4, 10]]);
      });

      test("rolls back if its callback throws", async () => {
        await expect(atomically(() => add(3).then(() => add(1)))).rejects.toThrow(/duplicate key/);
        expect(await ids()).toEqual([1, 2, 10]);
      });

      test("a failure that is caught undoes only its own statement, or the inner transaction", async () => {
        await atomically(async () => {
          await add(3);
          await db.remove({ table, where: {}, maxRows: 1 }).catch(() => {});
          await db.select({ table, columns: ["id"], where: { id: "x" }, limit: 1 }).catch(() => {});
          await Promise.allSettled([db.transaction(() => add(4).then(() => add(1))), db.transaction(() => add(5))]);
        });
        expect(await ids()).toEqual([1, 2, 3, 5, 10]);
      });

      test("a statement that comes after the end is refused", async () => {
        const late = async () => {
          let release, straggler;
          await db.transaction(async () => void (straggler = new Promise((go) => (release = go)).then(() => add(3))));
          release();
          await straggler;
        };
        expect([await outcome(late), await ids()]).toEqual(["run-ended", [1, 2, 10]]);
      });

      test("statements that were rolled back still count", async () => {
        const failing = () => db.transaction(() => add(3).then(() => Promise.reject(new Error("no"))));
        expect(await outcome(() => failing().catch(() => add(3)), db.rowsAffectedAtMost(1))).toBe("guarantee");
      });
    });

    test("no value is rounded or made a local time", async () => {
      const row = { big: "9007199254740993", price: "0.10", ratio: 0.1, day: "2024-02-29", data: '{"a": 1}' };
      await runUnproved(() => db.insert({ table: "kinds", rows: [row] }));
      expect(await select({ table: "kinds", columns: Object.keys(row), orderBy: undefined })).toEqual([row]);
    });

    test("a list may be longer than a statement's parameters", async () => {
      const ids = Array.from({ length: 70_000 }, (_, index) => index + 2);
      expect(await select({ where: { id: ["in", ids] } })).toEqual(USERS.slice(1));
    });

    test("the database parses each value, and no driver does", async () => {
      const row = { day: 20240301, bytes: "\\x0102", tags: "{a,b}", ratio: -0, data: 5 };
      await runUnproved(() => db.insert({ table: "kinds", rows: [row] }));
      const where = { tags: ["in", ["{a,b}", "{}"]], bytes: ["in", [row.bytes]] };
      expect(await select({ table: "kinds", columns: Object.keys(row), orderBy: undefined, where })).toEqual([
        { ...row, day: "2024-03-01", data: "5" },
      ]);
      const flawed = { table: "kinds", columns: ["tags"], orderBy: undefined, where: { tags: ["in", ["{a,b}", 1]] } };
      await expect(select(flawed)).rejects.toThrow("malformed array");
      expect(await outcome(() => db.insert({ table, rows: [{ id: 7, name: "😀".slice(1) }] }))).toBe("argument");
    });

    test("SQL in a table's name, a column's name and a value stays text", async () => {
      await runUnproved(() => db.insert({ table: ODD, rows: [{ [ODD]: ODD }] }));
      expect(await select({ table: ODD, columns: [ODD], where: { [ODD]: ODD }, orderBy: ODD })).toEqual([
        { [ODD]: ODD },
      ]);
      expect(await select()).toEqual(USERS);
    });

    test("an unknown name suggests the right one", async () => {
      await expect(select({ table: "Users" })).rejects.toThrow('no table "Users"; did you mean "users"?');
      await expect(select({ columns: ["nme"] })).rejects.toThrow('no column "nme"; did you mean "name"?');
      const sample = (name) => [{ table: name, columns: [], rows: [], set: {}, where: {}, limit: 1, maxRows: 1 }];
      const samples = Object.fromEntries(
        ["select", "insert", "update", "delete"].map((name) => [`db.${name}`, sample]),
      );
      expect(await smokeTest(db, samples)).toHaveLength(4);
    });

    test("an insert is all or nothing", async () => {
      await expect(runUnproved(() => db.insert({ table, rows: [{ id: 5 }, { id: 1 }] }))).rejects.toThrow(
        "duplicate key",
      );
      expect(await select()).toEqual(USERS);
    });

    const acme = db.writesScopedTo("tenant", "acme");
    const narrow = db.onlyColumns(table, ["id", "name"]);
    const change =
      (set, where, maxRows = 2) =>
      () =>
        db.update({ table, set, where, maxRows });
    const remove =
      (where, maxRows = 2) =>
      () =>
        db.remove({ table, where, maxRows });
    const read = (more) => () => db.select({ table, columns: ["id"], limit: 5, ...more });

    test("scoped writes within their limits go through", async () => {
      const counts = await runUnproved(async () => {
        await db.insert({ table, rows: [{ id: 3, tenant: "acme" }] });
        return [await change({ name: "new" }, { tenant: "acme" }, 3)(), await remove({ tenant: "acme", id: 1 }, 1)()];
      }, [acme, db.rowsAffectedAtMost(5), db.onlyTables([table])]);
      expect(counts).toEqual([3, 1]);
      expect((await select()).map(({ name }) => name)).toEqual(["new", "new", "cy"]);
    });

    test.each([
      ["an update of too many rows", change({ name: "x" }, { tenant: "acme" }, 1), acme, "ensures"],
      ["a delete of too many rows", remove({ tenant: "acme" }, 1), acme, "ensures"],
      ["a negative limit", remove({ tenant: "acme" }, -1), acme, "requires"],
      ["an unknown table", read({ table: "users; drop table users" }), acme, "unknown-identifier"],
      ["a system table", read({ table: "pg_authid" }), acme, "unknown-identifier"],
      ["an unknown column in a filter", remove({ tenant: "acme", "1=1 or id": 1 }), acme, "unknown-identifier"],
      ["an unknown column to set", change({ nope: 1 }, { tenant: "acme" }), acme, "unknown-identifier"],
      ["an unknown operator", remove({ tenant: "acme", id: ["= 1 or id >", 0] }), acme, "argument"],
      ["an undefined tenant", change({ tenant: undefined }, { tenant: "acme" }), acme, "argument"],
      ["an unscoped update", change({ name: "x" }, { id: 10 }), acme, "guarantee"],
      ["a scope that is a comparison", remove({ tenant: ["!=", "acme"] }), acme, "guarantee"],
      ["handing a row over", change({ tenant: "other" }, { tenant: "acme" }), acme, "guarantee"],
      [
        "an unscoped insert",
        () => db.insert({ table, rows: [{ id: 4, tenant: "acme" }, { id: 5 }] }),
        acme,
        "guarantee",
      ],
      ["a write, if read-only", remove({}), db.readOnly(), "guarantee"],
      ["a delete, with none allowed", remove({}), db.noDeletes(), "guarantee"],
      ["another table", read(), db.onlyTables(["kinds"]), "guarantee"],
      ["reading a table that may not be written", read(), db.writesOnlyTables(["kinds"]), "ok"],
      ["writing it", remove({}), db.writesOnlyTables(["kinds"]), "guarantee"],
      ["allowed columns", read({ where: { name: "ann" }, orderBy: "name" }), narrow, "ok"],
      ["selecting another column", read({ columns: ["tenant"] }), narrow, "guarantee"],
      ["filtering by it", read({ where: { tenant: "acme" } }), narrow, "guarantee"],
      ["sorting by it", read({ orderBy: "tenant" }), narrow, "guarantee"],
      ["setting it", change({ tenant: "x" }, { id: 1 }), narrow, "guarantee"],
      ["deleting it with its row", remove({ id: 1 }), narrow, "guarantee"],
      ["too many rows affected", remove({ id: 1 }, 2), db.rowsAffectedAtMost(1), "guarantee"],
      ["too many rows read", read(), db.rowsReadAtMost(4), "guarantee"],
    ])("%s", async (_name, action, contract, expected) => {
      expect(await outcome(action, contract)).toBe(expected);
      expect(await select()).toEqual(USERS);
    });

    test("it cannot be configured while open", () => {
      expect(() => db.configure({})).toThrow("already open");
    });
  });
});

test.each([
  [{ url: undefined }, "url is empty"],
  [{ dataDir: undefined }, "dataDir is empty"],
  [{ dataDir: "" }, "dataDir is empty"],
  [{ dataDir: "memory://" }, "dataDir is a URL"],
  [{ dataDir: "data", inMemory: true }, "only one of"],
  [{ timeoutMs: NaN }, "timeoutMs must be"],
])("the settings %o are refused", (settings, message) => {
  expect(() => db.configure(settings)).toThrow(message);
});
