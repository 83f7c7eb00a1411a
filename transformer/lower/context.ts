// `new AsyncLocalStorage()`, as an object whose store can be read and not replaced.
import type * as TS from "typescript";
import { literal, unsupported } from "../ir/build.js";
import type { Expr, Member } from "../ir/nodes.js";
import { uncheckedType } from "./types.js";
import type { Unit } from "./unit.js";

const REFUSED = ["run", "enterWith", "exit", "disable", "withScope"];

export function lowerContext(unit: Unit, node: TS.NewExpression): Expr {
  const { project } = unit;
  const span = unit.span(node);
  const [stored] = project.checker.getTypeArguments(project.checker.getTypeAtLocation(node) as TS.TypeReference);
  const self = unit.fresh("this");
  const member = (kind: Member["kind"], name: string, value: Expr): Member => {
    const body: Expr = { kind: "return", value };
    const fn = { name, params: [], self, captures: [], body, async: false, generator: false, span };
    return { kind, key: literal(name), value: { kind: "function", fn } };
  };
  const type = stored ? uncheckedType(project, stored) : ({ kind: "unknown" } as const);
  const instead = "Set the store up outside the entry. Inside it, `getStore` can be called.";
  const members = [
    member("value", "getStore", { kind: "store", of: { kind: "local", id: self.id }, type }),
    ...REFUSED.map((name) => member("value", name, unsupported(`\`${name}\` of an AsyncLocalStorage`, instead, span))),
  ];
  const options = (node.arguments ?? []).map((argument) => unit.expr(argument));
  return { kind: "block", locals: [], body: [...options, { kind: "object", members, span }] };
}
