// A configuration file as text. TypeScript reads UTF-16 after a byte order mark, and otherwise UTF-8.
import fs from "node:fs";
import { shown } from "../../transformer/files.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";

interface ConfigText {
  text: string;
  /** Gives the bytes of a new text, with the file's encoding and its mark. */
  encode(text: string): Buffer;
}

const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, "utf16le");

const ENCODINGS: [label: string, encode: ConfigText["encode"]][] = [
  ["utf-16le", utf16],
  ["utf-16be", (text) => utf16(text).swap16()],
  ["utf-8", (text) => Buffer.from(`\uFEFF${text}`)],
  ["utf-8", (text) => Buffer.from(text)],
];

/** Refuses a file that could not be written back as it was. */
export function readConfigText(file: string): ConfigText {
  const bytes = fs.readFileSync(file);
  for (const [label, encode] of ENCODINGS) {
    const text = new TextDecoder(label).decode(bytes);
    if (encode(text).equals(bytes)) return { text, encode };
  }
  const message = `${shown(file)} is neither UTF-8 nor UTF-16. Save it as one of those, and run this again.`;
  throw new ConfigurationError("setup", message);
}
