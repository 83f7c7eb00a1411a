// An MCP server on loopback, over streamable HTTP, whose tools a test can change.
import { once } from "node:events";
import http from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { afterAll } from "vitest";

const listeners = [];
afterAll(() => listeners.forEach((listener) => listener.close().closeAllConnections()));

/**
 * It lists two tools a page. It answers a call with the `reply` in its arguments, or else with those as text, and never
 * if their `text` is "wait".
 */
export async function serve(token, tools) {
  const state = { tools, calls: [], cancelled: 0, url: "" };
  const listener = http.createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`)
      return response.writeHead(401).end(`${request.headers.authorization} is not known`);
    const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const end = Number(params?.cursor ?? 0) + 2;
      return { tools: state.tools.slice(end - 2, end), nextCursor: end < state.tools.length ? `${end}` : undefined };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      state.calls.push([params.name, params.arguments]);
      if (params.arguments.text === "wait") return new Promise(() => {});
      return params.arguments.reply ?? { content: [{ type: "text", text: JSON.stringify(params.arguments) }] };
    });
    server.setNotificationHandler(CancelledNotificationSchema, () => void state.cancelled++);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  listeners.push(listener);
  await once(listener.listen(0, "127.0.0.1"), "listening");
  state.url = `http://127.0.0.1:${listener.address().port}/mcp`;
  return state;
}

export const tool = (name, properties = {}, more = {}) => ({
  name,
  inputSchema: { type: "object", properties },
  ...more,
});
