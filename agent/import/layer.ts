// The text of the trusted layer for one server, and what to do with the one that is there already.
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { sha256 } from "../../transformer/files.js";
import type { Server } from "./config.js";
import { pinOf } from "./connection.js";
import { comment, identifier, quoted } from "./quoting.js";
import { needsInput, takesInput, typeOf } from "./schema-type.js";

export interface Imported extends Pick<Server, "redact"> {
  /** In the `mcpServers` file. */
  name: string;
  /** The URL of that file, relative to the layer. */
  config: string;
  tools: Tool[];
}

const STAMP = /^\/\/ surety import, version 1: (\w+)\n/m;

const PLAIN_RESULT = `/** What a tool with no schema for its result gives. \`text\` joins the parts that are text. */
export type ToolResult = {
  text: string;
  content: { type: string; text?: string; data?: string; mimeType?: string; uri?: string; resource?: unknown }[];
};`;

/** By the name that each is exported under. A tool whose own name will do keeps it. */
export function exportedTools(tools: Tool[]): Map<string, Tool> {
  const rank = ({ name }: Tool): string => `${identifier(name) === name ? 0 : 1}${name}`;
  const exported = new Map<string, Tool>();
  for (const tool of tools.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))) {
    let name = identifier(tool.name);
    while (exported.has(name)) name += "_";
    exported.set(name, tool);
  }
  return exported;
}

function hintsOf({ annotations = {} }: Tool): string[] {
  if (annotations.destructiveHint && !annotations.readOnlyHint)
    return ["// The server says that this can destroy data."];
  if (!annotations.readOnlyHint) return [];
  return [
    "// The server says that this only reads. If you agree that it is harmless, uncomment:",
    "// { benign: true },",
  ];
}

function effectOf({ name: server, redact }: Imported, name: string, tool: Tool): string {
  const { inputSchema, outputSchema, description = "" } = tool;
  const hasInput = takesInput(inputSchema);
  const result = outputSchema ? `${name}_result` : "ToolResult";
  const given = [quoted(tool.name), quoted(pinOf(tool)), ...(hasInput ? ["input"] : [])];
  return [
    ...(hasInput ? [`export type ${name}_input = ${typeOf(inputSchema, redact)};`] : []),
    ...(outputSchema ? [`export type ${result} = ${typeOf(outputSchema, redact)};`] : []),
    ...comment(redact(description)),
    `export const ${name} = effect(`,
    `  "${identifier(server)}.${name}",`,
    `  async (${hasInput ? `input: ${name}_input${needsInput(inputSchema) ? "" : " = {}"}` : ""}): Promise<${result}> =>`,
    `    server.call(${given.join(", ")}),`,
    ...hintsOf(tool).map((line) => `  ${line}`),
    ");",
  ].join("\n");
}

export function layerOf(imported: Imported): string {
  const { name, config, tools } = imported;
  const head = `// A trusted layer for the MCP server ${quoted(name)}. Review it before use, and delete each tool that programs should
// not have. The comments on tools and properties are the server's words, and a model will read them.
import { effect } from "ts-surety";
import { importedServer } from "ts-surety/mcp";

const server = importedServer(new URL(${quoted(config)}, import.meta.url), ${quoted(name)});`;
  const effects = [...exportedTools(tools)].map(([exported, tool]) => effectOf(imported, exported, tool));
  const plain = tools.every(({ outputSchema }) => outputSchema) ? [] : [PLAIN_RESULT];
  const body = `${[head, ...plain, ...effects].join("\n\n")}\n`;
  return `// surety import, version 1: ${stampOf(body)}\n${body}`;
}

const stampOf = (body: string): string => sha256(body).slice(0, 32);

/** `current` was made from the same tools, whatever was done to it since. `stale` has never been touched. */
export function standingOf(existing: string, fresh: string): "current" | "stale" | "edited" {
  const text = existing.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const stamp = STAMP.exec(text)?.[1];
  if (stamp === STAMP.exec(fresh)![1]) return "current";
  return stamp === stampOf(text.replace(STAMP, "")) ? "stale" : "edited";
}

/** The exported names of the tools that `existing` does not call with their present schemas. */
export function newOrChanged(existing: string, tools: Tool[]): string[] {
  const calls = existing.replace(/\s/g, "").replaceAll("'", '"');
  const isCalled = (tool: Tool): boolean =>
    calls.includes(`${quoted(tool.name)},${quoted(pinOf(tool))}`.replace(/\s/g, "").replaceAll("'", '"'));
  return [...exportedTools(tools)].flatMap(([name, tool]) => (isCalled(tool) ? [] : name));
}
