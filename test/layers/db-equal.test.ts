// The same statements give the same results, errors and rows on both engines.
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../runtime/layers/internal/connection.js";
import * as sql from "../../runtime/layers/internal/sql.js";
import { ENGINES, isMissing, placeFor } from "./databases.js";

const text = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 4 }),
  fc.constantFrom("NULL", '"', "\\", "{a}", "\ufeffa"),
);
const time = fc.date({ min: new Date("0001-01-02"), max: new Date("9999-01-01"), noInvalidDate: true });
const times = fc.oneof(
  time.map((date) => date.toISOString()),
  fc.constantFrom(20240301, "2024-02-29", "2024-02-30", "2024-03-01 10:00:00.123456+05:30", "infinity"),
);
const json = fc.json({ maxDepth: 1 });
const VALUES = {
  integer: fc.integer({ min: -2, max: 2 }),
  bigint: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n }).map(String),
  numeric: fc.double(),
  real: fc.float(),
  "double precision": fc.double(),
  boolean: fc.constantFrom(true, false, "yes", "off", 1),
  text,
  "varchar(3)": text,
  "char(3)": text,
  date: times,
  timestamp: times,
  timestamptz: times,
  interval: fc.constantFrom("1 day", "P1Y2M", 90),
  bytea: fc.oneof(
    text,
    fc.uint8Array({ maxLength: 4 }).map((bytes) => `\\x${Buffer.from(bytes).toString("hex")}`),
  ),
  jsonb: json,
  uuid: fc.uuid(),
  "text[]": fc.constantFrom("{}", "{a,NULL}", '{"a,b"}'),
  "integer[]": fc.constantFrom("{}", "{1,2}", "{{1},{2}}"),
};
const table = "t";
const columns = Object.keys(VALUES);
const setup = `set time zone 'Asia/Kolkata';
  create table t (id integer, ${columns.map((type) => `"${type}" ${type}`).join(", ")})`;

/** Each script is about one column and a few values, so that its filters match its rows. */
const scripts = fc.constantFrom(...columns).chain((column) => {
  const stray = fc.constantFrom(null, null, true, 1.5, "", "\0");
  const values = fc.array(fc.oneof({ arbitrary: VALUES[column], weight: 5 }, stray), { minLength: 2, maxLength: 4 });
  return fc
    .tuple(values, fc.constantFrom("<", "<=", ">", ">=", "!="))
    .map(([[a, ...rest], operator]) => [
      ["remove", { table, where: {}, maxRows: 99 }],
      ...[a, ...rest].map((value, id) => ["insert", { table, rows: [{ id, [column]: value }] }]),
      ...[a, [operator, a], ["in", rest]].map((condition) => [
        "select",
        { table, columns: ["id", column], where: { [column]: condition }, orderBy: "id", limit: 9 },
      ]),
      ["update", { table, set: { [column]: a }, where: { [column]: rest[0] }, maxRows: 1 }],
      ["select", { table, columns: ["id", column], orderBy: "id", limit: 9 }],
    ]);
});

test.skipIf(ENGINES.some(isMissing))("PGlite and PostgreSQL are equal", async () => {
  const databases = [];
  for (const engine of ENGINES) {
    const { place, drop } = await placeFor(engine);
    const database = await connect({ ...place, setup });
    onTestFinished(() => database.close().finally(drop));
    databases.push(database);
  }
  let rowsSeen = 0;
  const agree = fc.asyncProperty(scripts, async (script) => {
    for (const [verb, statement] of script) {
      const [embedded, served] = await Promise.all(
        databases.map((database) =>
          database.transaction((query) => sql[verb](query, statement)).catch(({ code }) => ({ failed: code })),
        ),
      );
      expect(embedded).toStrictEqual(served);
      rowsSeen += served?.length ?? 0;
    }
  });
  await fc.assert(agree, { numRuns: Number(process.env.DB_RUNS ?? 60), seed: 1, endOnFailure: true });
  expect(rowsSeen).toBeGreaterThan(150);
});
