import { once } from "node:events";
import { parseArgs } from "node:util";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createHost } from "../agent/index.js";
import { mcpServer } from "../agent/mcp/server.js";
import { UsageError } from "./command.js";
import { exitSoon, HOST_OPTIONS, HOST_USAGE, hostOptions, interruption, logToStandardError } from "./hosting.js";

export const usage = `Usage: surety mcp [options]

Serves the tools describe, prove, run, result and cancel over standard input and output.
A program runs only if --policy, --approver or --yes approves it.

${HOST_USAGE}
  --wait         Seconds after which a call is answered with a handle to poll. Default: 45
  --reply        KiB that a reply may take. A longer one is abridged, and can be read in pages. Default: 64`;

const OPTIONS = {
  ...HOST_OPTIONS,
  // Clients give up after 60 seconds, and a model's context is smaller than any transport's limit.
  wait: { type: "string", default: "45" },
  reply: { type: "string", default: "64" },
} as const;

function between(least: number, most: number, name: string, given: string): number {
  if (Number(given) >= least && Number(given) <= most) return Number(given);
  throw new UsageError(`--${name} takes a number from ${least} to ${most}.`);
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const waitMs = between(0.1, 86_400, "wait", values.wait) * 1000;
  const replyBytes = between(16, 8192, "reply", values.reply) * 1024;
  const host = createHost(hostOptions(values));
  const { server, untold } = mcpServer(host, { waitMs, replyBytes });
  logToStandardError();
  try {
    // A mistake in the layers, the guarantees or the policy is the operator's to see, at once.
    await host.check();
    const closed = new Promise<void>((resolve) => (server.server.onclose = resolve));
    const ended = Promise.race([closed, once(process.stdin, "end"), once(interruption(), "abort")]);
    await server.connect(new StdioServerTransport());
    await ended;
    return 0;
  } finally {
    // This cancels the runs. Each still reports to the approver, and answers a call that waits for it.
    await host.close();
    for (const line of await untold()) console.error(`The client has not heard of ${line}`);
    exitSoon();
  }
}
