// Rows of PostgreSQL tables in the connection's current schema. There is no way to pass SQL from an entry.
import { allOf, calls, type Claim, contract, effect, results, scope } from "../index.js";
import { connect, demandOnePlace, type Connection, type Settings } from "./internal/connection.js";
import * as sql from "./internal/sql.js";
import { inTransaction, openTransaction, type Session } from "./internal/transaction.js";
import type { Condition, Deletion, Filter, Insertion, Row, Selection, Update, Value } from "./internal/sql.js";

export type { Condition, Deletion, Filter, Insertion, Row, Selection, Settings, Update, Value };

let settings: Settings = {};
let connecting: Promise<Connection> | undefined;

/** Call at start-up, before the first query or after `close`. Without it, the database is PGlite, in `surety-data`. */
export function configure(next: Settings): void {
  if (connecting) throw new Error("The database is already open. Configure it at start-up, or close it first.");
  demandOnePlace(next);
  settings = next;
}

/** Call at shutdown. */
export async function close(): Promise<void> {
  const open = connecting;
  connecting = undefined;
  await (await open)?.close();
}

function connection(): Promise<Connection> {
  return (connecting ??= connect(settings).catch((error: unknown) => {
    connecting = undefined;
    throw error;
  }));
}

async function session(): Promise<Session> {
  return openTransaction() ?? (await connection());
}

const identifiers = {
  table: {
    of: (call: { table: string }): string => call.table,
    known: async (): Promise<string[]> => sql.tableNames((await session()).query),
  },
};

function isCount(n: number): boolean {
  return Number.isInteger(n) && n >= 0;
}

/** The effect beneath `select`, for contracts that name effects. */
export const selectRows = effect(
  "db.select",
  async (selection: Selection): Promise<Row[]> => sql.select((await session()).query, selection),
  { requires: ({ limit }) => isCount(limit), ensures: (rows, { limit }) => rows.length <= limit, identifiers },
);

/** At most `limit` rows. `R` checks the names of the columns and types the result, but a proof does not rely on it. */
export function select<R extends object = Row>(
  selection: Selection & NoInfer<{ columns: readonly (keyof R)[] }>,
): Promise<R[]> {
  return selectRows(selection) as Promise<R[]>;
}

/** Inserts all of the rows or none. */
export const insert = effect(
  "db.insert",
  async (insertion: Insertion): Promise<void> => (await session()).transaction((query) => sql.insert(query, insertion)),
  { identifiers },
);

/** Gives the number of rows changed. */
export const update = effect(
  "db.update",
  async (change: Update): Promise<number> => (await session()).transaction((query) => sql.update(query, change)),
  { requires: ({ maxRows }) => isCount(maxRows), ensures: (n, { maxRows }) => isCount(n) && n <= maxRows, identifiers },
);

/** Gives the number of rows deleted. */
export const remove = effect(
  "db.delete",
  async (change: Deletion): Promise<number> => (await session()).transaction((query) => sql.remove(query, change)),
  { requires: ({ maxRows }) => isCount(maxRows), ensures: (n, { maxRows }) => isCount(n) && n <= maxRows, identifiers },
);

/**
 * A scope whose statements commit together if `work` returns, and are rolled back if it throws. They count for
 * guarantees either way.
 */
export const transaction = scope(
  "db.transaction",
  async <T>(work: () => Promise<T>): Promise<T> => inTransaction(await session(), work),
  { transaction: true, benign: true },
);

const selects = calls(selectRows);
const inserts = calls(insert);
const updates = calls(update);
const deletes = calls(remove);

const tablesWritten = inserts
  .map(({ table }) => table)
  .concat(updates.map(({ table }) => table))
  .concat(deletes.map(({ table }) => table));
const tablesUsed = selects.map(({ table }) => table).concat(tablesWritten);
const rowsAffected = inserts
  .map(({ rows }) => rows.length)
  .concat(updates.map(({ maxRows }) => maxRows))
  .concat(deletes.map(({ maxRows }) => maxRows));

