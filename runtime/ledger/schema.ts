// The ledger's tables, and the functions that change them. Each change is one statement, so it needs one round trip,
// and a client that dies holds no lock.
//
// - `meters`: a row for each account and claim, never deleted. `keep` is the longest window, in seconds, and `cleared`
//   the time of the newest item that was cleared.
// - `tallies`: one for each key of a meter. `total` is for ever, `added` is the decimal sum of what is not negative,
//   and `due` is when an item can next be cleared.
// - `items`: one for each item of a call, with its tally's `added_before` it.
// - `log`: one for each released item, and each meter of a `forget`, never deleted.
//
// Accounts and keys are ASCII text, as spelling.ts writes them. Change the tables only through `surety ledger`.
//
// Locks are waited for in one order: meters and then tallies, each by account, claim and key.
import type { Connection, Query } from "../layers/internal/connection.js";

/** Of the tables and the functions together. */
export const FORMAT = 1;

const TABLES = [
  "create schema if not exists surety_ledger",
  "create table surety_ledger.format (version int not null)",
  `insert into surety_ledger.format values (${FORMAT})`,
  `create table surety_ledger.meters (
     id bigint generated always as identity primary key,
     account text collate "C" not null,
     claim text collate "C" not null,
     keep float8 not null,
     cleared timestamptz,
     unique (account, claim))`,
  `create table surety_ledger.tallies (
     id bigint generated always as identity primary key,
     meter bigint not null,
     key text collate "C" not null,
     total float8 not null default 0,
     added numeric not null default 0,
     items bigint not null default 0,
     latest timestamptz not null default '-infinity',
     due timestamptz,
     unique (meter, key))`,
  "create index on surety_ledger.tallies (due) where due is not null",
  "create sequence surety_ledger.reservations",
  `create table surety_ledger.items (
     tally bigint not null,
     at timestamptz not null,
     reservation bigint not null,
     amount float8 not null,
     added_before numeric not null,
     effect text not null,
     primary key (tally, at))`,
  "create index on surety_ledger.items (reservation)",
  `create table surety_ledger.log (
     id bigint generated always as identity primary key,
     at timestamptz not null default clock_timestamp(),
     role text not null default session_user,
     operator text not null,
     reason text not null,
     action text not null,
     account text collate "C" not null,
     claim text not null,
     key text,
     reservation bigint,
     amount float8)`,
];

/** A function keeps its plans. One that was made for an empty table would otherwise go on reading all of it. */
const BY_INDEX = "language plpgsql set enable_seqscan = off set enable_bitmapscan = off";

/** A window of seconds, rounded up, and no longer than a timestamp can go back. */
const SPAN = `
create function surety_ledger.span(seconds float8) returns interval language sql immutable
as $$ select make_interval(secs => ceil(least(seconds, 1e10) * 1e6) / 1e6) $$`;

/**
 * Takes a `Request`, and gives a `Refusal` or null.
 *
 * A total for ever is a double, added to as in a run. A window's total is the difference of two decimal prefix sums,
 * so it neither drifts nor takes longer with more rows. That is within a rounding for each item of the doubles' own
 * sum, and equal to it for whole numbers. Where it is too near the limit to tell, the doubles are added up.
 */
