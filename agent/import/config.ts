// The usual file that lists an agent's MCP servers. It is read at each connection, so its secrets stay in it.
import path from "node:path";
import * as v from "valibot";
import { messageOf } from "../../runtime/error.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { readSettings } from "../../transformer/settings.js";

export type Address =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: URL; headers: Record<string, string> };

export interface Server {
  address: Address;
  /** Hides the values that may be secret, wherever a server or an error repeats them. */
  redact(text: string): string;
}

/** Anything shorter is a setting, such as `true`, and would blank out ordinary words. */
const SHORTEST_SECRET = 6;
/** A part of a URL's path that is this long may be a key. */
const KEY_IN_PATH = /[\w=%.~-]{16,}/g;
/** Most arguments are folders and the like, which a model must be told. These are not. */
const SECRET_OPTION = /^[\w-]*(?:token|key|secret|password|auth|header)s?(?:=|$)/i;

/** The parts of a URL that may be secret. */
function secretsInUrl(text: string): string[] {
  if (!URL.canParse(text) || !new URL(text).host) return [];
  const { username, password, pathname, search, searchParams } = new URL(text);
  const asWritten = search.split("&").map((pair) => pair.slice(pair.indexOf("=") + 1));
  return [password || username, ...(pathname.match(KEY_IN_PATH) ?? []), ...searchParams.values(), ...asWritten];
}

/** Those in `--token=VALUE`, in `--token VALUE` and in URLs. */
function secretsInArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const option = SECRET_OPTION.exec(arg)?.[0];
    if (option?.endsWith("=")) return arg.slice(option.length);
    return option?.startsWith("-") ? (args[index + 1] ?? []) : secretsInUrl(arg);
  });
}

// No message shows the value that it was given.
const text = v.string("It must be a string");
const table = v.record(
  text,
  v.pipe(v.union([v.string(), v.number(), v.boolean()], "It must be a string"), v.transform(String)),
  "It must be an object",
);
const EntrySchema = v.object(
  {
    type: v.optional(
      v.picklist(["stdio", "http", "streamable-http", "streamableHttp"], "Only stdio and streamable HTTP are spoken"),
    ),
    command: v.optional(text),
    args: v.optional(v.array(text, "It must be an array"), []),
    env: v.optional(table, {}),
    cwd: v.optional(text, "."),
    url: v.optional(text),
    headers: v.optional(table, {}),
  },
  "It must be an object",
);

function entriesIn(file: string): Map<string, unknown> {
  let settings: { mcpServers?: unknown; servers?: unknown } | null;
  try {
    settings = readSettings(file) as typeof settings;
  } catch (error) {
    throw new ConfigurationError("option", `${file} cannot be read: ${messageOf(error)}`);
  }
  const servers = settings?.mcpServers ?? settings?.servers;
  if (typeof servers !== "object" || servers === null || Array.isArray(servers))
    throw new ConfigurationError("option", `${file} has no "mcpServers" object.`);
  return new Map(Object.entries(servers).filter(([, entry]) => (entry as { disabled?: unknown })?.disabled !== true));
}

/** Those that are not disabled. */
export const serverNames = (file: string): string[] => [...entriesIn(file).keys()];

export function readServer(file: string, name: string): Server {
  const fail = (why: string): never => {
    throw new ConfigurationError("option", `The server ${JSON.stringify(name)} of ${file} ${why}.`);
  };
  const parsed = v.safeParse(EntrySchema, entriesIn(file).get(name) ?? fail("is missing or disabled"));
  if (!parsed.success)
    return fail(`is wrong at ${v.getDotPath(parsed.issues[0]) ?? "its top"}: ${parsed.issues[0].message}`);
  const { command, args, env, cwd, url, headers } = parsed.output;

  const secrets = new Set<string>();
  const secret = (value: string): string => {
    // A token often follows a word such as `Bearer`.
    for (const part of [value, value.split(" ").at(-1)!, ...secretsInUrl(value)])
      if (part.length >= SHORTEST_SECRET) secrets.add(part);
    return value;
  };
  const expand = (value: string): string => {
    const [asked] = /\$\{input:[^}]*\}/.exec(value) ?? [];
    if (asked) fail(`has ${asked}, which only an editor can ask for. Use a variable, as in \${NAME}`);
    return value.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_whole, variable: string, otherwise?: string) => {
      const set = process.env[variable];
      return secret(set || (otherwise ?? set ?? fail(`needs the variable ${variable}, which is not set`)));
    });
  };
  const expandAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, secret(expand(value))]));
  const redact = (words: string): string =>
    [...secrets].sort((a, b) => b.length - a.length).reduce((rest, each) => rest.replaceAll(each, "[hidden]"), words);

  if (command && !url) {
    const folder = path.resolve(path.dirname(file), expand(cwd));
    const address = { command: expand(command), args: args.map(expand), env: expandAll(env), cwd: folder };
    secretsInArguments(address.args).forEach(secret);
    return { address, redact };
  }
  if (command || !url) return fail('needs either a "command" or a "url"');
  const parsedUrl = URL.canParse(expand(url)) ? new URL(expand(url)) : undefined;
  if (!parsedUrl || !/^https?:$/.test(parsedUrl.protocol))
    return fail('needs a "url" that starts with https:// or http://');
  if (parsedUrl.username || parsedUrl.password) fail('has a login in its "url". Put that in "headers"');
  secretsInUrl(parsedUrl.href).forEach(secret);
  return { address: { url: parsedUrl, headers: expandAll(headers) }, redact };
}
