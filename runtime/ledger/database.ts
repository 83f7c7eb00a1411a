// Where the ledger is, and how it is reached.
import { unescape } from "node:querystring";
import { messageOf } from "../error.js";
import { connect, type Connection, demandOnePlace } from "../layers/internal/connection.js";

/** Exactly one of `url`, `dataDir` and `inMemory`. */
export interface Settings {
  /** A PostgreSQL connection string, for `pg`. Every process that has it shares the limits. */
  url?: string;
  /** A folder for PGlite, which is the ledger's alone. One process has it at a time. */
  dataDir?: string;
  /** For tests: PGlite keeps nothing after `close`. */
  inMemory?: boolean;
  /** For connecting, for another process to give up the folder, and for each reservation. 10 seconds by default. */
  timeoutMs?: number;
}

export function demandPlace(settings: Settings): void {
  const { url, dataDir, inMemory } = settings;
  if (!url && !dataDir && !inMemory)
    throw new Error("The ledger needs a url or a dataDir, and has neither. Is a variable unset?");
  demandOnePlace(settings);
  // `pg` would take anything else for a database's name, and the server would quote it back.
  if (url && !/^(?:postgres(?:ql)?:\/\/|socket:|\/)/.test(url))
    throw new Error("The ledger's url must start with postgres://.");
}

/** The connection is the ledger's own, so that no transaction of the program's can take a reservation back. */
export function connectTo({ url, dataDir, inMemory, timeoutMs = 10_000 }: Settings): Promise<Connection> {
  // At a stricter level, reservations that wait for one another would fail.
  return connect({ url, dataDir, inMemory, timeoutMs, setup: "set default_transaction_isolation = 'read committed'" });
}

/** Only the message and the code of a driver's error, whose other properties may hold the settings. */
export function withoutSecrets(error: unknown, { url = "" }: Settings): Error {
  const { code } = Object(error) as { code?: unknown };
  const passwords = [/:\/\/[^:]*:(.*)@/s, /[?&]password=([^&]*)/].map((pattern) => pattern.exec(url)?.[1] ?? "");
  const secrets = [url, ...passwords, ...passwords.map((password) => unescape(password))].filter(Boolean);
  const message = secrets.reduce((text, secret) => text.replaceAll(secret, "***"), messageOf(error) || String(code));
  return Object.assign(new Error(message), code === undefined ? {} : { code });
}
