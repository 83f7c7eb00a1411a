// Writes the db layer's statements. A name gets into SQL only if the catalogue lists it, and then quoted; a value only
// as a parameter.
import { SuretyError, unknownIdentifier } from "../../index.js";
import type { Query } from "./connection.js";
import { demandWhole } from "./text.js";

/** Booleans, `smallint`, `integer` and floats are themselves. Every other type is its text, so nothing is rounded. */
export type Value = string | number | boolean | null;
export type Row = Record<string, Value>;

/** A bare value means equality, and `null` means `is null`. */
export type Condition = Value | readonly ["<" | "<=" | ">" | ">=" | "!=", Value] | readonly ["in", readonly Value[]];
/** Every condition must hold. */
export type Filter = Record<string, Condition>;

export interface Selection {
  table: string;
  columns: readonly string[];
  where?: Filter;
  orderBy?: string;
  descending?: boolean;
  limit: number;
}

export interface Insertion {
  table: string;
  rows: readonly Row[];
}

export interface Deletion {
  table: string;
  where: Filter;
  /** If more rows match, nothing changes and the call fails. */
  maxRows: number;
}

export interface Update extends Deletion {
  set: Row;
}

const OPERATORS = new Map([
  ["<", "<"],
  ["<=", "<="],
  [">", ">"],
  [">=", ">="],
  ["!=", "is distinct from"],
]);
const FLOATS = ["real", "double precision"];
const NUMBERS = ["smallint", "integer", ...FLOATS];
const IN_SCHEMA = "table_schema = current_schema()";

export async function tableNames(query: Query): Promise<string[]> {
  const { rows } = await query(`select table_name::text as name from information_schema.tables where ${IN_SCHEMA}`, []);
  return rows.map(({ name }) => name as string);
}

function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

type Bound = (string | null)[];

interface Table {
  /** Qualified, so that a system table of the same name cannot stand in. */
  sql: string;
  column(name: string): string;
  /** The type of a column that holds arrays, as SQL. */
  arrayType(column: string): string | undefined;
  encode(column: string, value: Value | undefined): string | null;
  decode(column: string, text: unknown): Value;
}

async function describe(query: Query, table: string): Promise<Table> {
  const { rows } = await query(
    `select table_schema::text as schema, column_name::text as name, data_type::text as type,
       format('%I.%I', udt_schema, udt_name) as "typeName"
     from information_schema.columns where ${IN_SCHEMA} and table_name::text = $1::text`,
    [table],
  );
  if (!rows[0]) throw unknownIdentifier("table", table);
  const types = new Map(rows.map(({ name, type }) => [name as string, type as string]));
  return {
    sql: `${quote(rows[0].schema as string)}.${quote(table)}`,
    column(name) {
      if (!types.has(name)) throw unknownIdentifier("column", name, [...types.keys()]);
      return quote(name);
    },
    arrayType: (column) =>
      types.get(column) === "ARRAY" ? (rows.find(({ name }) => name === column)!.typeName as string) : undefined,
    encode(column, value) {
      // A driver would send `undefined` as null.
      if (value === undefined)
        throw new SuretyError("argument", "A column's value is undefined. Use null, or leave it out.");
      if (typeof value === "string") demandWhole(`The value of ${quote(column)}`, value);
      if (Object.is(value, -0) && FLOATS.includes(types.get(column)!)) return "-0";
      return value === null ? null : String(value);
    },
    decode(column, text) {
      if (text === null) return null;
      const type = types.get(column)!;
      return type === "boolean" ? text === "true" : NUMBERS.includes(type) ? Number(text) : (text as string);
    },
  };
}

function parameter(values: Bound, text: string | null): string {
  return `$${values.push(text)}`;
}

/** The list is one parameter, since a statement may have only 65,535. Null means in it what it does alone. */
function isAmong(table: Table, name: string, list: readonly Value[], values: Bound): string {
  const column = table.column(name);
  const items = list.flatMap((value) => table.encode(name, value) ?? []);
  const array = parameter(values, `{${items.map((item) => `"${item.replace(/["\\]/g, "\\$&")}"`).join(",")}}`);
  // PostgreSQL has no array of arrays. Sorting parses every item, so that no query plan passes over a bad one.
  const type = table.arrayType(name);
  const test = `${column} = any(${type ? `select unnest(${array}::text[])::${type} order by 1` : array})`;
  return list.includes(null) ? `(${test} or ${column} is null)` : test;
}

function whereClause(table: Table, filter: Filter, values: Bound): string {
  const tests = Object.entries(filter).map(([name, condition]) => {
    const column = table.column(name);
    if (condition === null) return `${column} is null`;
    if (typeof condition !== "object") return `${column} = ${parameter(values, table.encode(name, condition))}`;
    if (condition[0] === "in") return isAmong(table, name, condition[1], values);
    const operator = OPERATORS.get(condition[0]);
    if (!operator) throw new SuretyError("argument", `${JSON.stringify(condition[0])} is not a comparison.`);
    return `${column} ${operator} ${parameter(values, table.encode(name, condition[1]))}`;
  });
  return `where ${tests.join(" and ") || "true"}`;
}

export async function select(query: Query, selection: Selection): Promise<Row[]> {
  const { columns, where = {}, orderBy, descending, limit } = selection;
  const table = await describe(query, selection.table);
  const values: Bound = [];
  const fields = columns.map((name, index) => `${table.column(name)}::text as c${index}`).join(", ");
  const order = orderBy === undefined ? "" : `order by t.${table.column(orderBy)} ${descending ? "desc" : "asc"}`;
  const filter = whereClause(table, where, values);
  const { rows } = await query(
    `select ${fields} from ${table.sql} t ${filter} ${order} limit ${parameter(values, String(limit))}`,
    values,
  );
  return rows.map((row) =>
    Object.fromEntries(columns.map((name, index) => [name, table.decode(name, row[`c${index}`])])),
  );
}

export async function insert(query: Query, insertion: Insertion): Promise<void> {
  const table = await describe(query, insertion.table);
  const statements = insertion.rows.map((row): [string, Bound] => {
    const values: Bound = [];
    const names = Object.keys(row).map(table.column).join(", ");
    const slots = Object.entries(row).map(([name, value]) => parameter(values, table.encode(name, value)));
    return [`insert into ${table.sql} ${names ? `(${names}) values (${slots.join(", ")})` : "default values"}`, values];
  });
  for (const [text, values] of statements) await query(text, values);
}

export async function update(query: Query, change: Update): Promise<number> {
  const table = await describe(query, change.table);
  const values: Bound = [];
  const assignments = Object.entries(change.set).map(
    ([name, value]) => `${table.column(name)} = ${parameter(values, table.encode(name, value))}`,
  );
  if (assignments.length === 0) throw new SuretyError("argument", "An update must set at least one column.");
  const text = `update ${table.sql} set ${assignments.join(", ")} ${whereClause(table, change.where, values)}`;
  return withinLimit(await query(text, values), change);
}

export async function remove(query: Query, change: Deletion): Promise<number> {
  const table = await describe(query, change.table);
  const values: Bound = [];
  return withinLimit(
    await query(`delete from ${table.sql} ${whereClause(table, change.where, values)}`, values),
    change,
  );
}

/** Throwing is what rolls the caller's transaction back. */
function withinLimit({ count }: { count: number }, { table, maxRows }: Deletion): number {
  if (count <= maxRows) return count;
  throw new SuretyError(
    "ensures",
    `${count} rows of ${JSON.stringify(table)} match, but maxRows is ${maxRows}. Nothing was changed.`,
  );
}
