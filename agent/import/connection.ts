// One connection to an MCP server. It offers the server nothing: no roots, no sampling, no questions to the user.
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListToolsResultSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { canonicalJson } from "../../runtime/datum.js";
import { messageOf } from "../../runtime/error.js";
import { sha256 } from "../../transformer/files.js";
import { VERSION } from "../../transformer/version.js";
import type { Address, Server } from "./config.js";

const MAX_PAGES = 1000;

const children = new Set<ChildProcess>();
process.on("exit", () => children.forEach((child) => child.kill()));

/** The server lives as long as this process, and keeps it alive only while a request waits. */
class Child extends StdioClientTransport {
  override async start(): Promise<void> {
    await super.start();
    const child = (this as unknown as { _process: ChildProcess })._process;
    children.add(child.once("close", () => children.delete(child)));
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
  }
}

/** Declines the stream of a server's own news, which would stay open for ever. */
const withoutNews: typeof fetch = async (url, init) =>
  init?.method === "GET" && !new Headers(init.headers).has("last-event-id")
    ? new Response(null, { status: 405 })
    : fetch(url, init);

export async function connect(address: Address): Promise<Client> {
  const client = new Client({ name: "ts-surety", version: VERSION });
  await client.connect(
    "command" in address
      ? new Child(address)
      : new StreamableHTTPClientTransport(address.url, {
          requestInit: { headers: address.headers },
          fetch: withoutNews,
        }),
  );
  return client;
}

/** `client.listTools` would also compile each schema that the server sends. */
export async function toolsOf(client: Client): Promise<Tool[]> {
  const tools: Tool[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const reply = await client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
    tools.push(...reply.tools);
    cursor = reply.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`Its list of tools had not ended after ${MAX_PAGES} pages`);
}

/** Of what a layer's types are made from. */
export const pinOf = ({ inputSchema, outputSchema }: Tool): string =>
  sha256(canonicalJson({ inputSchema, outputSchema })).slice(0, 32);

/** Without the original as its cause, since that may hold a secret. */
export function failure(name: string, { redact }: Server, error: unknown): Error {
  const { cause } = Object(error) as Partial<Error>;
  const why = messageOf(error) + (cause instanceof Error ? ` (${cause.message})` : "");
  return new Error(`The MCP server ${JSON.stringify(name)} failed: ${redact(why)}`);
}
