// A predicate is impure if it can answer differently for the same call. The monitor and the proof could then disagree.
import { reach } from "../evaluate/data/reach.js";
import type { Machine } from "../evaluate/machine.js";
import type { Value } from "../evaluate/values/types.js";
import type { Expr, GlobalId, Span } from "../ir/nodes.js";

const CLOCKS_AND_DICE = new Set(["Math.random", "Date.now", "performance.now", "crypto.randomUUID"]);

/** The first thing that the function, or one that it mentions, reads and that can change. */
export function impurityIn(m: Machine, predicate: Value): { what: string; span: Span } | undefined {
  const pending: unknown[] = [...reach(m, [predicate]).alts].flatMap((alt) => (alt.kind === "closure" ? [alt.fn] : []));
  const seen = new Set<GlobalId>();
  for (const item of pending) {
    if (typeof item !== "object" || item === null) continue;
    const node = item as Expr;
    // An effect's resolvers may read anything, and are no part of a predicate that names the effect.
    if (node.kind === "effect" || node.kind === "adopt") continue;
    if (node.kind === "global" && !seen.has(node.id)) {
      seen.add(node.id);
      const { init, name } = m.program.global(node.id);
      if (!init) return { what: `\`${name}\`, which can change`, span: node.span };
      pending.push(init);
    }
    const source = changingBuiltin(node);
    if (source) return source;
    pending.push(...Object.values(node));
  }
  return undefined;
}

function changingBuiltin(node: Expr): { what: string; span: Span } | undefined {
  if (node.kind === "new" && node.callee.kind === "builtin" && node.callee.name === "Date" && node.args.length === 0)
    return { what: "`new Date()`", span: node.span };
  if ((node.kind !== "invoke" && node.kind !== "get") || node.object.kind !== "builtin") return undefined;
  const name = `${node.object.name}.${node.key.kind === "literal" ? node.key.value : ""}`;
  return CLOCKS_AND_DICE.has(name) ? { what: `\`${name}\``, span: node.span } : undefined;
}
