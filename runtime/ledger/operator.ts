// What `surety ledger` reads and changes. Accounts and keys come back as they are spelled in the tables.
import type { Query } from "../layers/internal/connection.js";
import { quote, spell } from "./spelling.js";

export type Row = Record<string, unknown>;

/** Who changed the ledger by hand, and why. */
export interface Signature {
  operator: string;
  reason: string;
}

const TALLIES = "surety_ledger.meters m join surety_ledger.tallies t on t.meter = m.id";
/** `$1` is an account, and `$2` and `$3` are the two ways to read a key, if one is given. */
const CHOSEN = "m.account = $1 and ($2::text is null or t.key in ($2, $3))";
const WINDOW = `nullif(m.keep, 'Infinity') as seconds`;
const iso = (column: string): string => `to_char(${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** Text that the tables could hold as it is. A name that cannot be typed is given as the tables spell it. */
const asSpelled = (text: string): string => (/^[ -~]*$/.test(text) ? text : spell(text));

export class Operator {
  /** No list has more than `most` rows. */
  constructor(
    private readonly query: Query,
    private readonly most: number,
  ) {}

  /** The account of this name, or else the one that is spelled so. */
  async find(name: string): Promise<string | undefined> {
    const text = "select account from surety_ledger.meters where account in ($1, $2) order by account <> $1";
    return (await this.list(text, spell(name), asSpelled(name)))[0]?.account as string | undefined;
  }

  accounts(): Promise<Row[]> {
    return this.list(
      `select account, claim, ${WINDOW}, ${iso("cleared")} as cleared from surety_ledger.meters m order by 1, 2`,
    );
  }

  /** Over the longest window that each claim has had, greatest first. */
  used(account: string, key: string | undefined): Promise<Row[]> {
    return this.list(
      `select m.claim, nullif(t.key, '') as key, ${WINDOW}, case when m.keep = 'Infinity' then t.total else (
         select coalesce(sum(greatest(amount, 0) order by at), 0) from surety_ledger.items
         where tally = t.id and at >= now() - surety_ledger.span(m.keep)) end as used
       from ${TALLIES} where ${CHOSEN}
       order by used desc, m.claim, t.key`,
      ...chosen(account, key),
    );
  }

  /** Newest first. */
  reservations(account: string, key: string | undefined): Promise<Row[]> {
    return this.list(
      `select i.reservation::text, ${iso("i.at")} as at, i.effect, m.claim, nullif(t.key, '') as key, i.amount
       from ${TALLIES} join surety_ledger.items i on i.tally = t.id where ${CHOSEN}
       order by i.reservation desc, m.claim, t.key, i.at`,
      ...chosen(account, key),
    );
  }

  /** Newest first. */
  log(account: string | undefined): Promise<Row[]> {
    return this.list(
      `select ${iso("at")} as at, action, reservation::text, account, claim, nullif(key, '') as key, amount, operator,
         role, reason
       from surety_ledger.log where $1::text is null or account = $1 order by id desc`,
      account ?? null,
    );
  }

  /** Each gives the number of things that it changed. */
  async change(action: "release" | "forget", target: string, { operator, reason }: Signature): Promise<number> {
    const values = [target, quote(operator), quote(reason)];
    return Number((await this.query(`select surety_ledger.${action}($1, $2, $3) as n`, values)).rows[0]!.n);
  }

  private async list(text: string, ...values: (string | null)[]): Promise<Row[]> {
    return (await this.query(`${text} limit ${this.most}`, values)).rows;
  }
}

const chosen = (account: string, key: string | undefined): (string | null)[] =>
  key === undefined ? [account, null, null] : [account, spell(key), asSpelled(key)];
