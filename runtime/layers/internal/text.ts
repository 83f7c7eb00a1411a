// Between text and bytes, with nothing replaced. Left alone, Node puts U+FFFD for whatever it cannot convert.
import { isUtf8 } from "node:buffer";
import { SuretyError } from "../../index.js";

/** `what` names the bytes in the error, and `advice` says how to get them as they are. */
export function utf8Text(bytes: Buffer, what: string, advice: string): string {
  if (!isUtf8(bytes)) throw new Error(`${what} is not UTF-8 text. ${advice}`);
  return bytes.toString("utf8");
}

/** Refuses half of a surrogate pair, as `slice` leaves when it cuts an emoji. No encoding has bytes for one. */
export function demandWhole(what: string, ...texts: (string | undefined)[]): void {
  if (texts.some((text) => text !== undefined && /\p{Surrogate}/u.test(text)))
    throw new SuretyError("argument", `${what} holds half of a surrogate pair. Mend it with toWellFormed().`);
}

const MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** The encoding that a Content-Type declares. UTF-8 if it declares none that is known. */
export function charsetOf(contentType: string | null): string {
  try {
    return new TextDecoder(/;\s*charset\s*=\s*"?([^";\s]+)/i.exec(contentType ?? "")?.[1]).encoding;
  } catch {
    return "utf-8";
  }
}

/** The text of a body, unless it has none in its charset. As in a browser, a byte order mark outranks the header. */
export function decodeBody(bytes: Buffer, contentType: string | null): { text?: string; charset: string } {
  const start = bytes.toString("hex", 0, 3);
  const charset = Object.entries(MARKS).find(([mark]) => start.startsWith(mark))?.[1] ?? charsetOf(contentType);
  const decoder = new TextDecoder(charset, { fatal: true });
  try {
    // Unless they stream, some versions of Node read windows-1252 as Latin-1, and lose the euro sign.
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), charset };
  } catch {
    return { charset };
  }
}
