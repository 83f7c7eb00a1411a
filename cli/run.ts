import path from "node:path";
import { parseArgs } from "node:util";
import { terminalApprover } from "../agent/approval/terminal.js";
import { createHost, explain } from "../agent/index.js";
import type { Approver, Outcome } from "../agent/types.js";
import { findUp } from "../transformer/files.js";
import { printJson, UsageError } from "./command.js";
import {
  approverAddress,
  exitSoon,
  HOST_OPTIONS,
  HOST_USAGE,
  hostOptions,
  interruption,
  logToStandardError,
} from "./hosting.js";

export const usage = `Usage: surety run FILE [--entry NAME] [--json] [options]

Proves a program, asks for approval of its guarantees, and executes it in a sandbox.

  --entry        The export to run. Default: main
  --json         Print the result as data
${HOST_USAGE}
  --no-wait      Leave the request with the approver, and print its id
  --approval     The id of such a request, to run the program once it is approved

Exit 0: it ran. Exit 1: it is not proved, or it failed. Exit 2: usage or configuration. Exit 3: not approved.`;

const OPTIONS = {
  ...HOST_OPTIONS,
  entry: { type: "string" },
  json: { type: "boolean" },
  "no-wait": { type: "boolean" },
  approval: { type: "string" },
} as const;

const EXIT: Record<Outcome["status"], number> = { ran: 0, failed: 1, unproved: 1, "not-approved": 3 };

const noTerminal: Approver = async () => ({
  decision: "refused",
  note: "There is no terminal to ask on. Use --approver or --policy, or --yes for trusted automation.",
});

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [file] = positionals;
  if (!file || positionals.length > 1) throw new UsageError("Name one program.");
  if ((values.approval || values["no-wait"]) && !approverAddress(values))
    throw new UsageError("--approval and --no-wait need an --approver.");
  const options = hostOptions(values, {
    id: values.approval,
    wait: !values["no-wait"],
    onWaiting: (id) => console.error(`Proved. Waiting for approval of request ${id}`),
  });
  if (!options.trusted) options.project ??= findUp(path.dirname(path.resolve(file)), "tsconfig.json");
  options.approve ??= process.stdin.isTTY && process.stderr.isTTY ? terminalApprover : noTerminal;
  if (values.json) logToStandardError();

  const signal = interruption();
  const host = createHost(options);
  try {
    const result = await host.run({ file, entry: values.entry }, { signal });
    if (values.json) printJson(result);
    else console.log(explain(result));
    return EXIT[result.status];
  } finally {
    await host.close();
    exitSoon();
  }
}
