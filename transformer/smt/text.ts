// Strings as SMT-LIB literals. One SMT character stands for one UTF-16 code unit, so lengths and indices are JavaScript's.

/** Escapes the quote, the backslash and all but printable ASCII, so that no text can end the literal or spell an escape. */
export function stringLiteral(text: string): string {
  return `"${text.replace(/[^ -~]|["\\]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`)}"`;
}

/** The text of a literal, given with its quotes. A backslash that starts no escape stands for itself. */
export function parseStringLiteral(literal: string): string {
  if (literal.length < 2 || !literal.startsWith('"') || !literal.endsWith('"')) {
    throw new Error(`Not an SMT-LIB string literal: ${JSON.stringify(literal)}`);
  }
  return literal
    .slice(1, -1)
    .replace(/""|\\u\{([0-2]?[\da-fA-F]{1,4})\}|\\u([\da-fA-F]{4})/g, (_, braced?: string, bare?: string) => {
      const digits = braced ?? bare;
      return digits === undefined ? '"' : String.fromCodePoint(parseInt(digits, 16));
    });
}
