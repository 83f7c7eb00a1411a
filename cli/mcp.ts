import { once } from "node:events";
import { parseArgs } from "node:util";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createHost } from "../agent/index.js";
import { mcpServer } from "../agent/mcp.js";
import { exitSoon, HOST_OPTIONS, HOST_USAGE, hostOptions, logToStandardError } from "./hosting.js";

export const usage = `Usage: surety mcp [options]

Serves the tools describe, prove and run over standard input and output.
A program runs only if --policy, --approver or --yes approves it.

${HOST_USAGE}`;

export async function run(args: string[]): Promise<number> {
  const host = createHost(hostOptions(parseArgs({ args, options: HOST_OPTIONS }).values));
  logToStandardError();
  try {
    // A mistake in the layers, the guarantees or the policy is the operator's to see, at once.
    await host.check();
    const ended = once(process.stdin, "end");
    await mcpServer(host).connect(new StdioServerTransport());
    await ended;
    return 0;
  } finally {
    await host.close();
    exitSoon();
  }
}
