// Reading and assigning local variables. Either throws before the variable's declaration has run.
import type { Node } from "../../ir/nodes.js";
import { load, narrowed, readCell, writeCell } from "../data/memory.js";
import { PLACES } from "../data/weak-updates.js";
import type { Frame, Machine } from "../machine.js";
import type { Address, Cell, Value } from "../values/types.js";
import { keep, when } from "../values/value.js";
import { isKind } from "./convert.js";

export function readLocal(m: Machine, bound: Address | Value): Value {
  const value = typeof bound === "number" ? readCell(m, bound) : narrowed(m, bound);
  if (!value.some(({ alt }) => alt.kind === "unset")) return value;
  m.failIf(when(value, (alt) => alt.kind === "unset"));
  return keep(value, (alt) => alt.kind !== "unset");
}

export function assignLocal(m: Machine, expr: Node<"assign" | "initialize">, frame: Frame): Value {
  const value = m.semantics.evaluate(m, expr.value, frame);
  const address = frame.env.get(expr.id) as Address;
  // This is a read: a task may get here only once the declaration has run.
  if (m.alive && expr.kind === "assign")
    m.failIf(isKind((load(m, { kind: "ref", address }, PLACES.variable) as Cell).value, "unset"));
  if (m.alive) writeCell(m, address, value);
  return value;
}
