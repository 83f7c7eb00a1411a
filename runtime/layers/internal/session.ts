// The state of a database session, which must be the same on every connection of a pool.
import type { Query } from "./connection.js";

export type SessionSettings = { name: string; value: string }[];

/** Dates are read in one format, floats with every digit, and no statement runs for ever. A stricter limit stays. */
export async function prepareSession(query: Query, timeoutMs: number): Promise<void> {
  await query(
    `select set_config('DateStyle', 'ISO', false), set_config('bytea_output', 'hex', false),
       set_config('extra_float_digits', '3', false),
       set_config(name, least(nullif(setting::int, 0), $1::int)::text, false)
     from pg_settings where name = 'statement_timeout'`,
    [String(timeoutMs)],
  );
}

/**
 * What `setup` has set in this session, so that other connections need not run it again and repeat its inserts.
 * PostgreSQL lists no setting of an application's own, such as `app.tenant`, so those are found by their names, in
 * `setup` and in the functions that it may have called. The role comes last, since it may not set the others.
 */
export async function settingsLeftBy(query: Query, setup: string): Promise<SessionSettings> {
  const { rows: temporary } = await query(
    "select 1 where pg_my_temp_schema() <> 0 and exists (select from pg_class where relnamespace = pg_my_temp_schema())",
    [],
  );
  if (temporary.length > 0)
    throw new Error("The database's setup leaves a temporary table, which only one connection would see. Drop it.");
  const { rows } = await query(
    `with sources (code) as (select $1::text union all select prosrc from pg_proc where prosrc ~* '\\mset(_config)?\\M'),
     names (rank, name) as (
       select 1, name from pg_settings where source = 'session' and name !~ '^transaction_'
       union select 1, found[1] from sources, regexp_matches(replace(code, '"', ''), '\\w+(?:\\.\\w+)+', 'g') found
         where lower(found[1]) not in (select lower(name) from pg_settings)
       union values (2, 'session_authorization'), (3, 'role'))
     select name, current_setting(name, true) as value from names order by rank`,
    [setup],
  );
  return (rows as SessionSettings).filter(({ value }) => value !== null);
}

export async function applySettings(query: Query, settings: SessionSettings): Promise<void> {
  for (const { name, value } of settings) {
    await query("select set_config($1, $2, false) where current_setting($1, true) is distinct from $2", [name, value]);
  }
}