const RESERVE = `
create function surety_ledger.reserve(effect text, request jsonb) returns jsonb ${BY_INDEX} as $$
declare
  m surety_ledger.meters; meters surety_ledger.meters[]; t surety_ledger.tallies;
  wanted jsonb; debit jsonb; refusal jsonb;
  reservation bigint; clock timestamptz; since timestamptz;
  given numeric; exact numeric; peak float8; used float8; most float8; seconds float8;
begin
  if current_setting('synchronous_commit') = 'off' then perform set_config('synchronous_commit', 'on', true); end if;

  -- This stays even if the call is refused, so that a longer window's rows are kept from now on.
  for i in 0 .. jsonb_array_length(request->'meters') - 1 loop
    wanted := request->'meters'->i;
    select * into m from surety_ledger.meters where account = wanted->>'account' and claim = wanted->>'claim';
    if not found or m.keep < (wanted->>'keep')::float8 then
      insert into surety_ledger.meters as known (account, claim, keep)
        values (wanted->>'account', wanted->>'claim', (wanted->>'keep')::float8)
        on conflict (account, claim) do update set keep = greatest(known.keep, excluded.keep) returning * into m;
    end if;
    meters[i] := m;
  end loop;

  begin
    reservation := nextval('surety_ledger.reservations');
    for i in 0 .. jsonb_array_length(request->'debits') - 1 loop
      debit := request->'debits'->i;
      m := meters[(debit->>'meter')::int];
      loop
        select * into t from surety_ledger.tallies where meter = m.id and key = debit->>'key' for update;
        exit when found;
        insert into surety_ledger.tallies (meter, key, due)
          values (m.id, debit->>'key', case when m.keep < 'Infinity' then now() + surety_ledger.span(m.keep) end)
          on conflict do nothing returning * into t;
        exit when found;
      end loop;

      clock := clock_timestamp();
      peak := '-Infinity';
      for j in 0 .. jsonb_array_length(debit->'amounts') - 1 loop
        given := debit->'amounts'->>j;
        t.latest := greatest(clock, t.latest + interval '1 microsecond');
        insert into surety_ledger.items values (t.id, t.latest, reservation, given::float8, t.added, effect);
        t.total := t.total + given::float8;
        -- A negative amount would leave a window before what it had made room for.
        t.added := t.added + greatest(given, 0);
        t.items := t.items + 1;
        peak := greatest(peak, t.total);
      end loop;

      for j in 0 .. jsonb_array_length(debit->'limits') - 1 loop
        most := debit->'limits'->j->>'most';
        seconds := debit->'limits'->j->>'seconds';
        since := case when seconds < 'Infinity' then clock - surety_ledger.span(seconds) else '-infinity' end;
        used := peak;
        if seconds < 'Infinity' then
          select t.added - added_before into exact from surety_ledger.items
            where tally = t.id and at >= since order by at limit 1;
          used := exact;
          if (scale(exact) > 0 or exact > 9007199254740992)
            and abs(used - most) <= greatest(used, 1e-280) * 2.3e-16 * (t.items + 4) then
            select sum(greatest(amount, 0) order by at) into used from surety_ledger.items
              where tally = t.id and at >= since;
          end if;
        end if;
        if (used <= most) is not true then
          refusal := jsonb_build_object('debit', i, 'limit', j, 'total', used);
        elsif m.cleared >= since then
          refusal := jsonb_build_object('debit', i, 'limit', j, 'cleared', extract(epoch from m.cleared) * 1000);
        end if;
        if refusal is not null then raise sqlstate 'SU001'; end if;
      end loop;
      update surety_ledger.tallies set total = t.total, added = t.added, items = t.items, latest = t.latest
        where id = t.id;
    end loop;
  exception when sqlstate 'SU001' then
    return refusal;
  end;
  return null;
end $$`;

/**
 * Clears some of the rows that have left their meter's longest window, and says whether it found any tally due. It
 * holds the meter, so a longer window either comes first and is heeded, or comes after and sees `cleared`.
 */
const SWEEP = `
create function surety_ledger.sweep() returns boolean ${BY_INDEX} as $$
declare
  held bigint[]; t record; newest timestamptz; oldest timestamptz; budget bigint := 2000; gone bigint;
begin
  -- It waits for the first tally, or a busy one would never have its turn. It passes over others that are in use.
  select id, meter into t from surety_ledger.tallies where due < now() order by due limit 1;
  perform from surety_ledger.meters where id = t.meter for update;
  perform from surety_ledger.tallies where id = t.id for update;
  held := array(
    select tally.id from surety_ledger.tallies tally join surety_ledger.meters meter on meter.id = tally.meter
    where tally.due < now() order by tally.due limit 200 for update skip locked);
  for t in
    select tally.id, tally.meter, meter.keep
    from surety_ledger.tallies tally join surety_ledger.meters meter on meter.id = tally.meter
    where tally.id = any(held) order by tally.due
  loop
    if t.keep = 'Infinity' then
      update surety_ledger.tallies set due = null where id = t.id;
      continue;
    end if;
    with deleted as (
      delete from surety_ledger.items where tally = t.id and at <= (
        select max(at) from (
          select at from surety_ledger.items where tally = t.id and at < now() - surety_ledger.span(t.keep)
          order by at limit budget) expired)
      returning at)
    select max(at), count(*) into newest, gone from deleted;
    update surety_ledger.meters set cleared = greatest(cleared, newest) where id = t.meter and gone > 0;
    select min(at) into oldest from surety_ledger.items where tally = t.id;
    if oldest is null then delete from surety_ledger.tallies where id = t.id;
    else update surety_ledger.tallies set due = oldest + surety_ledger.span(t.keep) where id = t.id;
    end if;
    budget := budget - gone;
    exit when budget = 0;
  end loop;
  return found;
end $$`;

