// Walks IR as the JSON that it is, so that no kind of node can be forgotten.
import type { GlobalId, Span } from "./nodes.js";

/** Calls `visit` with each property of each node of some IR, which it may replace. */
export function eachProperty(ir: unknown, visit: (node: Record<string, unknown>, key: string) => void): void {
  const pending = [ir];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== "object" || node === null) continue;
    const holder = node as Record<string, unknown>;
    for (const key in holder) {
      pending.push(holder[key]);
      visit(holder, key);
    }
  }
}

export function mentionedGlobals(ir: unknown): GlobalId[] {
  const ids: GlobalId[] = [];
  eachProperty(ir, (node, key) => {
    if (isGlobalId(node, key)) ids.push(node[key] as GlobalId);
  });
  return ids;
}

/** A place in the text that some IR was lowered from. */
export function someSpan(ir: unknown): Span | undefined {
  let span: Span | undefined;
  eachProperty(ir, (node, key) => key === "span" && (span ??= node[key] as Span));
  return span;
}

export function isGlobalId(node: Record<string, unknown>, key: string): boolean {
  const isId = key === "id" ? node.kind === "global" || node.kind === "assignGlobal" : ID_FIELDS.includes(key);
  return isId && typeof node[key] === "string";
}

const ID_FIELDS = ["global", "policies"];
