// Whether some code, if it runs, could change an object or a global, or hand an object to other code. An allowlist.
// What a function that it calls does is asked of that function.
import type { Argument, Expr } from "../../ir/nodes.js";
import { readsOnly } from "../../models/builtins.js";
import { keyOf } from "../../points-to/heap.js";

// prettier-ignore
const PASSIVE = new Set<string>([
  "literal", "bigint", "regexp", "local", "global", "builtin", "unread", "unsupported", "function",
  "block", "initialize", "assign", "unary", "logical", "step", "template", "get", "array", "hole", "value",
  "if", "label", "break", "loop", "return", "catch", "finally",
]);

/** Of the node itself, whatever is nested in it. */
export function acts(node: Expr): boolean {
  switch (node.kind) {
    case "binary":
      return node.operator === "instanceof";
    case "object":
      // A member may be called with the object as its `this`, as `toString` is, with no call in sight.
      return !isSelfContained(node);
    case "call":
      return node.receiver !== undefined || !givesNothing(node.args, builtinName(node.callee));
    case "invoke":
      return node.object.kind !== "builtin" || !givesNothing(node.args, `${node.object.name}.${keyOf(node.key)}`);
    case "new":
      return node.callee.kind !== "builtin" || !givesNothing(node.args);
    case "throw":
      return node.value.kind !== "new";
    default:
      return !PASSIVE.has(node.kind);
  }
}

function builtinName(node: Expr): string | undefined {
  return node.kind === "builtin" ? node.name : undefined;
}

function givesNothing(args: Argument[], builtin = ""): boolean {
  return readsOnly(builtin) === "primitive" || args.every(isPrimitive);
}

function isPrimitive({ kind }: { kind: string }): boolean {
  return ["literal", "bigint", "unary", "binary", "step", "template", "hole"].includes(kind);
}

function isSelfContained(node: Argument | { kind: "hole" }): boolean {
  if (node.kind === "array") return node.items.every(isSelfContained);
  if (node.kind === "object") return node.members.every(({ value }) => isSelfContained(value));
  return isPrimitive(node);
}
