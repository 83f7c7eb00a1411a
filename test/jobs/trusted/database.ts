// Schema migrations and bulk changes, with locks and a maintenance switch as state.
import { calls, contract, effect, state } from "ts-surety";

export interface Migration {
  version: number;
  name: string;
  statements: string[];
  destructive?: boolean;
  appliedAt: string | null;
}
export interface Table {
  name: string;
  rows: number;
  lastReadAt?: string;
  indexes: { name: string; bloat: number }[];
}
export interface Row {
  id: number;
  updatedAt: string;
  fields: Record<string, string | number | null>;
}

const locked = state<boolean>("database.locked", false);
const mode = state<"live" | "maintenance">("database.mode", "live");

export const migrations = effect("database.migrations", async (_db: string): Promise<Migration[]> => [], {
  benign: true,
});
export const tables = effect("database.tables", async (_db: string): Promise<Table[]> => [], { benign: true });
export const select = effect(
  "database.select",
  async (_table: string, _query: { afterId: number; limit: number }): Promise<Row[]> => [],
  {
    requires: (_table, { limit }) => limit >= 1 && limit <= 1000,
    ensures: (rows, _table, { limit }) => rows.length <= limit,
    benign: true,
  },
);
export const replicaLag = effect("database.replicaLag", async (): Promise<number> => 0, {
  ensures: (seconds) => seconds >= 0,
  benign: true,
});
export const lock = effect("database.lock", async (_name: string): Promise<void> => {}, {
  sets: (name) => locked.set(name, true),
});
export const unlock = effect("database.unlock", async (_name: string): Promise<void> => {}, {
  sets: (name) => locked.set(name, false),
});
export const setMode = effect(
  "database.setMode",
  async (_db: string, _mode: "live" | "maintenance"): Promise<void> => {},
  {
    sets: (db, next) => mode.set(db, next),
  },
);
export const snapshot = effect(
  "database.snapshot",
  async (_db: string): Promise<{ id: string; verified: boolean }> => ({ id: "", verified: true }),
);
export const execute = effect("database.execute", async (_db: string, _sql: string): Promise<{ affected: number }> => ({
  affected: 0,
}));
export const update = effect("database.update", async (_table: string, _rows: Row[]): Promise<void> => {}, {
  requires: (_table, rows) => rows.length <= 500,
});

const statements = calls(execute);

export const releasesLocks = contract("database.releasesLocks", () => locked.onExit((held) => !held));
export const endsLive = contract("database.endsLive", () => mode.onExit((value) => value === "live"));
export const returnsLive = contract("database.returnsLive", () => mode.onReturn((value) => value === "live"));
export const snapshotFirst = contract("database.snapshotFirst", () =>
  statements.after(snapshot, ([db], { args, result }) => args[0] === db && result.verified),
);
export const nothingAfterUnlock = contract("database.nothingAfterUnlock", () => statements.notAfter(unlock));
export const onlyDatabases = contract("database.onlyDatabases", (names: readonly string[]) =>
  statements.every((db) => names.includes(db)),
);
export const onlyStatements = contract("database.onlyStatements", (verbs: readonly string[]) =>
  statements.every((_db, sql) => verbs.some((verb) => sql.startsWith(`${verb} `))),
);
export const singleStatements = contract("database.singleStatements", () =>
  statements.every((_db, sql) => !sql.includes(";")),
);
export const updatesOnly = contract("database.updatesOnly", (name: string) =>
  calls(update).every((table) => table === name),
);
export const rowsAtMost = contract("database.rowsAtMost", (n: number) =>
  calls(update)
    .sum((_table, rows) => rows.length)
    .atMost(n),
);
