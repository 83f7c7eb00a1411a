// Runs a command in a session of its own, so that what it starts can be stopped with it.
import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import { registry } from "../../registry.js";

export interface Limits {
  timeoutMs: number;
  maxOutputBytes: number;
}

export interface Ending {
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** How long after a command has ended its children may go on writing to its pipes, as a `tee` does. */
const GRACE_MS = 250;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** The commands that are running, each of which leads a process group. */
const leaders = new Set<number>();

export function runCommand(
  file: string,
  args: readonly string[],
  place: { cwd: string; env: Record<string, string> },
  { timeoutMs, maxOutputBytes }: Limits,
): Promise<Ending> {
  return new Promise((resolve, reject) => {
    const over = registry.programOver?.getStore();
    if (over?.aborted) throw new Error(`${file} was not started, since its run has ended.`);
    const child = tracked(() => spawn(file, args, { ...place, detached: process.platform !== "win32" }));
    child.on("error", reject);
    const { pid } = child;
    if (pid === undefined) return;
    child.stdin.end();

    let failure: Error | undefined;
    const hangUp = (): void => void [child.stdout.destroy(), child.stderr.destroy()];
    const stop = (why: string): void => {
      failure ??= new Error(`${file} was stopped ${why}.`);
      killTree(pid);
      child.kill("SIGKILL");
      hangUp();
    };
    const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      stream.on("data", (chunk: Buffer) => {
        if ((bytes += chunk.length) <= maxOutputBytes) chunks.push(chunk);
        else stop(`for writing over maxOutputBytes, which is ${maxOutputBytes}`);
      });
      return chunks;
    });

    const abort = (): void => stop("as its run ended");
    over?.addEventListener("abort", abort);
    let timer = setTimeout(stop, timeoutMs, `after timeoutMs, which is ${timeoutMs}`);
    child.on("exit", () => {
      clearTimeout(timer);
      // One more turn of the event loop reads what is in the pipes, however late the timer is.
      timer = setTimeout(() => setImmediate(hangUp), GRACE_MS);
    });
    child.on("close", (exitCode, signal) => {
      clearTimeout(timer);
      over?.removeEventListener("abort", abort);
      killTree(pid);
      leaders.delete(pid);
      stopListeningIfIdle();
      if (failure || exitCode === null) reject(failure ?? new Error(`${file} was ended by ${signal}.`));
      else resolve({ exitCode, stdout: Buffer.concat(stdout!), stderr: Buffer.concat(stderr!) });
    });
  });
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Kills the leader's group and, where /proc lists them, the descendants that have left it, as `timeout` does. */
function killTree(leader: number): void {
  const others = processes();
  const family = new Set([leader, ...others.filter(({ session }) => session === leader).map(({ pid }) => pid)]);
  for (const member of family) for (const { pid, parent } of others) if (parent === member) family.add(pid);
  family.delete(leader);
  for (const pid of [-leader, ...family]) send(pid, "SIGKILL");
}

function processes(): { pid: number; parent: number; session: number }[] {
  const names = process.platform === "linux" && fs.existsSync("/proc") ? fs.readdirSync("/proc") : [];
  return names.filter(Number).flatMap((name) => {
    try {
      const stat = fs.readFileSync(`/proc/${name}/stat`, "latin1");
      const [, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return [{ pid: Number(name), parent: Number(parent), session: Number(session) }];
    } catch {
      return [];
    }
  });
}

const killAll = (): void => leaders.forEach(killTree);

/**
 * What a terminal sends does not reach another session, so it is passed on. This listener steps aside while the
 * program's own decide whether to end it. If there are none, the signal ends it as usual.
 */
function onSignal(signal: NodeJS.Signals): void {
  process.off(signal, onSignal);
  if (process.listenerCount(signal) === 0) {
    killAll();
    return void process.kill(process.pid, signal);
  }
  if (signal !== "SIGTERM") for (const leader of leaders) send(-leader, signal);
  process.nextTick(() => leaders.size > 0 && process.prependListener(signal, onSignal));
}

/** Listens first, or a signal could end the program just after the command has started. */
function tracked<Child extends ChildProcess>(start: () => Child): Child {
  if (leaders.size === 0) {
    process.on("exit", killAll);
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  try {
    const child = start();
    if (child.pid !== undefined) leaders.add(child.pid);
    return child;
  } finally {
    stopListeningIfIdle();
  }
}

function stopListeningIfIdle(): void {
  if (leaders.size > 0) return;
  process.off("exit", killAll);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}
