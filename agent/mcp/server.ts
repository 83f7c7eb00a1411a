// A host as an MCP server. No tool approves, and none takes a path, a policy or an approver: those are the operator's.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { VERSION } from "../../transformer/version.js";
import type { Host } from "../types.js";
import { Jobs, type Job } from "./jobs.js";
import { pageOf, textReply } from "./replies.js";

export interface McpOptions {
  /** How long a call may take before it is answered with a handle. */
  waitMs: number;
  replyBytes: number;
}

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

const PROGRESS_MS = 10_000;
/** How many runs a reply tells of besides its own, and the room that is kept for that. */
const [NEWS_RUNS, NEWS_BYTES] = [4, 4096];
const LISTED_RUNS = 20;

const STAGES: Record<Job["stage"], string> = {
  proving: "It is being checked.",
  waiting: "It is proved, and waits for a person's approval.",
  running: "It is approved, and running.",
};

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

const handle = z.string().describe("As an earlier reply gave it.");

/** `untold` waits for all work to end, and words what the client has not heard. */
export function mcpServer(host: Host, options: McpOptions): { server: McpServer; untold(): Promise<string[]> } {
  const server = new McpServer({ name: "ts-surety", version: VERSION });
  const annotations = { readOnlyHint: true };
  const bytes = options.replyBytes - NEWS_BYTES;
  const jobs = new Jobs(bytes);

  async function answer(job: Job, call: Call): Promise<CallToolResult> {
    await waitFor(job, call, options.waitMs);
    // The answer to a cancelled call is not sent.
    if (call.signal.aborted) return unfinished(job);
    if (job.ending) job.heard = "reply";
    const reply = job.ending?.reply ?? unfinished(job);
    const news = jobs.unheard().slice(0, NEWS_RUNS);
    if (news.length === 0) return reply;
    for (const other of news) other.heard = "summary";
    const { content } = textReply(`Meanwhile, other runs have ended. Call result for each.\n${listOf(news)}`);
    return { ...reply, content: [...reply.content, ...content] };
  }

  /** Cancelling the call that began a job stops it. Cancelling a later one only stops the wait. */
  async function begin(call: Call, ...what: Parameters<Jobs["start"]>): Promise<CallToolResult> {
    const job = jobs.start(...what);
    const reply = await answer(job, call);
    if (call.signal.aborted) job.cancel.abort();
    return reply;
  }

  server.registerTool(
    "describe",
    { description: "Lists the effects that a program can call, and the contracts that it can guarantee.", annotations },
    (call) => begin(call, false, () => host.describe()),
  );
  server.registerTool(
    "prove",
    {
      description:
        "Proves that a program keeps its guarantees, without running it. If not, returns a run that breaks one.",
      inputSchema,
      annotations,
    },
    (program, call) => begin(call, false, ({ cancel }) => host.prove(program, { signal: cancel.signal })),
  );
  server.registerTool(
    "run",
    {
      description:
        "Proves a program, waits for a person or a policy to approve its guarantees, and runs it once. Returns its " +
        "result and the effects made, or else the counterexample or the approver's note to repair it by. If that " +
        "takes long, returns a handle for `result`, and goes on.",
      inputSchema,
    },
    (program, call) =>
      begin(call, true, (job) =>
        host.run(program, { signal: job.cancel.signal, onStage: (stage) => (job.stage = stage) }),
      ),
  );
  server.registerTool(
    "result",
    {
      description: "Waits for the work of a handle, and returns how it ended. With no handle, lists the latest runs.",
      inputSchema: {
        handle: handle.optional(),
        from: z.int().min(0).optional().describe("To read the whole of an abridged reply: the character to start at."),
      },
      annotations,
    },
    ({ handle, from }, call) => {
      if (handle === undefined) return textReply(listOf(jobs.runs().slice(-LISTED_RUNS)) || "There has been no run.");
      const job = jobs.get(handle);
      return job.ending && from !== undefined ? pageOf(job.ending.text, from, handle, bytes) : answer(job, call);
    },
  );
  server.registerTool(
    "cancel",
    {
      description: "Withdraws a request for approval, or stops a run. Returns the effects made, which are not undone.",
      inputSchema: { handle },
    },
    ({ handle }, call) => {
      const job = jobs.get(handle);
      job.cancel.abort();
      return answer(job, call);
    },
  );
  return { server, untold: () => jobs.allEnded().then(() => jobs.unheard().map((job) => listOf([job]))) };
}

function listOf(runs: Job[]): string {
  return runs.map(({ handle, ending, stage }) => `${handle}: ${ending?.summary ?? STAGES[stage]}`).join("\n");
}

function unfinished({ handle, stage }: Job): CallToolResult {
  const advice = `Do not send it again: call result with ${JSON.stringify({ handle })} until it has ended.`;
  return { ...textReply(`${STAGES[stage]} ${advice}`), structuredContent: { version: 1, status: stage, handle } };
}

async function waitFor(job: Job, { signal, sendNotification, _meta }: Call, ms: number): Promise<void> {
  if (signal.aborted) return;
  let progress = 0;
  const ticks = setInterval(() => {
    if (_meta?.progressToken === undefined) return;
    const params = { progressToken: _meta.progressToken, progress: ++progress, message: STAGES[job.stage] };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
  const over = new AbortController();
  await Promise.race([job.ended, once(signal, "abort"), sleep(ms, undefined, { signal: over.signal })]);
  over.abort();
  clearInterval(ticks);
}
