// A few connections to a mail server, shared by the messages in hand, and closed when there are none.
import type { Transporter } from "nodemailer";
import { peer } from "./peer.js";

type Mail = Parameters<Transporter["sendMail"]>[0];
export type Mailer = (mail: Mail) => Promise<{ accepted?: unknown[]; rejected?: unknown[] }>;

const MAX_CONNECTIONS = 5;
/** Long enough for a loop to reuse a connection, and short enough not to hold up the end of the process. */
const LINGER_MS = 500;

export function mailerFor(url: string, timeoutMs: number): Mailer {
  let transport: Transporter | undefined;
  let sending = 0;
  let closing: NodeJS.Timeout | undefined;
  const close = (): void => {
    transport?.close();
    transport = undefined;
  };
  return async (mail) => {
    const { createTransport } = await peer("nodemailer", import("nodemailer"));
    transport ??= createTransport({
      url,
      requireTLS: hasLogin(url),
      pool: true,
      maxConnections: MAX_CONNECTIONS,
      // A message whose connection was lost may have arrived, and a second try would be a send that nothing counts.
      maxRequeues: 0,
      connectionTimeout: timeoutMs,
      greetingTimeout: timeoutMs,
      socketTimeout: timeoutMs,
    });
    clearTimeout(closing);
    sending++;
    try {
      return await transport.sendMail({ ...mail, disableFileAccess: true, disableUrlAccess: true });
    } finally {
      if (--sending === 0) closing = setTimeout(close, LINGER_MS);
    }
  };
}

function hasLogin(url: string): boolean {
  // The parser's own error would quote the password.
  if (!/^smtps?:\/\//i.test(url) || !URL.canParse(url))
    throw new Error("The email layer's url is not an smtp:// or smtps:// URL. Escape its password, if it has one.");
  const { username, password, searchParams } = new URL(url);
  return Boolean(username || password) || [...searchParams.keys()].some((name) => name.startsWith("auth"));
}
