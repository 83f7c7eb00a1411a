// Stands for an agent's host: it starts `surety mcp`, and hands it a program as a model would.
import fs from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "example", version: "1" });
const args = ["node_modules/ts-surety/dist/cli.cjs", "mcp", "--trusted", "./trusted", "--policy", "policy.json"];
await client.connect(new StdioClientTransport({ command: process.execPath, args, env: { PWD: process.cwd() } }));

const source = fs.readFileSync(process.argv[2], "utf8");
const guarantees = ['contracts.under(files.read_text_file, "path", ["notes"])'];
const { content, isError } = await client.callTool({ name: "run", arguments: { source, guarantees } });
console.log(content[0].text);
process.exitCode = isError ? 1 : 0;
await client.close();
