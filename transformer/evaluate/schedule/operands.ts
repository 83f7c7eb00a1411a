// Takes the operands up to the last `await` out of an expression, so that what is left can be evaluated at once.
import type { Expr, LocalId } from "../../ir/nodes.js";

export interface Hoisted {
  /** In the order of evaluation, each with the variable that stands for it in `rest`. */
  readonly operands: readonly (readonly [LocalId, Expr])[];
  readonly rest: Expr;
}

/** Every node evaluates those of these that it has in this order. */
const FIELDS = `callee receiver home self object key left right operand iterable of
  args items parts members keys value`.split(/\s+/);
/** These are no expressions, but hold some. */
const HOLDERS = ["spread", "value", "getter", "setter"];

const waiting = new WeakMap<object, boolean>();

/** Whether a piece of IR has an `await` of its own. */
export function waits(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  if (!waiting.has(node)) {
    const { kind, awaits } = node as { kind?: string; awaits?: boolean };
    const inside = Object.entries(node).some(([key, part]) => key !== "fn" && key !== "types" && waits(part));
    waiting.set(node, kind === "await" || awaits === true || inside);
  }
  return waiting.get(node)!;
}

const hoists = new WeakMap<Expr, Hoisted>();
let variables = 0;

export function hoisted(expr: Expr): Hoisted {
  if (!hoists.has(expr)) hoists.set(expr, hoist(expr));
  return hoists.get(expr)!;
}

function hoist(expr: Expr): Hoisted {
  const operands: [LocalId, Expr][] = [];
  const variableFor = (operand: Expr): Expr => {
    operands.unshift([--variables, operand]);
    return { kind: "local", id: variables };
  };
  // What a spread or a template reads of its operand is read before the `await`.
  const early = (node: Expr): Expr => {
    if (expr.kind === "template") return variableFor({ ...expr, parts: [node] });
    if ((node.kind as string) !== "spread") return variableFor(node);
    const copy = expr.kind === "object" ? { ...expr, members: [node] } : { kind: "array", items: [node] };
    return { ...node, value: variableFor(copy as Expr) } as Expr;
  };
  /** From the last operand to the first. */
  const replaced = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.toReversed().map(replaced).reverse();
    const { kind } = (node ?? {}) as { kind?: string };
    if (!kind || ["hole", "function", "literal"].includes(kind)) return node;
    if (operands.length === 0 && !waits(node)) return node;
    const isPassed = kind === "spread" && operands.length > 0 && !waits(node);
    if (HOLDERS.includes(kind) && !isPassed) return within(node as object);
    return waits(node) ? variableFor(node as Expr) : early(node as Expr);
  };
  const within = (node: object): object => {
    const copy: Record<string, unknown> = { ...node };
    for (const field of FIELDS.toReversed()) if (field in copy) copy[field] = replaced(copy[field]);
    return copy;
  };
  const rest = within(expr) as Expr;
  return { operands, rest };
}
