// `ts-surety/mcp`: the body of each effect in a layer that `surety import` wrote.
import { fileURLToPath } from "node:url";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { type CallToolResult, CallToolResultSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { tagOf } from "../../runtime/datum.js";
import { SuretyError } from "../../runtime/error.js";
import { registry } from "../../runtime/registry.js";
import { readServer, type Server } from "./config.js";
import { connect, failure, pinOf, toolsOf } from "./connection.js";

export interface ImportedServer {
  /** Refused unless the tool's schemas are still those that `pin` was made from. */
  call<Result>(tool: string, pin: string, input?: object): Promise<Result>;
}

/** Under a host, the run's own limit comes first. */
const CALL_MS = 3_600_000;

interface Listing {
  server: Server;
  client: Client;
  tools: Tool[];
}

/** The server `name` of the `mcpServers` file `config`. It is reached at the first call, and again if it has gone. */
export function importedServer(config: URL | string, name: string): ImportedServer {
  let last: Listing | undefined;
  let listing: Promise<Listing> | undefined;

  async function list(): Promise<Listing> {
    // To ask is harmless, so a connection that has gone stale is found out here, and no call is ever sent twice.
    const tools = last && (await toolsOf(last.client).catch(() => undefined));
    if (tools) return { ...last!, tools };
    void last?.client.close();
    last = undefined;
    const server = readServer(typeof config === "string" ? config : fileURLToPath(config), name);
    let client: Client | undefined;
    try {
      client = await connect(server.address);
      return (last = { server, client, tools: await toolsOf(client) });
    } catch (error) {
      void client?.close();
      throw failure(name, server, error);
    }
  }

  return {
    async call<Result>(tool: string, pin: string, input: object = {}): Promise<Result> {
      const subject = `The tool ${JSON.stringify(tool)} of ${JSON.stringify(name)}`;
      if (!isJson(input))
        throw new SuretyError("argument", `${subject} takes JSON, which cannot hold NaN, a Date or the like.`);
      // A server need not say when its tools change, so it is asked before each call.
      const { server, client, tools } = await (listing ??= list().finally(() => (listing = undefined)));
      const named = tools.filter((each) => each.name === tool);
      if (named.length === 0 || named.some((each) => pinOf(each) !== pin)) {
        const what = named.length === 0 ? "is gone" : "has another schema than was imported";
        throw new SuretyError("requires", `${subject} ${what}. Run \`surety import\` again, and review the layer.`);
      }
      const reply = await send(client, tool, input).catch((error: unknown) => {
        throw failure(name, server, error);
      });
      return resultOf(reply, named[0]!, subject, server) as Result;
    },
  };
}

/** Tells the server to stop if the program ends first. The client would tell it so afterwards too. */
async function send(client: Client, name: string, input: object): Promise<CallToolResult> {
  const over = AbortSignal.any([registry.programOver?.getStore() ?? []].flat());
  const waiting = new AbortController();
  over.throwIfAborted();
  over.onabort = () => waiting.abort(over.reason);
  const request = { method: "tools/call", params: { name, arguments: input as Record<string, unknown> } };
  return client
    .request(request, CallToolResultSchema, { timeout: CALL_MS, signal: waiting.signal })
    .finally(() => (over.onabort = null));
}

function resultOf(reply: CallToolResult, { outputSchema }: Tool, subject: string, { redact }: Server): unknown {
  const { content, structuredContent, isError } = reply;
  const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  if (isError) throw new Error(`${subject} failed: ${redact(text)}`);
  if (!outputSchema) return { text, content };
  if (structuredContent) return structuredContent;
  throw new SuretyError("ensures", `${subject} ran, but gave no result of its schema.`);
}

/** Whether the server would get the very value that the contracts judged. */
function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return Array.from(value).every(isJson);
  if (tagOf(value) === "Object")
    return Object.values(value as object).every((each) => each === undefined || isJson(each));
  return value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}
