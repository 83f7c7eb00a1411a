// Runs a command with all that the tests need: a browser, and a scratch PostgreSQL on loopback, which it names in
// SURETY_TEST_POSTGRES_URL and stops afterwards. If that variable is set already, that server is used.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { findPostgres, installPrograms, isRoot } from "./programs.mjs";

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startPostgres() {
  const [tools, port] = [findPostgres(), await freePort()];
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "surety-postgres-"));
  // PostgreSQL refuses to run as root.
  const nobody = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = isRoot ? { uid: nobody("-u"), gid: nobody("-g") } : {};
  if (isRoot) fs.chownSync(cwd, user.uid, user.gid);
  const run = (tool, ...args) =>
    execFileSync(path.join(tools, tool), ["-D", "data", ...args], {
      cwd,
      ...user,
      stdio: ["ignore", "ignore", "inherit"],
    });

  process.on("exit", () => {
    if (fs.existsSync(path.join(cwd, "data/postmaster.pid"))) run("pg_ctl", "-m", "immediate", "stop");
    fs.rmSync(cwd, { recursive: true, force: true });
  });
  run("initdb", "-U", "surety", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  run("pg_ctl", "-l", "log", "-w", "-o", `-h 127.0.0.1 -p ${port} -k '' -F`, "start");
  return `postgres://surety@127.0.0.1:${port}/postgres`;
}

installPrograms();
process.env.SURETY_TEST_POSTGRES_URL ||= await startPostgres();

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: "inherit" });
// Dying of the signal would leave the server running.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
const [status] = await once(child, "exit");
process.exitCode = status ?? 1;
