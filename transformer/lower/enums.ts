// Enums, as the objects that the compiler makes of them.
import type * as TS from "typescript";
import { block, initialize, literal, number, read } from "../ir/build.js";
import type { Expr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { lowerKey } from "./keys.js";
import type { Unit } from "./unit.js";

export function lowerEnum(unit: Unit, node: TS.EnumDeclaration): Expr {
  const symbol = unit.project.checker.getSymbolAtLocation(node.name);
  const members = (symbol?.declarations?.filter(ts.isEnumDeclaration) ?? [node]).flatMap((each) => [...each.members]);
  const computed = members
    .filter((member) => !enumConstant(unit, member))
    .map((member) => unit.refuse(member, "an enum member that is not a constant", "Give it a constant value."));
  // A proof stops at the first, but the index must see what each of them does.
  if (computed[0]) return unit.purpose === "proof" ? computed[0] : block([], computed);
  const properties = members.flatMap((member) => {
    const key = lowerKey(unit, member.name);
    const value = enumConstant(unit, member)!;
    const isString = value.kind === "literal" && typeof value.value === "string";
    const forward = { kind: "value" as const, key, value };
    return isString ? [forward] : [forward, { kind: "value" as const, key: value, value: key }];
  });
  const object: Expr = { kind: "object", members: properties, span: unit.span(node.name) };
  const local = unit.variable(node.name);
  return local ? block([], [initialize(local, object), read(local)]) : object;
}

function enumConstant(unit: Unit, member: TS.EnumMember): Expr | undefined {
  const value = unit.project.checker.getConstantValue(member);
  if (value === undefined) return undefined;
  return typeof value === "string" ? literal(value) : number(value, unit.span(member));
}

/** The value of `Enum.Member` for a `const enum`, which has no object to look it up in. */
export function inlinedMember(unit: Unit, node: TS.AccessExpression): Expr | undefined {
  const owner = unit.project.names.resolve(node.expression);
  if (owner?.kind !== "declared" && owner?.kind !== "library") return undefined;
  const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
  if (!(owner.symbol.flags & ts.SymbolFlags.ConstEnum) || !("text" in key)) return undefined;
  const member = owner.symbol.exports?.get(ts.escapeLeadingUnderscores(String(key.text)))?.valueDeclaration;
  return member && ts.isEnumMember(member) ? enumConstant(unit, member) : undefined;
}
