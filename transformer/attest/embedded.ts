// Finds the receipts in JavaScript. An entry of an installed or bundled package is in no attestation that the gate
// reads, but it runs only with a receipt, so a policy can still be held to it.
import fs from "node:fs";
import { attempt } from "../attempt.js";
import { parseReceipt, type AttestedReceipt } from "./attestation.js";

/** A receipt's first field is `assumptions`. A minifier may change the quotes around it. */
const LITERAL = /(['"`])(\{\\?"assumptions\\?":(?:\\[^]|[^\\])*?)\1/g;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]+)\}|([^]))/gi;

export function embeddedReceipts(file: string): AttestedReceipt[] {
  return [...fs.readFileSync(file, "utf8").matchAll(LITERAL)].flatMap(([, , literal]) => {
    const value = jsonIn(literal!);
    return value && "entry" in value ? [parseReceipt(value, file)] : [];
  });
}

function jsonIn(literal: string): object | undefined {
  const text = literal.replace(ESCAPE, (_, byte?: string, unit?: string, point?: string, character?: string) =>
    character === "\n" ? "" : (character ?? String.fromCodePoint(parseInt((byte ?? unit ?? point)!, 16))),
  );
  return attempt(() => JSON.parse(text) as object);
}
