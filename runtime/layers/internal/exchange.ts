// What the http layer's effect does, given a URL that has been checked.
import { SuretyError } from "../../index.js";
import { demandLimits } from "./settings.js";
import { charsetOf, decodeBody, demandWhole } from "./text.js";

export interface Settings {
  /** For the whole exchange. 30 seconds by default. */
  timeoutMs?: number;
  /** After decompression. 10 MiB by default. */
  maxResponseBytes?: number;
  /** Credentials, by origin. They go to that origin alone, and entries never see them. */
  headers?: Record<string, Record<string, string>>;
}

export interface Options {
  /** Encoded and added to the URL, so any text may go here. */
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: string;
  /** A body that is not text, in place of `body`. */
  base64?: string;
  /** Gives the response's bytes in `base64`. Without it, a response that is not text is an error. */
  binary?: boolean;
}

export interface Reply {
  status: number;
  statusText?: string;
  /** With lower-case names. The values of a repeated header are joined by commas. */
  headers: Record<string, string>;
  /** Each Set-Cookie header by itself, since a cookie may hold a comma. */
  cookies?: string[];
  /** In the charset that the response declares, or else UTF-8. */
  body: string;
  /** With `binary`: the body's bytes. */
  base64?: string;
  /** With `binary`: why `body` is empty, if the bytes are not text. */
  notText?: string;
}

export interface Client {
  timeoutMs: number;
  maxResponseBytes: number;
  credentials: Map<string, Headers>;
}

/** Servers let these stand in for the host, method or path that a contract bounds. */
const OVERRIDES = /^(host|x-forwarded-host|x-http-method(-override)?|x-method-override|x-(original|rewrite)-url)$/;

/** No error here quotes a credential, as those of `URL` and `Headers` would. */
export function clientFor({ timeoutMs = 30_000, maxResponseBytes = 10 * 2 ** 20, headers = {} }: Settings): Client {
  demandLimits({ timeoutMs, maxResponseBytes });
  const credentials = new Map<string, Headers>();
  for (const [index, [key, fields]] of Object.entries(headers).entries()) {
    const { origin, href } = URL.canParse(key) ? new URL(key) : { origin: "", href: "" };
    if (href !== `${origin}/`)
      throw new TypeError(
        `Key ${index + 1} of the http layer's headers is not an origin, such as https://example.com.`,
      );
    const own = credentials.get(origin) ?? new Headers();
    for (const [name, value] of Object.entries(fields)) {
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`A header for ${origin} has an invalid name.`);
      if (!/^[\t -~\x80-\xff]+$/.test(String(value ?? "").trim()))
        throw new TypeError(`The ${name} header for ${origin} is empty, or holds a line break or other invalid text.`);
      own.set(name, String(value).trim());
    }
    credentials.set(origin, own);
  }
  return { timeoutMs, maxResponseBytes, credentials };
}

export async function exchange(client: Client, method: string, url: string, options: Options = {}): Promise<Reply> {
  const target = withQuery(url, options.query ?? {});
  const headers = new Headers(options.headers);
  const override = [...headers.keys()].find((name) => OVERRIDES.test(name));
  if (override) throw new SuretyError("argument", `http.request does not send ${override}. Change the URL or method.`);
  client.credentials.get(target.origin)?.forEach((value, name) => headers.set(name, value));

  const signal = AbortSignal.timeout(client.timeoutMs);
  const body = bodyOf(options, headers);
  const response = await globalThis.fetch(target, { method, headers, body, redirect: "manual", signal });
  const bytes = await bytesOf(response, target.origin, client.maxResponseBytes);
  const { status, statusText } = response;
  const { text, charset } = decodeBody(bytes, response.headers.get("content-type"));
  const notText = `The response from ${target.origin}, with status ${status}, is not ${charset.toUpperCase()} text.`;
  if (text === undefined && !options.binary) throw new Error(`${notText} Pass \`binary: true\` to get its bytes.`);
  return {
    status,
    statusText,
    headers: Object.fromEntries([...response.headers.keys()].map((name) => [name, response.headers.get(name)!])),
    cookies: response.headers.getSetCookie(),
    body: text ?? "",
    ...(options.binary && { base64: bytes.toString("base64") }),
    ...(text === undefined && { notText }),
  };
}

/** Leaves the URL's own query as it is spelled, on which a signature may depend. `searchParams` would respell it. */
function withQuery(url: string, query: Record<string, string>): URL {
  demandWhole("The query", ...Object.entries(query).flat());
  const added = String(new URLSearchParams(query));
  const target = new URL(url);
  if (added) target.search = `${target.search ? `${target.search}&` : "?"}${added}`;
  return target;
}

function bodyOf({ body, base64 }: Options, headers: Headers): string | Buffer | undefined {
  if (base64 !== undefined) {
    if (body !== undefined) throw new SuretyError("argument", "http.request takes body or base64, and not both.");
    if (!/^[\w+/\s-]*(=\s*){0,2}$/.test(base64))
      throw new SuretyError("argument", "The request's base64 is not base64.");
    return Buffer.from(base64, "base64");
  }
  demandWhole("The request's body", body);
  const charset = charsetOf(headers.get("content-type"));
  if (body && charset !== "utf-8" && (charset.startsWith("utf-16") || /\P{ASCII}/u.test(body)))
    throw new SuretyError("argument", `A body is sent as UTF-8, and this one declares ${charset}. Send it as bytes.`);
  return body;
}

async function bytesOf(response: Response, origin: string, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limit) throw new Error(`The response from ${origin} is over maxResponseBytes, which is ${limit}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
