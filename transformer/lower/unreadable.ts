// For messages only: what, in the making of a variable whose value is not known, could not be read.
import type { Definition } from "../ir/definition.js";
import type { Expr, GlobalId, Node } from "../ir/nodes.js";

/** How many declarations are searched, nearest first. */
const MAX_DEFINITIONS = 32;

/** With `throughCalls`, also in the functions that its initialiser calls by name. */
export function unreadableIn(
  id: GlobalId,
  definition: (id: GlobalId) => Definition | undefined,
  throughCalls: boolean,
): Node<"unsupported"> | undefined {
  const called = new Set<GlobalId>();
  const ids = new Set([id]);
  for (const each of ids) {
    const init = definition(each)?.init;
    const pending: unknown[] = [init?.kind === "function" && called.has(each) ? init.fn.body : init];
    for (const part of pending) {
      if (typeof part !== "object" || part === null) continue;
      const node = part as Expr;
      if (node.kind === "unsupported") return node;
      if (node.kind === "global" && ids.size < MAX_DEFINITIONS) ids.add(node.id);
      if (node.kind === "call" && node.callee.kind === "global" && throughCalls) called.add(node.callee.id);
      if (node.kind !== "function" && node.kind !== "class") pending.push(...Object.values(node));
    }
  }
  return undefined;
}
