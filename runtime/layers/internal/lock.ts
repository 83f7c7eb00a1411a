// Keeps a folder to one process at a time. A claim is a listening socket in the folder, so the kernel says whether its
// holder lives, after a crash, under a reused process id and from another container alike.
//
// Each process makes its claim before it looks for others, so of two that overlap at least one sees the other.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs/promises";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isTaken } from "./paths.js";

type Release = () => Promise<void>;

const PREFIX = ".lock-";
/** A socket's path has about 100 bytes, and a longer one is cut short. */
const LONGEST_FOLDER = 80;

const randomName = (): string => `${PREFIX}${randomBytes(6).toString("hex")}`;

/** Waits until no other process holds `folder`, which is a real path. */
export async function lock(folder: string, timeoutMs: number): Promise<Release> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const release = await (process.platform === "win32" ? claimPipe(folder) : byShortPath(folder, claim));
    if (release) return release;
    if (performance.now() > deadline) {
      throw new Error(
        `Another process has had the database in ${folder} open for timeoutMs, which is ${timeoutMs}. ` +
          "To share a database, use a PostgreSQL server's url.",
      );
    }
    await sleep(20 + Math.random() * 100);
  }
}

async function byShortPath<T>(folder: string, action: (folder: string, short: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return action(folder, folder);
  const link = join(Buffer.byteLength(tmpdir()) < 60 ? tmpdir() : "/tmp", randomName());
  await fs.symlink(folder, link);
  return action(folder, link).finally(() => fs.unlink(link));
}

async function claim(folder: string, short: string): Promise<Release | undefined> {
  const own = randomName();
  const stop = await listen(join(short, own));
  const release = (): Promise<void> => stop().then(() => fs.rm(join(folder, own), { force: true }));
  let isAlone = true;
  for (const name of await fs.readdir(folder)) {
    if (!name.startsWith(PREFIX) || name === own) continue;
    if (await isAlive(join(short, name))) isAlone = false;
    else await fs.rm(join(folder, name), { force: true });
  }
  // In the instant before it listened, another process may have swept this claim away as dead.
  if (isAlone && (await isTaken(join(folder, own)))) return release;
  await release();
  return undefined;
}

/** Windows lets one process at a time have a pipe's name. */
function claimPipe(folder: string): Promise<Release | undefined> {
  const name = createHash("sha256").update(folder.toLowerCase()).digest("hex");
  return listen(`\\\\.\\pipe\\surety-${name}`).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    return undefined;
  });
}

async function listen(path: string): Promise<Release> {
  const server = net.createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path, exclusive: true }), "listening");
  return async () => void (await once(server.close(), "close"));
}

async function isAlive(path: string): Promise<boolean> {
  const socket = net.connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}
