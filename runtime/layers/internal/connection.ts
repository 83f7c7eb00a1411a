// One interface over a PostgreSQL server and the embedded PGlite.
import fs from "node:fs/promises";
import { join, resolve } from "node:path";
import type { PoolClient } from "pg";
import { openDurably } from "./durable.js";
import { lock } from "./lock.js";
import { loadPg, loadPglite } from "./peer.js";
import { applySettings, prepareSession, type SessionSettings, settingsLeftBy } from "./session.js";
import { demandLimits } from "./settings.js";

export interface Settings {
  /** A PostgreSQL connection string, for `pg`. Without one, the database is PGlite, in this process. */
  url?: string;
  /** Where PGlite keeps its files: `surety-data` in the working folder by default. One process has it at a time. */
  dataDir?: string;
  /** PGlite keeps nothing after `close`, as a test may want. */
  inMemory?: boolean;
  /** SQL to run once on opening, such as `create table if not exists`. What it `set`s holds on every connection. */
  setup?: string;
  /** For connecting, for each statement, and for a transaction's wait between two. 30 seconds by default. */
  timeoutMs?: number;
}

/** Values go as text, which the database parses, so that no driver has a say in what they mean. */
export type Query = (
  text: string,
  values: (string | null)[],
) => Promise<{ rows: Record<string, unknown>[]; count: number }>;

export interface Connection {
  query: Query;
  /** Rolls back if `action` rejects. */
  transaction<T>(action: (query: Query) => Promise<T>): Promise<T>;
  /** Frees the space of deleted rows, which a server does by itself. */
  vacuum(): Promise<unknown>;
  close(): Promise<void>;
}

const DEFAULT_FOLDER = "surety-data";
/** How much longer than its own limit a server has to say that the limit was reached. */
const REPLY_MS = 1000;