/** Adds a tally up afresh from its rows, since to subtract would leave a rounding behind. The caller holds it. */
const RECOUNT = `
create function surety_ledger.recount(tally_id bigint) returns void language sql as $$
  update surety_ledger.tallies
    set total = (select coalesce(sum(amount order by at), 0) from surety_ledger.items where tally = tally_id)
    where id = tally_id $$`;

/** Takes back one call, from every account that it counted in. Gives the number of its items. */
const RELEASE = `
create function surety_ledger.release(wanted bigint, operator text, reason text) returns int language plpgsql as $$
declare
  t record; gone record; freed numeric; released int := 0;
begin
  for t in
    select tally.id, meter.account, meter.claim, tally.key, tally.added
    from surety_ledger.tallies tally join surety_ledger.meters meter on meter.id = tally.meter
    where tally.id in (select i.tally from surety_ledger.items i where i.reservation = wanted)
    order by meter.account, meter.claim, tally.key for update of tally
  loop
    with deleted as (delete from surety_ledger.items where tally = t.id and reservation = wanted returning *),
    logged as (
      insert into surety_ledger.log (operator, reason, action, account, claim, key, reservation, amount)
      select operator, reason, 'release', t.account, t.claim, t.key, wanted, amount from deleted order by at)
    select count(*) as items, min(added_before) as added_before, max(at) as at into gone from deleted;
    continue when gone.items = 0;
    released := released + gone.items;
    -- A call's items are neighbours in their tally.
    select coalesce(min(added_before), t.added) - gone.added_before into freed
      from surety_ledger.items where tally = t.id and at > gone.at;
    update surety_ledger.items set added_before = added_before - freed where tally = t.id and at > gone.at;
    update surety_ledger.tallies set added = added - freed where id = t.id;
    perform surety_ledger.recount(t.id);
  end loop;
  return released;
end $$`;

/** Lets an account's longer windows do without the rows that were cleared. Gives the number of meters that had any. */
const FORGET = `
create function surety_ledger.forget(wanted text, operator text, reason text) returns int language plpgsql as $$
declare
  ids bigint[]; tally_id bigint;
begin
  ids := array(select id from surety_ledger.meters where account = wanted and cleared is not null order by claim for update);
  update surety_ledger.meters set cleared = null where id = any(ids);
  insert into surety_ledger.log (operator, reason, action, account, claim)
    select operator, reason, 'forget', account, claim from surety_ledger.meters where id = any(ids);
  for tally_id in
    select tally.id from surety_ledger.tallies tally join surety_ledger.meters meter on meter.id = tally.meter
    where meter.id = any(ids) order by meter.claim, tally.key for update of tally
  loop
    perform surety_ledger.recount(tally_id);
  end loop;
  return cardinality(ids);
end $$`;

/** Whether the database has a ledger. Throws if that is of another format. */
export async function hasLedger(query: Query): Promise<boolean> {
  const found = await query("select from pg_tables where schemaname = 'surety_ledger' and tablename = 'format'", []);
  if (found.rows.length === 0) return false;
  const version = (await query("select version from surety_ledger.format", [])).rows[0]?.version;
  if (version === FORMAT) return true;
  throw new Error(
    `Its tables have format ${String(version)}, and this ts-surety reads ${FORMAT}. Use the version that made them.`,
  );
}

/** Only the first process to get here needs the right to create anything. */
export async function createLedger(connection: Connection): Promise<void> {
  if (await hasLedger(connection.query)) return;
  await connection.transaction(async (query) => {
    await query("select pg_advisory_xact_lock(hashtext('surety_ledger'))", []);
    if (await hasLedger(query)) return;
    for (const statement of [...TABLES, SPAN, RESERVE, SWEEP, RECOUNT, RELEASE, FORGET]) await query(statement, []);
  });
}
