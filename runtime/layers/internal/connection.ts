// One interface over a PostgreSQL server and the embedded PGlite.
import { peer } from "./peer.js";

export interface Settings {
  /** A PostgreSQL connection string, for `pg`. Without one, the database is PGlite, in this process. */
  url?: string;
  /** Where PGlite keeps its files. Without one, it keeps nothing. */
  dataDir?: string;
  /** SQL to run once on connecting, such as `create table if not exists`. */
  setup?: string;
}

export type Query = (text: string, values: unknown[]) => Promise<{ rows: Record<string, unknown>[]; count: number }>;

export interface Connection {
  query: Query;
  /** Rolls back if `action` rejects. */
  transaction<T>(action: (query: Query) => Promise<T>): Promise<T>;
  script(text: string): Promise<unknown>;
  close(): Promise<void>;
}

export async function connect({ url, dataDir, setup }: Settings): Promise<Connection> {
  const connection = await (url === undefined ? embedded(dataDir) : server(url));
  try {
    if (setup) await connection.script(setup);
  } catch (error) {
    await connection.close();
    throw error;
  }
  return connection;
}

async function embedded(dataDir: string | undefined): Promise<Connection> {
  const { PGlite } = await peer("@electric-sql/pglite", import("@electric-sql/pglite"));
  const database = await PGlite.create(dataDir);
  const through =
    (client: Pick<typeof database, "query">): Query =>
    async (text, values) => {
      const { rows, affectedRows = 0 } = await client.query<Record<string, unknown>>(text, values);
      return { rows, count: affectedRows };
    };
  return {
    query: through(database),
    transaction: (action) => database.transaction((client) => action(through(client))),
    script: (text) => database.exec(text),
    close: () => database.close(),
  };
}

async function server(connectionString: string): Promise<Connection> {
  const { default: pg } = await peer("pg", import("pg"));
  const pool = new pg.Pool({ connectionString, allowExitOnIdle: true });
  // A dropped connection fails its query, if it has one. Unheard, the event would also end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const through =
    (client: Pick<typeof pool, "query">): Query =>
    async (text, values) => {
      const { rows, rowCount } = await client.query(text, values);
      return { rows, count: rowCount ?? 0 };
    };
  return {
    query: through(pool),
    async transaction(action) {
      const client = await pool.connect();
      let broken = false;
      try {
        await client.query("begin");
        const result = await action(through(client));
        await client.query("commit");
        return result;
      } catch (error) {
        await client.query("rollback").catch(() => (broken = true));
        throw error;
      } finally {
        client.release(broken);
      }
    },
    script: (text) => pool.query(text),
    close: () => pool.end(),
  };
}
