#!/usr/bin/env node
// The `surety` command. A command's code, and with it TypeScript, is loaded only when it runs.
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";
import { hasProver, VERSION } from "../transformer/version.js";
import { UsageError, type Command } from "./command.js";

const COMMANDS = new Map<string, [summary: string, load: () => Promise<Command>]>([
  ["init", ["Set up a project, with a first layer and entry", () => import("./init.js")]],
  ["doctor", ["Explain why a build would carry no receipts", () => import("./doctor.js")]],
  ["build", ["Prove and compile, as tspc does, on any TypeScript", () => import("./build.js")]],
  ["check", ["Prove every entry of a project, without emitting", () => import("./check.js")]],
  ["test", ["Hold entries to the verdicts in their // expect comments", () => import("./test.js")]],
  ["explain", ["Show what one entry's proof rests on", () => import("./explain.js")]],
  ["lint", ["Check the trusted layers, and find effects called outside any entry", () => import("./lint.js")]],
  [
    "suggest",
    ["Draft the options and layers that a service needs, or a file's guarantees", () => import("./suggest.js")],
  ],
  ["import", ["Write a trusted layer for each MCP server of a configuration", () => import("./import.js")]],
  ["run", ["Prove a program, get it approved, and execute it in a sandbox", () => import("./run.js")]],
  ["approve", ["Serve the page where a person approves programs", () => import("./approve.js")]],
  ["mcp", ["Offer proving and running to a model, over MCP", () => import("./mcp.js")]],
  ["verify", ["Check a build against its attestation before deploying it", () => import("./verify.js")]],
  ["diff", ["Show how the guarantees of two builds differ", () => import("./diff.js")]],
  ["keygen", ["Make a key pair for signing builds", () => import("./keygen.js")]],
  ["ledger", ["Show what limits across runs have used, or release a reservation", () => import("./ledger.js")]],
]);

const HELP = `Usage: surety COMMAND [options]

${[...COMMANDS].map(([name, [summary]]) => `  ${name.padEnd(9)}${summary}`).join("\n")}

  -h, --help     Show this, or a command's options
  -v, --version  Show the version`;

async function main([name, ...args]: string[]): Promise<number> {
  if (name === "--help" || name === "-h") return print(HELP);
  if (name === "--version" || name === "-v") return print(VERSION);
  const load = COMMANDS.get(name ?? "")?.[1];
  if (!load) return complain(name === undefined ? "Name a command." : `There is no command "${name}".`, HELP);
  const command = await load().catch((error: NodeJS.ErrnoException) => {
    if (!error.code?.endsWith("MODULE_NOT_FOUND") || hasProver()) throw error;
  });
  if (!command) return complain(`Only the runtime is installed here, and "${name}" needs the whole of ts-surety.`);
  if (args.includes("--help") || args.includes("-h")) return print(command.usage);
  try {
    return await command.run(args);
  } catch (error) {
    if (error instanceof ConfigurationError) return complain(error.message);
    const { code, message } = error as NodeJS.ErrnoException;
    if (error instanceof UsageError || code?.startsWith("ERR_PARSE_ARGS")) return complain(message, command.usage);
    throw error;
  }
}

function print(text: string): number {
  console.log(text);
  return 0;
}

function complain(message: string, usage?: string): number {
  console.error(`surety: ${printable(message)}${usage ? `\n\n${usage}` : ""}`);
  return 2;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    console.error("surety failed:", error);
    process.exitCode = 1;
  },
);
