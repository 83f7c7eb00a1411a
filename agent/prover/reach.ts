// The code that can run in the sandbox: the program's own, and the helpers and constants of layers that it mentions.
import path from "node:path";
import type { Expr, Span } from "../../transformer/ir/nodes.js";
import { eachProperty } from "../../transformer/ir/walk.js";
import type { Proof } from "../../transformer/kernel/proof.js";
import type { FoundEntry } from "../../transformer/lower/index.js";
import { rowOf } from "../sandbox/builtins.js";
import type { Compiled } from "./compiled.js";

/** A use of something that the sandbox lacks. */
export interface Absent {
  name: string;
  span: Span;
}

function nameOf(node: Expr): string | undefined {
  if (node.kind === "builtin") return node.name.replace(/^globalThis\./, "");
  if ((node.kind !== "get" && node.kind !== "invoke") || node.key.kind !== "literal") return undefined;
  const owner = nameOf(node.object);
  return owner && `${owner}.${node.key.value}`.replace(/^globalThis\./, "");
}

/** Effects and contracts run on the host. */
function isHosts(node: Expr): boolean {
  if (node.kind === "effect" || node.kind === "adopt") return true;
  return node.kind === "call" && node.callee.kind === "api" && node.callee.name !== "guaranteed";
}

function identityOf(node: Expr): string | undefined {
  if (node.kind === "function") return `${node.fn.span.file}:${node.fn.span.start}`;
  return node.kind === "global" ? node.id : undefined;
}

/** `entries` are all of the program's own, and those of layers that it can call. */
export function reachOf(compiled: Compiled, roots: FoundEntry[]): { entries: FoundEntry[]; absent: Absent[] } {
  const { program, entries } = compiled.lowered;
  const absent: Absent[] = [];
  const met = new Set<string | undefined>();
  const parts = new Set<unknown>(roots.map(({ entry }) => entry.callee));
  for (const part of parts) {
    const node = part as Expr & { span: Span };
    if (isHosts(node)) continue;
    const row = rowOf(nameOf(node) ?? "");
    if (row?.by === "nobody") absent.push({ name: row.name, span: node.span });
    met.add(identityOf(node));
    const inner = [...Object.values(node), node.kind === "global" && program.global(node.id).init];
    for (const each of inner) if (typeof each === "object" && each !== null) parts.add(each);
  }
  met.delete(undefined);
  const isReached = ({ sourceFile, entry }: FoundEntry): boolean =>
    compiled.own.has(path.resolve(sourceFile.fileName)) ||
    (compiled.scope.trusted(sourceFile.fileName) && met.has(identityOf(entry.callee)));
  return { entries: entries.filter(isReached), absent };
}

/** The effects that cannot cross: those of clients and scopes, and those whose results hold a class that is absent. */
export function absentInEffects({ effects }: Proof): Absent[] {
  return effects.flatMap(({ name, result, sites, adopted }) => {
    if (adopted) return { name: `adopted clients or scopes, such as ${name}`, span: sites[0]! };
    const classes = new Set<string>();
    eachProperty(result?.isIgnored ? {} : (result?.type ?? {}), (node, key) => {
      if (key === "library" || (key === "name" && node.kind === "instance")) classes.add(String(node[key]));
    });
    const lacking = [...classes].filter((each) => each !== "Buffer" && rowOf(each)?.by === "nobody");
    return lacking.map((each) => ({ name: `${each}, which ${name} gives`, span: sites[0]! }));
  });
}
