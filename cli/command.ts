// What the commands have in common.
import os from "node:os";
import path from "node:path";

/** Each file of this folder that is named for a command exports these. */
export interface Command {
  usage: string;
  /** Returns the exit code. */
  run(args: string[]): number | Promise<number>;
}

/** The command line is wrong. */
export class UsageError extends Error {}

export const PROJECT_OPTION = { project: { type: "string", short: "p" } } as const;

export function useColour(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR;
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Where the logs of approvals and of runs are kept by default. */
export const homeFolder = (): string => path.join(os.homedir(), ".ts-surety");
