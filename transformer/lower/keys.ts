// Property keys.
import type * as TS from "typescript";
import { literal } from "../ir/build.js";
import type { Expr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import type { Unit } from "./unit.js";

export function lowerKey(unit: Unit, name: TS.PropertyName): Expr {
  if (ts.isComputedPropertyName(name)) return unit.expr(name.expression);
  if (ts.isPrivateIdentifier(name)) return unit.project.privateKey(name);
  return literal(ts.isBigIntLiteral(name) ? BigInt(name.text.slice(0, -1)).toString() : name.text);
}

export function accessedKey(unit: Unit, node: TS.AccessExpression): Expr {
  return ts.isPropertyAccessExpression(node) ? lowerKey(unit, node.name) : unit.expr(node.argumentExpression);
}
