// HTTP requests. A URL must be written so plainly that its text says where the request goes.
import { aborted } from "node:util";
import { allOf, calls, contract, effect, type Effect } from "../index.js";
import * as env from "./env.js";
import { type Client, clientFor, exchange, type Options, type Reply, type Settings } from "./internal/exchange.js";
import { isAt, isUrl } from "./internal/urls.js";
import { isAnyOf } from "./internal/variables.js";

export { isAt, isUrl };
export type { Options, Reply as Response, Settings };

let client: Client | undefined;

/** Call at start-up. */
export function configure(settings: Settings): void {
  client = clientFor(settings);
}

export type Method = "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS";

/** Whether a value is safe as one part of a URL's path: letters, digits, `_`, `-` and `.`, starting with no dot. */
export function isSegment(segment: unknown): segment is string {
  return typeof segment === "string" && /^[\w-][\w.-]*$/.test(segment);
}

/** Makes one request. A redirect is returned and not followed, so following it is a call that contracts see. */
export const request = effect(
  "http.request",
  async (method: Method, url: string, options?: Options): Promise<Reply> =>
    exchange(client ?? clientFor({}), method, url, options),
  {
    requires: (_method, url) => isUrl(url),
    identifiers: { URL: { of: (_method, url) => url, quiet: "A server answers for any path; the status tells." } },
  },
);

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const REDIRECTS = [301, 302, 303, 307, 308];
const BODILESS = [204, 205, 304];

/**
 * Stands in for the global `fetch`, as one call of `request`. It rejects a URL that `isUrl` does not accept, and a
 * redirect unless `redirect` is "manual": following one would go where no contract has looked.
 */
export async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const url = String(input);
  const { method = "GET", headers = {}, body = null, redirect, signal } = init ?? {};
  if (!isUrl(url))
    throw new TypeError("fetch takes a plain URL: see `isUrl`. Escape each part with encodeURIComponent.");
  if (init?.integrity || init?.dispatcher) throw new TypeError("fetch cannot honour `integrity` or `dispatcher`.");
  if (signal?.aborted) throw signal.reason;
  const named = Symbol.iterator in headers ? Object.fromEntries(new Headers(headers)) : (headers as Options["headers"]);
  const options =
    body === null || typeof body === "string"
      ? { headers: named, body: body ?? undefined, binary: true }
      : await encode(body, named);
  const pending = request((METHODS.includes(method) ? method : method.toUpperCase()) as Method, url, options);
  if (signal) {
    await Promise.race([pending, aborted(signal, pending)]);
    if (signal.aborted) throw signal.reason;
  }
  return responseOf(await pending, redirect);
}

/** As the platform would send a form, a blob or bytes. */
async function encode(body: NonNullable<RequestInit["body"]>, headers: Options["headers"]): Promise<Options> {
  const encoded = new Response(body, { headers });
  const base64 = Buffer.from(await encoded.arrayBuffer()).toString("base64");
  return { headers: Object.fromEntries(encoded.headers), base64, binary: true };
}

function responseOf(reply: Reply, redirect: string | undefined): Response {
  const { status, headers } = reply;
  if (REDIRECTS.includes(status) && headers.location !== undefined && redirect !== "manual")
    throw new TypeError('fetch does not follow redirects. Pass `redirect: "manual"`, and fetch the location yourself.');
  if (!(status >= 200 && status <= 599)) throw new TypeError(`A Response cannot have the status ${status}.`);
  const clone = (): Response => readable(reply, clone);
  return clone();
}

function readable(reply: Reply, clone: () => Response): Response {
  const { status, statusText, headers, cookies = [], body, base64, notText } = reply;
  const bytes = base64 === undefined ? Buffer.from(body) : Buffer.from(base64, "base64");
  const response = new Response(BODILESS.includes(status) ? null : bytes, { status, statusText, headers });
  if (cookies.length > 1) {
    response.headers.delete("set-cookie");
    for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  }
  // The platform's own take every body for UTF-8, and replace what is not.
  const text = async (): Promise<string> => {
    await response.arrayBuffer();
    if (notText !== undefined) throw new TypeError(`${notText} Read it with arrayBuffer().`);
    return body;
  };
  const readers: { text: unknown; json: unknown; clone: unknown } = response;
  readers.text = text;
  readers.json = async (): Promise<unknown> => JSON.parse(await text());
  readers.clone = clone;
  return response;
}

const requests = calls(request);

function isBeneath(url: string, prefix: string): boolean {
  if (!isUrl(prefix)) return false;
  if (prefix.endsWith("/")) return url.startsWith(prefix);
  return url === prefix || url.startsWith(`${prefix}/`) || url.startsWith(`${prefix}?`);
}

/** An origin is a scheme, a host and perhaps a port, with no slash at the end. */
export const onlyOrigins = contract(
  "http.onlyOrigins",
  (origins: readonly string[]) => requests.every((_method, url) => origins.some((origin) => isAt(url, origin))),
  { says: (origins) => `Makes requests only to ${origins.join(", ")}` },
);

/** A prefix is a whole URL, and ends where a part of the path does: `/safe` does not allow `/safety`. */
export const onlyUnder = contract(
  "http.onlyUnder",
  (prefixes: readonly string[]) => requests.every((_method, url) => prefixes.some((prefix) => isBeneath(url, prefix))),
  { says: (prefixes) => `Makes requests only under ${prefixes.join(", ")}` },
);

export const onlyMethods = contract(
  "http.onlyMethods",
  (methods: readonly Method[]) => requests.every((method) => methods.includes(method)),
  { says: (methods) => `Makes only ${methods.join(", ")} requests` },
);

export const httpsOnly = contract(
  "http.httpsOnly",
  () => requests.every((_method, url) => url.startsWith("https://")),
  {
    says: () => "Makes requests only over HTTPS",
  },
);

export const atMost = contract("http.atMost", (n: number) => requests.count().atMost(n), {
  says: (n) => `Makes at most ${n} requests`,
});

/** `source` is any effect that reads something secret. */
export const noneAfter = contract("http.noneAfter", (source: Effect<never[], unknown>) => requests.notAfter(source), {
  says: (source) => `Makes no request once it has called ${source.effectName}`,
});

export const noneAfterSecrets = contract(
  "http.noneAfterSecrets",
  (variables: readonly string[]) =>
    allOf(
      requests.notAfter(env.read, (_request, { args }) => isAnyOf(args[0], variables)),
      requests.notAfter(env.readOptional, (_request, { args }) => isAnyOf(args[0], variables)),
    ),
  { says: (variables) => `Makes no request once it has read ${variables.join(", ")} from the environment` },
);
