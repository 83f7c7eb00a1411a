// For messages only: how the program writes the arguments of a call.
import type { Argument, Expr, Local, Span } from "./nodes.js";
import { eachProperty } from "./walk.js";

/** The part at `path` of an argument, if that is a variable or a property of one. `code` is one global or entry. */
export function argumentAt(code: unknown, at: Span, path: readonly string[], index: number): string | undefined {
  const names = new Map<number, string>();
  let argument: Argument | undefined;
  eachProperty(code, (holder, key) => {
    if (key === "mutable") names.set((holder as unknown as Local).id, (holder as unknown as Local).name);
    const node = holder as Expr;
    if (key !== "args" || (node.kind !== "call" && node.kind !== "invoke")) return;
    const { file, start, length } = node.span;
    if (file === at.file && start === at.start && length === at.length) argument = node.args[index];
  });

  const spell = (node: Argument | undefined, keys: readonly string[]): string | undefined => {
    if (node?.kind === "object" && keys.length > 0) {
      const last = node.members.findLast(
        (member) => member.kind === "spread" || member.key.kind !== "literal" || member.key.value === keys[0],
      );
      return last?.kind === "value" && last.key.kind === "literal" ? spell(last.value, keys.slice(1)) : undefined;
    }
    if (node?.kind === "get" && node.key.kind === "literal")
      return spell(node.object, [String(node.key.value), ...keys]);
    const name = node?.kind === "local" ? names.get(node.id) : node?.kind === "global" && /#(\w+)$/.exec(node.id)?.[1];
    return name ? name + keys.map(accessOf).join("") : undefined;
  };
  return spell(argument, path);
}

export const accessOf = (key: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;

/** Equal for two spans of the same text. */
export const placeOf = ({ file, start, length }: Span): string => `${file}:${start}+${length}`;
