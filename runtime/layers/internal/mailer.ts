// A few connections to a mail server, shared by the messages in hand, and closed when there are none.
import type { Transporter } from "nodemailer";
import { loadNodemailer } from "./peer.js";

type Mail = Parameters<Transporter["sendMail"]>[0];
export type Mailer = (mail: Mail) => Promise<{ accepted?: unknown[]; rejected?: unknown[] }>;

const MAX_CONNECTIONS = 5;
/** Long enough for a loop to reuse a connection, and short enough not to hold up the end of the process. */
const LINGER_MS = 500;
const LAXER = ["ignoreTLS", "opportunisticTLS"];

export function mailerFor(url: string, timeoutMs: number): Mailer {
  let transport: Transporter | undefined;
  let sending = 0;
  let closing: NodeJS.Timeout | undefined;
  const close = (): void => {
    transport?.close();
    transport = undefined;
  };
  return async (mail) => {
    const { createTransport } = await loadNodemailer();
    transport ??= createTransport(withOptions(url, timeoutMs));
    clearTimeout(closing);
    sending++;
    try {
      return await transport.sendMail({ ...mail, disableFileAccess: true, disableUrlAccess: true });
    } finally {
      if (--sending === 0) closing = setTimeout(close, LINGER_MS);
    }
  };
}

/** The options go in the URL, unless it sets them: an older nodemailer drops any that are given beside one. */
function withOptions(text: string, timeoutMs: number): string {
  // The parser's own error would quote the password.
  if (!/^smtps?:\/\//i.test(text) || !URL.canParse(text))
    throw new Error("The email layer's url is not an smtp:// or smtps:// URL. Escape its password, if it has one.");
  const url = new URL(text);
  const { username, password, searchParams } = url;
  const options = {
    requireTLS: Boolean(username || password) || [...searchParams.keys()].some((name) => name.startsWith("auth")),
    pool: true,
    maxConnections: MAX_CONNECTIONS,
    // A message whose connection was lost may have arrived, and a second try would be a send that nothing counts.
    maxRequeues: 0,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  };
  // An older nodemailer lets these overrule `requireTLS`.
  for (const name of options.requireTLS && searchParams.get("requireTLS") !== "false" ? LAXER : [])
    if (searchParams.has(name)) searchParams.delete(name);
  const added = Object.entries(options).filter(([name]) => !searchParams.has(name));
  url.search = [url.search.slice(1), ...added.map(([name, value]) => `${name}=${value}`)].filter(Boolean).join("&");
  return url.href;
}
