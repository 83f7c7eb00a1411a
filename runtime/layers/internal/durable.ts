// PGlite as it comes never flushes: it starts PostgreSQL with `fsync` off, on a file system that ignores the call.
// With both mended, a commit is on the disk before it is reported, as it is on a server.
import { existsSync, fstatSync, fsyncSync } from "node:fs";
import fs from "node:fs/promises";
import { join } from "node:path";
import type { Extension, PGlite } from "@electric-sql/pglite";

/** Emscripten's bridge to Node's files. */
interface NodeFiles {
  stream_ops: { fsync?(stream: { nfd: number }): void };
  /** Hands an error of Node's to PostgreSQL as its `errno`. */
  tryFSOperation(action: () => void): void;
}

const flushing: Extension = {
  name: "flushing",
  async setup(_, options) {
    const addFsync = (module: { NODEFS: unknown; FS: object }): void => {
      // Its place depends on the release.
      const files = (module.NODEFS ??
        (module.FS as { filesystems: { NODEFS: unknown } }).filesystems.NODEFS) as NodeFiles;
      files.stream_ops.fsync = ({ nfd }) => files.tryFSOperation(() => flush(nfd));
    };
    return { emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] } };
  },
};

export async function openDurably(engine: typeof PGlite, folder: string): Promise<PGlite> {
  if (!engine.defaultStartParams) {
    throw new Error("A PGlite before 0.4 cannot flush a commit to the disk. Upgrade it, or use a url or inMemory.");
  }
  const isNew = !existsSync(join(folder, "PG_VERSION"));
  // Emscripten's `fdatasync`, the usual method, does nothing and has no hook.
  const startParams = [...engine.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"];
  const database = await engine.create(folder, { startParams, extensions: { flushing } });
  // A new database's files are copied in before PostgreSQL starts, so it takes them to be on the disk.
  if (isNew) await flushAll(folder).catch((error: unknown) => database.close().then(() => Promise.reject(error)));
  return database;
}

async function flushAll(folder: string): Promise<void> {
  for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await flushAll(join(folder, entry.name));
    else if (entry.isFile()) await flushPath(join(folder, entry.name), "r+");
  }
  await flushPath(folder, "r");
}

async function flushPath(path: string, flags: string): Promise<void> {
  const file = await fs.open(path, flags);
  try {
    flush(file.fd);
  } finally {
    await file.close();
  }
}

/** Windows cannot flush a folder, and journals its entries itself. */
function flush(descriptor: number): void {
  if (process.platform !== "win32" || !fstatSync(descriptor).isDirectory()) fsyncSync(descriptor);
}