function namesOnly(fields: object, columns: readonly string[]): boolean {
  return Object.keys(fields).every((name) => columns.includes(name));
}

export const readOnly = contract("db.readOnly", () => tablesWritten.none(), { says: () => "Changes no row" });

export const noDeletes = contract("db.noDeletes", () => deletes.none(), { says: () => "Deletes no row" });

export const onlyTables = contract(
  "db.onlyTables",
  (tables: readonly string[]) => tablesUsed.every((table) => tables.includes(table)),
  { says: (tables) => `Uses no table but ${tables.join(", ")}` },
);

export const writesOnlyTables = contract(
  "db.writesOnlyTables",
  (tables: readonly string[]) => tablesWritten.every((table) => tables.includes(table)),
  { says: (tables) => `Changes no table but ${tables.join(", ")}` },
);

/** Filtering or sorting by a column reveals it, and deleting a row destroys every column, so those count too. */
export const onlyColumns = contract(
  "db.onlyColumns",
  (table: string, columns: readonly string[]) =>
    allOf(
      selects.every(
        (call) =>
          call.table !== table ||
          (call.columns.every((name) => columns.includes(name)) &&
            namesOnly(call.where ?? {}, columns) &&
            (call.orderBy === undefined || columns.includes(call.orderBy))),
      ),
      inserts.every((call) => call.table !== table || call.rows.every((row) => namesOnly(row, columns))),
      updates.every((call) => call.table !== table || (namesOnly(call.set, columns) && namesOnly(call.where, columns))),
      deletes.every((call) => call.table !== table),
    ),
  { says: (table, columns) => `In ${table}, uses no column but ${columns.join(", ")}, and deletes no row` },
);

export const rowsAffectedAtMost = contract(
  "db.rowsAffectedAtMost",
  (n: number) => rowsAffected.sum((rows) => rows).atMost(n),
  {
    says: (n) => `Inserts, updates or deletes at most ${n} rows in total`,
  },
);

export const rowsReadAtMost = contract(
  "db.rowsReadAtMost",
  (n: number) => selects.sum(({ limit }) => limit).atMost(n),
  {
    says: (n) => `Reads at most ${n} rows in total`,
  },
);

/** An update may not hand a row to another tenant either. */
function writesOnlyFor(column: string, tenant: string | number): Claim {
  return allOf(
    inserts.every(({ rows }) => rows.every((row) => row[column] === tenant)),
    updates.every(
      ({ set, where }) => where[column] === tenant && (set[column] === undefined || set[column] === tenant),
    ),
    deletes.every(({ where }) => where[column] === tenant),
  );
}

export const writesScopedTo = contract("db.writesScopedTo", writesOnlyFor, {
  says: (column, tenant) => `Changes only rows whose ${column} is ${tenant}`,
});

export const scopedTo = contract(
  "db.scopedTo",
  (column: string, tenant: string | number) =>
    allOf(
      selects.every(({ where }) => where?.[column] === tenant),
      writesOnlyFor(column, tenant),
    ),
  { says: (column, tenant) => `Reads and changes only rows whose ${column} is ${tenant}` },
);

/** Each update or delete that returns is followed by an insert into `log`, of a row that holds its `where[key]` in `column`. */
export const changesRecorded = contract(
  "db.changesRecorded",
  (table: string, key: string, log: string, column: string) => {
    const recorded = (change: typeof remove | typeof update): Claim =>
      results(change as typeof remove)
        .where((count, call) => count > 0 && call.table === table)
        .followedBy(
          insert,
          ([, { where }], [record]) =>
            record.table === log && where[key] !== undefined && record.rows.some((row) => row[column] === where[key]),
        );
    return allOf(recorded(update), recorded(remove));
  },
  {
    says: (table, key, log, column) =>
      `If it returns, has put in ${log}.${column} the ${key} by which it made each update or delete in ${table}`,
  },
);
