// Runs a command with all that the tests need: programs, and a scratch PostgreSQL on loopback, which it names in
// SURETY_TEST_POSTGRES_URL and stops afterwards. If that variable is set already, that server is used.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./postgres.mjs";
import { installPrograms } from "./programs.mjs";

installPrograms();
process.env.SURETY_TEST_POSTGRES_URL ||= (await startPostgres()).url;

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: "inherit" });
// Dying of the signal would leave the server running.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
const [status] = await once(child, "exit");
process.exitCode = status ?? 1;
