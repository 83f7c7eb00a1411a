// Edits to JSON that keep its comments and its layout.
import { applyEdits, type JSONPath, modify, parse } from "jsonc-parser";

export function withValue(json: string, place: JSONPath, value: unknown, { isFirst = false } = {}): string {
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(
    json,
    modify(json, place, value, { formattingOptions, ...(isFirst && { getInsertionIndex: () => 0 }) }),
  );
}

/** Adds to a list. A new list hides the one from `extends`, so it repeats that. */
export function appended(json: string, place: JSONPath, item: unknown, inherited: unknown): string {
  const own = place.reduce((value, key) => value?.[key], parse(json));
  return Array.isArray(own)
    ? withValue(json, [...place, -1], item)
    : withValue(json, place, [...((inherited as unknown[]) ?? []), item], { isFirst: true });
}
