// How accounts and keys are written in the ledger.
import { createHash } from "node:crypto";

/** An index holds only so much of a row. */
const LONGEST = 200;

/**
 * Printable ASCII, which any database and terminal takes as it is. Two values are spelled alike only if a `Set` takes
 * them for one: a string is quoted, and one that is cut short ends in its digest, where any other ends in a quote.
 */
export function spell(value: unknown): string {
  if (Object(value) === value || typeof value === "symbol")
    throw new Error(`a key of type ${typeof value} means nothing to another run. Use a string or a number.`);
  const text = typeof value === "string" ? quote(value) : `${String(value)}${typeof value === "bigint" ? "n" : ""}`;
  return text.length <= LONGEST ? text : `${text.slice(0, 60)}...${createHash("sha256").update(text).digest("hex")}`;
}

export const quote = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
