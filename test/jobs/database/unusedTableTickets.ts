import { guaranteed, onlyEffects } from "ts-surety";
import * as database from "../trusted/database.js";
import * as tickets from "../trusted/tickets.js";

const STALE_DAYS = 180;
const MAX_TICKETS = 10;

const isStale = ({ lastReadAt }: database.Table): boolean =>
  !lastReadAt || Date.now() - Date.parse(lastReadAt) > STALE_DAYS * 86_400_000;

// expect proved
export const unusedTableTickets = guaranteed(
  [
    tickets.uniqueSubjects(),
    tickets.createsAtMost(MAX_TICKETS),
    onlyEffects(database.tables, tickets.search, tickets.create),
  ],
  async (db: string) => {
    const existing = await tickets.search({ status: "open", label: "clean-up" });
    const known = new Set(existing.map(({ subject }) => subject));
    const created: number[] = [];

    for (const table of (await database.tables(db)).filter(isStale)) {
      const subject = `Drop unused table ${db}.${table.name}`.substring(0, 120);
      if (known.has(subject)) continue;
      known.add(subject);

      const { id } = await tickets.create({ subject, body: `${table.rows.toLocaleString()} rows`, priority: "low" });
      if (created.push(id) >= MAX_TICKETS) break;
    }
    return created;
  },
);
