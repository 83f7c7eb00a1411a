// A scratch PostgreSQL server on loopback, which is gone when this process exits.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { findPostgres, isRoot } from "./programs.mjs";

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `options` go to the server. `-F` turns flushing off, which only a crash of the whole machine would show. */
export async function startPostgres(options = "-F") {
  const [tools, port] = [findPostgres(), await freePort()];
  if (!tools) throw new Error("PostgreSQL is not installed.");
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "surety-postgres-"));
  // PostgreSQL refuses to run as root.
  const nobody = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = isRoot ? { uid: nobody("-u"), gid: nobody("-g") } : {};
  if (isRoot) fs.chownSync(cwd, user.uid, user.gid);
  const run = (tool, ...args) =>
    void execFileSync(path.join(tools, tool), ["-D", "data", ...args], {
      cwd,
      ...user,
      stdio: ["ignore", "ignore", "inherit"],
    });
  const start = () => run("pg_ctl", "-l", "log", "-w", "-o", `-h 127.0.0.1 -p ${port} -k '' ${options}`, "start");
  const crash = () => run("pg_ctl", "-m", "immediate", "stop");
  const remove = () => {
    if (fs.existsSync(path.join(cwd, "data/postmaster.pid"))) crash();
    fs.rmSync(cwd, { recursive: true, force: true });
  };

  process.on("exit", remove);
  run("initdb", "-U", "surety", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  start();
  return { url: `postgres://surety@127.0.0.1:${port}/postgres`, start, crash, remove };
}
