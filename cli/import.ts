import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { readServer, type Server, serverNames } from "../agent/import/config.js";
import { connect, failure, toolsOf } from "../agent/import/connection.js";
import { layerOf, newOrChanged, standingOf } from "../agent/import/layer.js";
import { identifier } from "../agent/import/quoting.js";
import { messageOf } from "../runtime/error.js";
import { findUp, readJson, realPath, relativePath, writeAtomically } from "../transformer/files.js";
import { ConfigurationError, plural, printable } from "../transformer/report/catalogue.js";
import { UsageError } from "./command.js";
import { exitSoon } from "./hosting.js";

export const usage = `Usage: surety import FILE [--out FOLDER] [--server NAME]

Starts or reaches each server of an mcpServers file, and writes a trusted layer for it, for you to review.
A layer that you have edited is kept, and its new text is put beside it.

  --out     The folder for the layers. Default: trusted
  --server  Import only this server. Repeatable

Exit 0: the layers are up to date. Exit 1: a server failed, or a layer needs merging. Exit 2: usage or configuration.`;

const OPTIONS = { out: { type: "string", default: "trusted" }, server: { type: "string", multiple: true } } as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [config] = positionals;
  if (!config || positionals.length > 1) throw new UsageError("Name one mcpServers file.");
  const all = serverNames(config);
  const names = values.server ?? all;
  if (all.length === 0) throw new ConfigurationError("option", `${config} lists no server.`);
  for (const name of names) {
    if (!all.includes(name)) throw new UsageError(`${config} has no server "${name}". It has: ${all.join(", ")}.`);
    const twin = all.find(
      (other) => other !== name && identifier(other).toLowerCase() === identifier(name).toLowerCase(),
    );
    if (twin !== undefined)
      throw new ConfigurationError("option", `The servers "${name}" and "${twin}" would share a layer. Rename one.`);
  }

  let code = 0;
  for (const name of names) {
    try {
      if (!(await importServer(config, name, values.out))) code = 1;
    } catch (error) {
      console.error(`surety: ${printable(messageOf(error))}`);
      code = 1;
    }
  }
  exitSoon();
  return code;
}

/** None of `surety mcp` itself, which may well be in the same file. */
async function listed(server: Server): Promise<Tool[]> {
  const client = await connect(server.address);
  try {
    const hasTools = client.getServerCapabilities()?.tools && client.getServerVersion()?.name !== "ts-surety";
    const tools = hasTools ? await toolsOf(client) : [];
    const twice = tools.find((tool) => tools.find(({ name }) => name === tool.name) !== tool);
    if (twice) throw new Error(`It lists two tools named ${JSON.stringify(twice.name)}.`);
    return tools;
  } finally {
    void client.close();
  }
}

/** A layer is an ES module, since it finds the file of servers by its own place. */
function layerFile(folder: string, name: string): string {
  const [plain, esm] = [".ts", ".mts"].map((extension) => path.join(folder, identifier(name) + extension));
  const owner = findUp(path.resolve(folder), "package.json");
  const isCommonJs = owner && (readJson(path.join(owner, "package.json")) as { type?: string }).type !== "module";
  return [plain!, esm!].find(fs.existsSync) ?? (isCommonJs ? esm! : plain!);
}

/** Says whether the layer is now up to date. */
async function importServer(config: string, name: string, folder: string): Promise<boolean> {
  const say = (text: string): void => console.log(printable(`${name}: ${text}`));
  const server = readServer(config, name);
  const tools = await listed(server).catch((error: unknown) => Promise.reject(failure(name, server, error)));
  if (tools.length === 0) return (say("no tools to import."), true);

  fs.mkdirSync(folder, { recursive: true });
  const file = layerFile(folder, name);
  const place = path.join(realPath(path.dirname(config)), path.basename(config));
  const url = relativePath(path.dirname(realPath(path.join(realPath(folder), path.basename(file)))), place);
  const text = layerOf({
    name,
    config: url.split("/").map(encodeURIComponent).join("/"),
    tools,
    redact: server.redact,
  });
  const existing = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  const standing = existing === undefined ? "stale" : standingOf(existing, text);
  const differing = existing === undefined ? [] : newOrChanged(existing, tools);
  const news = differing.length > 0 ? ` New, changed or left out: ${differing.join(", ")}.` : "";

  if (standing === "current") say(`${file} is up to date.`);
  else if (standing === "stale") {
    writeAtomically(realPath(file), text);
    say(`wrote ${file}, with ${plural(tools.length, "tool")}.${news} Review it before use.`);
  } else {
    writeAtomically(`${file}.new`, text);
    say(
      `kept your edits in ${file}.${news} Take what you want from ${file}.new, with its first line, and delete that.`,
    );
  }
  return standing !== "edited";
}
