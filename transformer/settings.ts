// Reads a file of settings that people edit and merge.
import fs from "node:fs";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** JSON, with comments and final commas. A field that is given twice is an error, since one would be dropped. */
export function readSettings(file: string): unknown {
  const text = new TextDecoder().decode(fs.readFileSync(file));
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) throw new Error(`It is not JSON: ${printParseErrorCode(first.error)} on line ${lineAt(first.offset)}.`);
  const again = repeatedKey(tree!);
  if (again) throw new Error(`"${again.value}" is given again on line ${lineAt(again.offset)}. Merge the two.`);
  // The parser's objects have no prototype.
  return structuredClone(getNodeValue(tree!));
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === "object" ? children.map((property) => property.children![0]!) : [];
  const again = keys.find((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
  return again ?? children.map(repeatedKey).find(Boolean);
}
