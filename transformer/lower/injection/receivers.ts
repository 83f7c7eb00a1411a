// Calls on what a container injects, for the whole-program index. It cannot see such an object arrive, and would take
// every argument to be handed to unknown code.
//
// Sound as far as a container gives a field what its type says, which the door checks of every field that a proof reads.
import type * as TS from "typescript";
import type { Node } from "../../ir/nodes.js";
import { ts } from "../../typescript.js";
import { foreignDecorators, wrappingDecorators } from "../decorators.js";
import type { Project } from "../project.js";
import { isAmbient, unwrap } from "../syntax.js";
import { adoptedClients } from "./adopted.js";

export function injectedCallee(project: Project, callee: TS.AccessExpression): Node<"invoke">["injected"] {
  const { checker, options } = project;
  const path: TS.PropertyAccessExpression[] = [];
  let root: TS.Expression = callee;
  for (; ts.isPropertyAccessExpression(root); root = unwrap(root.expression)) path.unshift(root);
  const owner = options.hasDoor && root.kind === ts.SyntaxKind.ThisKeyword && ts.findAncestor(root, ts.isClassLike);
  if (!owner || foreignDecorators(project, owner, true).length === 0) return undefined;

  const clients = path.length > 1 ? adoptedClients(project) : [];
  const field = clients.length > 0 && checker.getNonNullableType(checker.getTypeAtLocation(path[0]!)).getSymbol();
  if (field && clients.some(({ type }) => type.getSymbol() === field)) return "client";
  const method = path.length <= 2 ? checker.getSymbolAtLocation(path.at(-1)!.name)?.valueDeclaration : undefined;
  const isOwn = method && ts.isMethodDeclaration(method) && !isAmbient(method) && ts.isClassLike(method.parent);
  const isRead = isOwn && !options.effectFree(method.getSourceFile().fileName);
  return isRead && wrappingDecorators(project, method).length === 0 ? "method" : undefined;
}
