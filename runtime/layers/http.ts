// HTTP requests. A URL must be written so plainly that its text says where the request goes.
import { aborted } from "node:util";
import { allOf, calls, contract, effect, SuretyError, type Effect } from "../index.js";
import * as env from "./env.js";

export interface Settings {
  /** For the whole exchange. 30 seconds by default. */
  timeoutMs?: number;
  /** After decompression. 10 MiB by default. */
  maxResponseBytes?: number;
  /** Credentials, by origin. They go to that origin alone, and entries never see them. */
  headers?: Record<string, Record<string, string>>;
}

let settings: Settings = {};

/** Call at start-up. */
export function configure(next: Settings): void {
  settings = next;
}

export type Method = "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS";

export interface Options {
  /** Encoded and added to the URL, so any text may go here. */
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: string;
  /** A body that is not text, in place of `body`. */
  base64?: string;
}

export type { Reply as Response };
interface Reply {
  status: number;
  statusText?: string;
  /** With lower-case names. */
  headers: Record<string, string>;
  body: string;
  /** The body's bytes, if `body` does not spell them exactly. */
  base64?: string;
}

const ORIGIN = "https?://(?:[a-z0-9.-]+|\\[[0-9a-f:]+\\])(?::[0-9]+)?";
// No escape for a control character, `%`, `.`, `/` or `\`: a server that decoded one could leave the path's prefix.
const LETTER = "(?:[\\w~!$&'()*+,=:@-]|%[346-9A-Fa-f][0-9A-Fa-f]|%2[0-46-9A-Da-d]|%5[0-9ABD-Fabd-f])";
const SEGMENT = `/(?:\\.?${LETTER}(?:\\.|${LETTER})*)?`;
const PLAIN_ORIGIN = new RegExp(`^${ORIGIN}$`);
const PLAIN_URL = new RegExp(`^${ORIGIN}(?:(?:${SEGMENT})+(?:\\?[!-"$-~]*)?)?$`);

/** Whether a value is an HTTP(S) URL with a lower-case host, and no user, fragment, backslash or dot segment. */
export function isUrl(url: unknown): url is string {
  return typeof url === "string" && PLAIN_URL.test(url);
}

/** Whether a value is safe as one part of a URL's path: letters, digits, `_`, `-` and `.`, starting with no dot. */
export function isSegment(segment: unknown): segment is string {
  return typeof segment === "string" && /^[\w-][\w.-]*$/.test(segment);
}

/** Servers let these stand in for the host, method or path that a contract bounds. */
const OVERRIDES = /^(host|x-forwarded-host|x-http-method(-override)?|x-method-override|x-(original|rewrite)-url)$/;

/** Makes one request. A redirect is returned and not followed, so following it is a call that contracts see. */
export const request = effect(
  "http.request",
  async (method: Method, url: string, options?: Options): Promise<Reply> => {
    const { timeoutMs = 30_000, maxResponseBytes = 10 * 2 ** 20 } = settings;
    const target = new URL(url);
    for (const [name, value] of Object.entries(options?.query ?? {})) target.searchParams.append(name, value);
    const headers = new Headers(options?.headers);
    const override = [...headers.keys()].find((name) => OVERRIDES.test(name));
    if (override)
      throw new SuretyError("argument", `http.request does not send ${override}. Change the URL or method.`);
    for (const [name, value] of Object.entries(settings.headers?.[target.origin] ?? {})) headers.set(name, value);

    const signal = AbortSignal.timeout(timeoutMs);
    const sent = options?.base64 === undefined ? options?.body : Buffer.from(options.base64, "base64");
    const response = await globalThis.fetch(target, { method, headers, body: sent, redirect: "manual", signal });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > maxResponseBytes) {
        throw new Error(`The response from ${target.origin} is over maxResponseBytes, which is ${maxResponseBytes}.`);
      }
      chunks.push(chunk);
    }
    const received = Buffer.concat(chunks);
    const body = new TextDecoder().decode(received);
    const exact = received.equals(Buffer.from(body)) ? {} : { base64: received.toString("base64") };
    const { status, statusText } = response;
    return { status, statusText, headers: Object.fromEntries(response.headers), body, ...exact };
  },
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
  if (signal?.aborted) throw signal.reason;
  const named = Symbol.iterator in headers ? Object.fromEntries(new Headers(headers)) : (headers as Options["headers"]);
  const options =
    body === null || typeof body === "string" ? { headers: named, body: body ?? undefined } : await encode(body, named);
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
  return { headers: Object.fromEntries(encoded.headers), base64 };
}

function responseOf({ status, statusText, headers, body, base64 }: Reply, redirect: string | undefined): Response {
  if (REDIRECTS.includes(status) && headers.location !== undefined && redirect !== "manual")
    throw new TypeError('fetch does not follow redirects. Pass `redirect: "manual"`, and fetch the location yourself.');
  if (!(status >= 200 && status <= 599)) throw new TypeError(`A Response cannot have the status ${status}.`);
  const bytes = base64 === undefined ? Buffer.from(body) : Buffer.from(base64, "base64");
  return new Response(BODILESS.includes(status) ? null : bytes, { status, statusText, headers });
}

const requests = calls(request);

function isAt(url: string, origin: string): boolean {
  return PLAIN_ORIGIN.test(origin) && (url === origin || url.startsWith(`${origin}/`));
}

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
      requests.notAfter(env.read, (_request, { args }) => variables.includes(args[0])),
      requests.notAfter(env.readOptional, (_request, { args }) => variables.includes(args[0])),
    ),
  { says: (variables) => `Makes no request once it has read ${variables.join(", ")} from the environment` },
);
