// What `surety run` and `surety mcp` have in common.
import { Console } from "node:console";
import path from "node:path";
import type { parseArgs } from "node:util";
import { readPolicy } from "../agent/approval/policy.js";
import { remoteApprover, type RemoteOptions } from "../agent/approval/remote.js";
import type { Approver, HostOptions } from "../agent/types.js";
import { homeFolder, PROJECT_OPTION, UsageError } from "./command.js";

export const HOST_OPTIONS = {
  ...PROJECT_OPTION,
  trusted: { type: "string", multiple: true },
  setup: { type: "string" },
  guarantee: { type: "string", multiple: true },
  policy: { type: "string", multiple: true },
  approver: { type: "string" },
  yes: { type: "boolean" },
  "run-log": { type: "string" },
  timeout: { type: "string" },
  memory: { type: "string" },
  output: { type: "string" },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof HOST_OPTIONS }>>["values"];

export const HOST_USAGE = `  -p, --project  The tsconfig whose "trusted" names the layers. Default: the nearest
  --trusted      A layer: a folder, a file, a package or ts-surety/layers/NAME. Repeatable
  --setup        A module that configures the layers, run on the host
  --guarantee    A contract to prove as well, such as 'email.atMost(1)'. Repeatable
  --policy       A JSON file of rules that approve or reject without a person
  --approver     The address that \`surety approve\` prints for submitting. Default: SURETY_APPROVER
  --yes          Approve whatever is proved and no rule rejects. For trusted automation
  --run-log      The folder for the calls of runs that are not approved on the page. Default: SURETY_RUN_LOG, or
                 ~/.ts-surety/runs
  --timeout      Seconds that a run may take. Default: 30
  --memory       MiB that the sandbox may hold. Default: 128
  --output       MiB that may leave the sandbox. Default: 4`;

export function hostOptions(values: Values, remote?: RemoteOptions): HostOptions {
  const { project, trusted, setup, guarantee: guarantees } = values;
  const [policy, another] = (values.policy ?? []).map(readPolicy);
  if (another) throw new UsageError("Give one policy.");
  const amount = (name: "timeout" | "memory" | "output", unit: number): number | undefined => {
    if (values[name] === undefined) return undefined;
    if (!(Number(values[name]) > 0)) throw new UsageError(`--${name} takes a positive number.`);
    return Number(values[name]) * unit;
  };
  const limits = {
    runMs: amount("timeout", 1000),
    memoryBytes: amount("memory", 2 ** 20),
    outputBytes: amount("output", 2 ** 20),
  };
  const runLog = values["run-log"] || process.env.SURETY_RUN_LOG || path.join(homeFolder(), "runs");
  return { project, trusted, setup, guarantees, policy, limits, runLog, approve: approverOf(values, remote) };
}

export function approverAddress(values: Values): string | undefined {
  return values.yes ? undefined : values.approver || process.env.SURETY_APPROVER || undefined;
}

function approverOf(values: Values, remote?: RemoteOptions): Approver | undefined {
  if (values.yes && values.approver) throw new UsageError("Give --yes or --approver, not both.");
  if (values.yes) return async () => ({ decision: "approved", by: "--yes" });
  const address = approverAddress(values);
  return address === undefined ? undefined : remoteApprover(address, remote);
}

/** Keeps what layers log out of a standard output that a program reads. */
export function logToStandardError(): void {
  globalThis.console = new Console(process.stderr);
}

/** Aborts when the process is told to end or loses its terminal, so that it can say what was done. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => interrupted.abort());
  return interrupted.signal;
}

/** A layer may hold a socket or a timer open, which must not keep the command from ending. */
export function exitSoon(): void {
  setTimeout(() => process.stdout.write("", () => process.exit()), 200).unref();
}
