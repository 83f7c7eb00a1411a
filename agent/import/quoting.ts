// A server's words in TypeScript source. They stay words: none can end a comment, start a directive or hide in it.
import { showDatum } from "../../runtime/datum.js";
import { printable } from "../../transformer/report/catalogue.js";

/** What a layer, the module that is made of it, or the text around a program has a use for. */
const RESERVED = `await break case catch class const continue debugger default delete do else enum export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield arguments
  contracts effect exports guaranteed importedServer index module onlyEffects require server then unconstrained`.split(
  /\s+/,
);

/** Variation selectors and the like can spell words that a model reads, and a reviewer does not see. */
const visible = (text: string): string =>
  text.replace(/\p{Default_Ignorable_Code_Point}/gu, (each) => `\\u{${each.codePointAt(0)!.toString(16)}}`);

export const quoted = (value: string | number | boolean | null): string => visible(showDatum(value));

export const propertyName = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : quoted(name));

/** Letters, digits and `_`. A program may get it as a global, so it hides no global that a program can use. */
export function identifier(name: string): string {
  const plain = name.normalize("NFD").replace(/\p{M}/gu, "");
  const word = plain.replace(/\W+/g, "_").replace(/^(?![A-Za-z])/, "x");
  return RESERVED.includes(word) || (word in globalThis && word !== "fetch") ? `${word}_` : word;
}

/** As lines, of which there are none if there is nothing to say. No gap is so wide that it puts words out of sight. */
export function comment(text: string): string[] {
  const lines = text
    .trim()
    .split(/\r?\n/)
    .map((line) =>
      visible(printable(line.replaceAll("\t", "  ").trimEnd()))
        .replace(/(\s{16})\s+/g, "$1")
        .replaceAll("*/", "*\\/")
        .replace(/(?<!\w)@/g, "\\@"),
    );
  if (lines.length === 1) return lines[0] ? [`/** ${lines[0]} */`] : [];
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"];
}
