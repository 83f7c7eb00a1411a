// Child processes, never through a shell. What a child does is its own affair: no other layer's contract bounds it.
import fs from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { calls, contract, effect } from "../index.js";
import { runCommand } from "./internal/command.js";
import { demandNoLinks, inWords, isPath, isTaken, isWithin } from "./internal/paths.js";
import { demandLimits } from "./internal/settings.js";
import { demandWhole, utf8Text } from "./internal/text.js";

export interface Settings {
  /** The child's variables. It inherits only PATH, so that it cannot hand an entry this process's secrets. */
  env?: Record<string, string>;
  /** 60 seconds by default. */
  timeoutMs?: number;
  /** For each of stdout and stderr. 10 MiB by default. */
  maxOutputBytes?: number;
}

let settings: Settings = {};

/** Call at start-up. */
export function configure(next: Settings): void {
  demandLimits({ timeoutMs: next.timeoutMs, maxOutputBytes: next.maxOutputBytes });
  settings = next;
}

export interface Options {
  /** Gives `stdout` and `stderr` in base64. Without it, output that is not UTF-8 is an error. */
  binary?: boolean;
}

export interface Outcome {
  exitCode: number;
  stdout: string;
  stderr: string;
}

function childEnvironment(): Record<string, string> {
  return { PATH: process.env.PATH ?? "", ...settings.env };
}

/** Skips relative entries of PATH, or else the caller's choice of folder would choose the program. */
async function locate(command: string): Promise<string | undefined> {
  const folders = childEnvironment().PATH!.split(delimiter).filter(isAbsolute);
  for (const file of isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command))) {
    const stats = await fs.stat(file).catch(() => undefined);
    if (stats?.isFile() && stats.mode & 0o111) return file;
  }
  return undefined;
}

/**
 * Runs a program, by its name on PATH or its absolute path, in the folder `cwd`. Any exit code is a result. A timeout,
 * too much output or a signal is an error. What the program has started ends with it.
 */
export const run = effect(
  "process.run",
  async (command: string, args: readonly string[], cwd: string, options?: Options): Promise<Outcome> => {
    const { timeoutMs = 60_000, maxOutputBytes = 10 * 2 ** 20 } = settings;
    await demandNoLinks(cwd);
    const file = (await locate(command))!;
    demandWhole(`An argument of ${command}`, ...args);
    const place = { cwd, env: childEnvironment() };
    const { exitCode, stdout, stderr } = await runCommand(file, args, place, { timeoutMs, maxOutputBytes });
    const textOf = (name: string, bytes: Buffer): string =>
      options?.binary
        ? bytes.toString("base64")
        : utf8Text(bytes, `${command} exited with ${exitCode}, but its ${name}`, "Pass `{ binary: true }`.");
    return { exitCode, stdout: textOf("stdout", stdout), stderr: textOf("stderr", stderr) };
  },
  {
    requires: (command, _args, cwd) => (/^\w[\w.+-]*$/.test(command) || isPath(command)) && isPath(cwd),
    identifiers: {
      command: { of: (command) => command, exists: async (command) => (await locate(command)) !== undefined },
      folder: { of: (_command, _args, cwd) => cwd, exists: isTaken },
    },
  },
);

const runs = calls(run);

export const onlyCommands = contract(
  "process.onlyCommands",
  (commands: readonly string[]) => runs.every((command) => commands.includes(command)),
  { says: (commands) => `Runs only ${commands.join(", ")}, with any arguments` },
);

/** Each line is a command and its leading arguments, such as `["git", "status"]`. Any arguments may follow. */
export const onlyStartingWith = contract(
  "process.onlyStartingWith",
  (lines: readonly (readonly [string, ...string[]])[]) =>
    runs.every((command, args) =>
      lines.some((line) => line[0] === command && line.every((word, index) => index === 0 || args[index - 1] === word)),
    ),
  { says: (lines) => `Runs only commands that start with ${lines.map((line) => line.join(" ")).join(", ")}` },
);

export const onlyIn = contract(
  "process.onlyIn",
  (folder: string) => runs.every((_command, _args, cwd) => isWithin(cwd, folder)),
  { says: (folder) => `Starts processes only in or under ${inWords([folder])}` },
);

export const atMost = contract("process.atMost", (n: number) => runs.count().atMost(n), {
  says: (n) => `Starts at most ${n} processes`,
});
