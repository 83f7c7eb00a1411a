// A host as an MCP server. No tool approves, and none takes a path, a policy or an approver: those are the operator's.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { VERSION } from "../transformer/version.js";
import { explain } from "./text.js";
import type { Host, ProofResult, RunResult } from "./types.js";

const PROGRESS_MS = 10_000;

const inputSchema = {
  source: z
    .string()
    .describe(
      "JavaScript or TypeScript: a body with top-level await and return, or one async function, using the layers as " +
        "globals. Or a module that exports `const main = guaranteed([...contracts], async () => {...})`.",
    ),
  guarantees: z
    .array(z.string())
    .optional()
    .describe("Calls of the layers' contracts, with constant arguments. State the tightest that the task allows."),
};

export function mcpServer(host: Host): McpServer {
  const server = new McpServer({ name: "ts-surety", version: VERSION });
  const annotations = { readOnlyHint: true };

  server.registerTool(
    "describe",
    { description: "Lists the effects that a program can call, and the contracts that it can guarantee.", annotations },
    async () => ({ content: [{ type: "text", text: await host.describe() }] }),
  );
  server.registerTool(
    "prove",
    {
      description:
        "Proves that a program keeps its guarantees, without running it. If not, returns a run that breaks one.",
      inputSchema,
      annotations,
    },
    async (program, { signal }) => {
      const result = await host.prove(program, { signal });
      return reply(result, result.verdict === "proved");
    },
  );
  server.registerTool(
    "run",
    {
      description:
        "Proves a program, waits for a person or a policy to approve its guarantees, and runs it once. Returns its " +
        "result and the effects made, or else the counterexample or the approver's note to repair it by.",
      inputSchema,
    },
    async (program, { signal, sendNotification, _meta: { progressToken } = {} }) => {
      // A person may take longer than a client waits in silence.
      let progress = 0;
      const timer = setInterval(() => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress };
        sendNotification({ method: "notifications/progress", params }).catch(() => {});
      }, PROGRESS_MS);
      const result = await host.run(program, { signal }).finally(() => clearInterval(timer));
      return reply(result, result.status === "ran");
    },
  );
  return server;
}

/** The review would only repeat the program. */
function reply(result: ProofResult | RunResult, succeeded: boolean): CallToolResult {
  const { review, ...structuredContent } = result;
  return { content: [{ type: "text", text: explain(result) }], structuredContent, isError: !succeeded };
}
