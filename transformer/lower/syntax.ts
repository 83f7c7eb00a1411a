// Questions about TypeScript's syntax tree that need no checker.
import type * as TS from "typescript";
import { ts } from "../typescript.js";

export type FunctionWithBody = TS.FunctionLikeDeclaration & { body: TS.ConciseBody };

/** Syntax that leaves nothing behind at run time but its operand. */
function isWrapper(node: TS.Node): node is TS.Expression & { expression: TS.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  );
}

export function unwrap(node: TS.Expression): TS.Expression {
  while (isWrapper(node)) node = node.expression;
  return node;
}

/** `node` with all of its wrappers. */
export function wrapped(node: TS.Node): TS.Node {
  while (isWrapper(node.parent)) node = node.parent;
  return node;
}

export function isAccess(node: TS.Node): node is TS.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function hasBody(node: TS.Node): node is FunctionWithBody {
  return ts.isFunctionLike(node) && "body" in node && node.body !== undefined;
}

export function hasModifier(node: TS.Node, kind: TS.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isStatic(member: TS.Node): boolean {
  return hasModifier(member, ts.SyntaxKind.StaticKeyword) || ts.isClassStaticBlockDeclaration(member);
}

export function isAmbient(node: TS.Node): boolean {
  if (node.getSourceFile().isDeclarationFile) return true;
  return ts.findAncestor(node, (outer) => hasModifier(outer, ts.SyntaxKind.DeclareKeyword)) !== undefined;
}

export function isVar(node: TS.Node): boolean {
  if (!ts.isVariableDeclarationList(node) && !isVariable(node)) return false;
  if (isVariable(node) && !ts.isVariableDeclarationList(rootDeclaration(node).parent)) return false;
  return (ts.getCombinedNodeFlags(node) & ts.NodeFlags.BlockScoped) === 0;
}

export function isConstant(node: TS.Node): boolean {
  return isVariable(node) && (ts.getCombinedNodeFlags(node) & (ts.NodeFlags.Const | ts.NodeFlags.Using)) !== 0;
}

export function isVariable(node: TS.Node): node is TS.VariableDeclaration | TS.BindingElement {
  return ts.isVariableDeclaration(node) || ts.isBindingElement(node);
}

/** The variable declaration or parameter whose pattern holds `node`; otherwise `node`. */
export function rootDeclaration(node: TS.Node): TS.Node {
  while (ts.isBindingElement(node)) node = node.parent.parent;
  return node;
}

/** Whether a declaration stands directly in a file or a namespace. */
export function isTopLevel(declaration: TS.Node): boolean {
  const root = rootDeclaration(declaration);
  const holder = ts.isVariableDeclaration(root) ? root.parent.parent : root;
  if (ts.isVariableDeclaration(root) && !ts.isVariableStatement(holder)) return false;
  return ts.isSourceFile(holder.parent) || ts.isModuleBlock(holder.parent) || ts.isModuleDeclaration(holder.parent);
}

export function boundNames(name: TS.BindingName): TS.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return name.elements.flatMap((element) => (ts.isOmittedExpression(element) ? [] : boundNames(element.name)));
}

/** Visits in source order without recursion, however deep the tree is. Return false to skip a node's children. */
export function walk(root: TS.Node, visit: (node: TS.Node) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    const children: TS.Node[] = [];
    ts.forEachChild(node, (child) => void children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
}

export function contains(root: TS.Node, test: (node: TS.Node) => boolean): boolean {
  let found = false;
  walk(root, (node) => !(found ||= test(node)));
  return found;
}

/** Syntax that is erased whole. */
export function isTypeOnly(node: TS.Node): boolean {
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  if (ts.isExpressionWithTypeArguments(node)) return false;
  return ts.isTypeNode(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

/** Whether an identifier reads or writes a variable, as opposed to declaring one or naming a property. */
export function isReference(node: TS.Identifier): boolean {
  const parent: TS.Node & { name?: TS.Node; propertyName?: TS.Node; label?: TS.Node } = node.parent;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  return parent.name !== node && parent.propertyName !== node && parent.label !== node;
}

/** The name that JavaScript gives a function or a class, or "". */
export function assignedName(node: TS.Node): string {
  const own = (node as TS.NamedDeclaration).name;
  const parent = wrapped(node).parent;
  const isHolder = isVariable(parent) || ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
  const name = own ?? (isHolder && ts.isExpression(node) ? parent.name : undefined);
  return name && "text" in name ? name.text : "";
}

/** What a `#name` means: a member of the nearest class that declares it. A class's `extends` is outside that class. */
export function privateMember(name: TS.PrivateIdentifier): TS.ClassElement | undefined {
  for (let node: TS.Node = name; node.parent; node = node.parent) {
    const members = ts.isClassLike(node.parent) && !ts.isHeritageClause(node) ? node.parent.members : [];
    const member = members.find((each) => each.name?.getText() === name.text);
    if (member) return member;
  }
  return undefined;
}

export function decoratorsOf(node: TS.Node): readonly TS.Decorator[] {
  return (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
}

/** The outermost node that has exactly this span, and passes `test`. */
export function nodeAt(
  file: TS.SourceFile,
  { start, length }: { start: number; length: number },
  test: (node: TS.Node) => boolean,
): TS.Node | undefined {
  const search = (node: TS.Node): TS.Node | undefined => {
    if (node.pos > start || node.end < start + length) return undefined;
    const isIt = node.end === start + length && node.getStart(file) === start && test(node);
    return isIt ? node : ts.forEachChild(node, search);
  };
  return search(file);
}

/** An initialiser that is missing, a literal or a function, and so runs no code. */
export const isFixed = (value: TS.Expression | undefined): boolean =>
  !value || ts.isLiteralExpression(value) || ts.isFunctionLike(value);

export const isExported = (node: TS.Node): boolean =>
  (ts.getCombinedModifierFlags(node as TS.Declaration) & ts.ModifierFlags.Export) !== 0;

export const isWithin = (inner: TS.Node, outer: TS.TextRange): boolean =>
  outer.pos <= inner.pos && inner.end <= outer.end;