/** An unset variable must not quietly send writes to another database. */
export function demandOnePlace(settings: Settings): void {
  const { url, dataDir, inMemory, timeoutMs } = settings;
  demandLimits({ timeoutMs });
  if ("url" in settings && !url) throw new Error("The database's url is empty. Leave it out to use PGlite.");
  if ("dataDir" in settings && !dataDir && !url && !inMemory)
    throw new Error(`The database's dataDir is empty. Leave it out to use ${DEFAULT_FOLDER}.`);
  if ([url, dataDir, inMemory].filter(Boolean).length > 1)
    throw new Error("Give the database only one of url, dataDir and inMemory.");
  if (/^[\w-]+:\/\//.test(dataDir ?? ""))
    throw new Error("The database's dataDir is a URL. Give a folder's path, or else url or inMemory.");
}

export async function connect({ url, dataDir, inMemory, setup, timeoutMs = 30_000 }: Settings): Promise<Connection> {
  const connection = await (url === undefined
    ? embedded(inMemory ? undefined : (dataDir ?? DEFAULT_FOLDER), setup, timeoutMs)
    : server(url, setup, timeoutMs));
  return {
    ...connection,
    transaction: (action) => connection.transaction((query) => unlessIdle(action, query, timeoutMs)),
  };
}

/** A transaction that waits for something else keeps its locks, and in PGlite keeps every other statement waiting. */
function unlessIdle<T>(action: (query: Query) => Promise<T>, query: Query, timeoutMs: number): Promise<T> {
  return new Promise((settle, reject) => {
    let running = 0;
    let failure: Error | undefined;
    const timer = setTimeout(() => {
      if (running > 0) return;
      failure = new Error(`The transaction was rolled back: it was idle for timeoutMs, which is ${timeoutMs}.`);
      reject(failure);
    }, timeoutMs);
    const watched: Query = async (text, values) => {
      if (failure) throw failure;
      running++;
      return query(text, values).finally(() => (running--, timer.refresh()));
    };
    void action(watched)
      .then(settle, reject)
      .finally(() => clearTimeout(timer));
  });
}

async function embedded(
  dataDir: string | undefined,
  setup: string | undefined,
  timeoutMs: number,
): Promise<Connection> {
  const { PGlite } = await loadPglite();
  const folder = dataDir && (await makeDataFolder(resolve(dataDir)));
  const unlock = folder ? await lock(folder, timeoutMs) : async (): Promise<void> => {};
  const opening = folder ? openDurably(PGlite, folder) : PGlite.create();
  const database = await opening.catch((error: unknown) => unlock().then(() => Promise.reject(error)));
  // Its own take a number for a time in milliseconds, and the text of a bytea for an error.
  database.serializers = {};
  const close = (): Promise<void> => database.close().finally(unlock);
  const through =
    (client: Pick<typeof database, "query">): Query =>
    async (text, values) => {
      const { rows, affectedRows = 0 } = await client.query<Record<string, unknown>>(text, values);
      return { rows, count: affectedRows };
    };
  // PGlite runs on this thread, so nothing can interrupt a statement. One that was too slow fails when it is done.
  const timed =
    (query: Query): Query =>
    async (text, values) => {
      const start = performance.now();
      const result = await query(text, values);
      if (performance.now() - start > timeoutMs) throw new Error("canceling statement due to statement timeout");
      return result;
    };
  try {
    await prepareSession(through(database), timeoutMs);
    if (setup) await database.exec(setup);
  } catch (error) {
    await close();
    throw error;
  }
  const transaction: Connection["transaction"] = (action) =>
    database.transaction((client) => action(timed(through(client))));
  const vacuum = (): Promise<unknown> => database.exec("vacuum");
  return { query: (text, values) => transaction((query) => query(text, values)), transaction, vacuum, close };
}

/** A new folder is private to its owner, and Git leaves it out. */
async function makeDataFolder(folder: string): Promise<string> {
  const isNew = await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  if (isNew) await fs.writeFile(join(folder, ".gitignore"), "*\n");
  return fs.realpath(folder);
}

async function server(connectionString: string, setup: string | undefined, timeoutMs: number): Promise<Connection> {
  const { default: pg } = await loadPg();
  const through =
    (client: PoolClient): Query =>
    async (text, values) => {
      const { rows, rowCount } = await client.query(text, values);
      return { rows, count: rowCount ?? 0 };
    };
  const pool = new pg.Pool({
    connectionString,
    allowExitOnIdle: true,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: Math.min(timeoutMs + REPLY_MS, 2 ** 31 - 1),
  }).on("error", () => {});

  let settings: SessionSettings | undefined;
  const prepared = new WeakSet<PoolClient>();
  // Only the newest pools have a hook for this, and the others would ignore it.
  const prepare = async (client: PoolClient): Promise<void> => {
    // A dropped connection fails its query, if it has one. Unheard, the event would also end the process.
    client.on("error", () => {});
    await prepareSession(through(client), timeoutMs);
    if (settings) await applySettings(through(client), settings);
    else if (setup) await client.query(setup);
    settings ??= setup ? await settingsLeftBy(through(client), setup) : [];
    prepared.add(client);
  };
  /** After a failure the connection is closed, unless `recover` puts it in order. */
  const withClient = async <T>(action: (client: PoolClient) => Promise<T>, recover?: string): Promise<T> => {
    const client = await pool.connect();
    let isSound = true;
    try {
      if (!prepared.has(client)) await prepare(client);
      return await action(client);
    } catch (error) {
      isSound = !!recover && prepared.has(client) && (await client.query(recover).then(Boolean, () => false));
      throw error;
    } finally {
      client.release(!isSound);
    }
  };

  try {
    // The first connection runs `setup`, before there can be a second.
    await withClient(async () => {});
  } catch (error) {
    await pool.end();
    throw error;
  }
  return {
    query: (text, values) => withClient((client) => through(client)(text, values)),
    transaction: (action) =>
      withClient(async (client) => {
        await client.query("begin");
        const result = await action(through(client));
        await client.query("commit");
        return result;
      }, "rollback"),
    vacuum: async () => {},
    close: () => pool.end(),
  };
}
