// Tests and short-circuit operators, with the tallies that steer unrolling.
import type { Expr, Node } from "../../ir/nodes.js";
import { not } from "../../smt/logic.js";
import { isConstant, type Term, TRUE } from "../../smt/term.js";
import { narrowed } from "../data/memory.js";
import type { Frame, Machine } from "../machine.js";
import type { Value } from "../values/types.js";
import { flatMap, keep, literal, only, sole } from "../values/value.js";
import { isNullish, isTruthy } from "./convert.js";

const jumpy = new WeakMap<object, boolean>();

/** Whether a piece of IR has a `break`, `return` or `throw` of its own. */
function mayJump(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { kind } = node as { kind?: string };
  if (kind === "function" || kind === "class") return false;
  if (!jumpy.has(node))
    jumpy.set(node, kind === "break" || kind === "return" || kind === "throw" || Object.values(node).some(mayJump));
  return jumpy.get(node)!;
}

const isLiteral = (expr: Expr): boolean =>
  expr.kind === "literal" || (expr.kind === "unary" && isLiteral(expr.operand));

/** Keeps the tallies that tell loops and recursion whether known values are steering them. */
export function decide(
  m: Machine,
  frame: Frame,
  condition: Term,
  test: Expr,
  arms: readonly (Expr | undefined)[],
): Term {
  const known = m.simplify(condition);
  if (!isConstant(known)) m.count.forks++;
  else if (isConstant(condition) && !isLiteral(test)) {
    if (!frame.inPrelude) m.count.decisions++;
    if (mayJump(arms[known === TRUE ? 1 : 0])) frame.decisions++;
  }
  return known;
}

const withoutNullish = (value: Value): Value => keep(value, ({ kind }) => kind !== "undefined" && kind !== "null");

export function logical(m: Machine, { operator, left, right }: Node<"logical">, frame: Frame): Value {
  const value = m.semantics.evaluate(m, left, frame);
  const holds = decide(m, frame, operator === "??" ? not(isNullish(value)) : isTruthy(m, value), left, []);
  const second = (): Value => {
    const result = m.semantics.evaluate(m, right, frame);
    const alt = sole(result);
    if (right.kind === "binary" && !frame.inPrelude && alt?.kind === "boolean" && isConstant(alt.term))
      m.count.decisions++;
    return result;
  };
  const known = (truth: boolean): Value =>
    flatMap(value, (alt) => (alt.kind === "boolean" ? literal(truth) : only(alt)));
  if (operator === "&&") return m.branch(holds, second, () => narrowed(m, known(false)));
  return m.branch(holds, () => withoutNullish(narrowed(m, operator === "||" ? known(true) : value)), second);
}
