import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { connectTo, demandPlace, type Settings, withoutSecrets } from "../runtime/ledger/database.js";
import { Operator, type Row, type Signature } from "../runtime/ledger/operator.js";
import { hasLedger } from "../runtime/ledger/schema.js";
import { ConfigurationError, plural, printable } from "../transformer/report/catalogue.js";
import { printJson, UsageError } from "./command.js";

export const usage = `Usage: surety ledger [show [ACCOUNT [--key KEY]]]
       surety ledger release RESERVATION --reason TEXT
       surety ledger forget ACCOUNT --reason TEXT
       surety ledger log [ACCOUNT]

  show     The accounts, or what one has used and its newest reservations
  release  Take back one call's reservation, from every account that it counted in
  forget   Let a longer window do without the rows that a shorter one has cleared
  log      What operators have released and forgotten

  --url       The PostgreSQL server. Default: SURETY_LEDGER_URL, which keeps a password off the command line
  --data-dir  The embedded ledger's folder, which no other process may have open
  --by        The operator, for the log. Default: your user name
  --rows      The most rows in a list. Default: 50
  --json      Print the lists as JSON

Exit 0: done. Exit 1: there is no such account or reservation. Exit 2: usage, or the ledger cannot be used.`;

const text = { type: "string" } as const;
const OPTIONS = {
  ...{ url: text, "data-dir": text, key: text, reason: text, by: text },
  rows: { type: "string", default: "50" },
  json: { type: "boolean" },
} as const;

type Action = (operator: Operator) => Promise<string | Record<string, Row[]>>;

class NotFound extends Error {}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!/^[1-9]\d{0,8}$/.test(values.rows)) throw new UsageError("--rows takes a whole number from 1 up.");
  const most = Number(values.rows);
  const action = actionFor(positionals, values);
  const settings = placeFrom(values.url, values["data-dir"]);
  try {
    demandPlace(settings);
    const { query, close } = await connectTo(settings);
    try {
      if (!(await hasLedger(query))) throw new Error("The database has none. The first reservation makes it.");
      // One more than is shown tells whether a list is whole.
      print(await action(new Operator(query, most + 1)), most, values.json);
      return 0;
    } finally {
      await close();
    }
  } catch (error) {
    if (!(error instanceof NotFound))
      throw new ConfigurationError("setup", `The ledger cannot be used. ${withoutSecrets(error, settings).message}`);
    console.error(`surety: ${printable(error.message)}`);
    return 1;
  }
}

function placeFrom(url: string | undefined, dataDir: string | undefined): Settings {
  if (dataDir === undefined) {
    url ??= process.env.SURETY_LEDGER_URL;
    if (!url) throw new UsageError("Say where the ledger is, with --url, SURETY_LEDGER_URL or --data-dir.");
    // A release reads every row of its tallies.
    return { url, timeoutMs: 120_000 };
  }
  if (url !== undefined) throw new UsageError("Give only one of --url and --data-dir.");
  // Opening it would make an empty one.
  if (!fs.existsSync(path.join(dataDir, "PG_VERSION"))) throw new UsageError("--data-dir names no ledger's folder.");
  return { dataDir };
}

function actionFor(
  [verb = "show", target, surplus]: string[],
  { key, reason, by }: { key?: string; reason?: string; by?: string },
): Action {
  if (surplus !== undefined) throw new UsageError("Name one account or reservation.");
  if (key !== undefined && (verb !== "show" || target === undefined))
    throw new UsageError("--key goes with show and an account.");
  const accountIn = async (operator: Operator): Promise<string> => {
    const account = await operator.find(target!);
    if (account === undefined) throw new NotFound(`The ledger has no account "${target}".`);
    return account;
  };
  const signature = (): Signature => {
    if (!reason?.trim()) throw new UsageError("Give a --reason, for the log.");
    return { operator: by ?? userName(), reason };
  };

  switch (verb) {
    case "show":
      return async (operator): ReturnType<Action> => {
        if (target === undefined) return { accounts: await operator.accounts() };
        const account = await accountIn(operator);
        return { used: await operator.used(account, key), reservations: await operator.reservations(account, key) };
      };
    case "log":
      return async (operator) => ({
        log: await operator.log(target === undefined ? undefined : await accountIn(operator)),
      });
    case "release": {
      if (!/^\d{1,18}$/.test(target ?? "")) throw new UsageError("Name a reservation by its number, as show lists it.");
      const signed = signature();
      return async (operator) => {
        const items = await operator.change("release", target!, signed);
        if (items === 0)
          throw new NotFound(`There is no reservation ${target}. It may be released or cleared already.`);
        return `Released reservation ${target}, of ${plural(items, "item")}.`;
      };
    }
    case "forget": {
      if (target === undefined) throw new UsageError("Name an account.");
      const signed = signature();
      return async (operator) => {
        const account = await accountIn(operator);
        const changed = await operator.change("forget", account, signed);
        return changed > 0 ? `The cleared rows of ${account} no longer count.` : `${account} has no cleared rows.`;
      };
    }
    default:
      throw new UsageError("The ledger's commands are show, release, forget and log.");
  }
}

/** A container's user may have no name. */
function userName(): string {
  try {
    return os.userInfo().username;
  } catch {
    throw new UsageError("Say who you are with --by, for the log.");
  }
}

function print(outcome: Awaited<ReturnType<Action>>, most: number, asJson = false): void {
  if (typeof outcome === "string") return console.log(printable(outcome));
  const lists = Object.entries(outcome).map(([name, rows]) => [name, rows.slice(0, most), rows.length > most] as const);
  if (asJson) {
    const truncated = lists.some(([, , hasMore]) => hasMore);
    return printJson({ version: 1, ...Object.fromEntries(lists), truncated });
  }
  const more = "\n  ... --rows shows more";
  console.log(lists.map(([name, rows, hasMore]) => `${name}:\n${table(rows)}${hasMore ? more : ""}`).join("\n\n"));
}

function table(rows: Row[]): string {
  if (rows.length === 0) return "  none";
  const columns = Object.keys(rows[0]!);
  const cell = (row: Row, column: string): string =>
    printable(String(row[column] ?? (column === "seconds" ? "ever" : "-")));
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row, column)))];
  const widths = columns.map((_, i) => lines.reduce((widest, cells) => Math.max(widest, cells[i]!.length), 0));
  return lines.map((cells) => `  ${cells.map((each, i) => each.padEnd(widths[i]!)).join("  ")}`.trimEnd()).join("\n");
}
