// The order of events as one module loads, told by positions in its text.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import { type Origin, type Project, classOf } from "../project.js";
import { isFixed, isStatic, isTopLevel, isTypeOnly, rootDeclaration, unwrap, walk } from "../syntax.js";

/** The position of a function declaration, which can be called before its module has begun. */
export const HOISTED = -1;

export function topStatement(node: TS.Node): TS.Statement {
  return ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as TS.Statement;
}

/** Tells a node from the others in its file, whatever comments and spaces there are. */
export function ordinalOf(node: TS.Node): string {
  const statement = topStatement(node);
  let inside = 0;
  walk(statement, (each) => void (each !== node && each.pos <= node.pos && inside++));
  const index = node.getSourceFile().statements.indexOf(statement);
  return node === statement ? `${index}` : `${index}.${inside}`;
}

/** Where a module has given a global its value. Nothing for one that is not made as the module loads. */
export function setAt({ checker }: Project, origin: Origin): number | undefined {
  const { kind, declaration } = origin;
  if (kind === "field")
    return origin.staticOf && runsOnce(declaration) ? (declaration as TS.PropertyDeclaration).end : undefined;
  if (kind !== "declared" || !isTopLevel(declaration)) return undefined;
  const { name } = declaration as TS.NamedDeclaration;
  const merged = name && checker.getSymbolAtLocation(name)?.declarations;
  const parts = merged?.filter((each) => ts.isModuleDeclaration(each) || ts.isEnumDeclaration(each)) ?? [];
  const isValue = !isTypeOnly(declaration) && parts.length > 0 && hasValues(checker, name!);
  if (isValue) return Math.max(declaration.end, ...parts.map(({ end }) => end));
  if (ts.isFunctionDeclaration(declaration)) return ts.isSourceFile(declaration.parent) ? HOISTED : declaration.end;
  // Its static fields can use a class. A variable that holds one is set only after them.
  const isOwnName = ts.isClassDeclaration(declaration) || (classOf(declaration) && !hasStaticCalls(declaration));
  return isOwnName ? declaration.getStart() + 1 : rootDeclaration(declaration).end;
}

function hasValues(checker: TS.TypeChecker, name: TS.Node): boolean {
  return (checker.getSymbolAtLocation(name)!.flags & (ts.SymbolFlags.ValueModule | ts.SymbolFlags.Enum)) !== 0;
}

function hasStaticCalls(declaration: TS.Node): boolean {
  return classOf(declaration)!.members.some(
    (each) => isStatic(each) && ts.isPropertyDeclaration(each) && !isFixed(each.initializer),
  );
}

/** Code that runs later than it is made. */
function isDeferred(node: TS.Node): boolean {
  return ts.isFunctionLike(node) || (ts.isPropertyDeclaration(node) && !isStatic(node));
}

/** Whether `node` runs at its place in the text, as the module loads. */
export function runsOnce(node: TS.Node): boolean {
  return !ts.findAncestor(node, isDeferred);
}

/** The position from which `node` can run. */
export function earliest(node: TS.Node): number {
  let position = node.getStart();
  for (let outer = node; !ts.isSourceFile(outer); outer = outer.parent) {
    if (ts.isFunctionDeclaration(outer))
      position = ts.isSourceFile(outer.parent) ? HOISTED : topStatement(outer).getStart();
    else if (isDeferred(outer)) position = (ts.isClassLike(outer.parent) ? outer.parent : outer).getStart() + 1;
  }
  return position;
}

/** The positions at which loading `file` may run other code. What is not known to run none is taken to. */
export function callsIn(project: Project, file: TS.SourceFile, importsCallBack: boolean): number[] {
  const positions: number[] = [];
  const visit = (node: TS.Node): boolean => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isImportEqualsDeclaration(node)) {
      if (importsCallBack) positions.push(node.end);
      return false;
    }
    if (isDeferred(node)) {
      ts.forEachChild(
        node,
        (part) => void ((ts.isDecorator(part) || ts.isComputedPropertyName(part)) && walk(part, visit)),
      );
      return false;
    }
    if (mayCall(project, node)) positions.push(node.end);
    return !isTypeOnly(node);
  };
  walk(file, visit);
  return positions;
}

function mayCall(project: Project, node: TS.Node): boolean {
  if (ts.isDecorator(node)) return !project.names.guaranteeCall(node);
  if (ts.isCallExpression(node)) return !statesGuarantee(project, node);
  if (ts.isPropertyAccessExpression(node)) return !project.names.resolve(node);
  if (ts.isPrefixUnaryExpression(node)) return !ts.isLiteralExpression(node.operand);
  if (ts.isComputedPropertyName(node) || ts.isBindingElement(node) || ts.isSpreadAssignment(node)) return true;
  if (ts.isIterationStatement(node, false)) return true;
  const isLiteral = ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node) || ts.isToken(node);
  return ts.isExpression(node) && !isLiteral && !ts.isClassExpression(node) && unwrap(node) === node;
}

/** A call of `guaranteed` or `guarantee`, or one of the contracts that it lists. */
function statesGuarantee({ names, options }: Project, call: TS.CallExpression): boolean {
  const isStating = (node: TS.Node): boolean =>
    ts.isCallExpression(node) && ["guaranteed", "guarantee"].some((name) => names.isApi(node.expression, name));
  if (isStating(call)) return true;
  const callee = isStating(ts.isArrayLiteralExpression(call.parent) ? call.parent.parent : call.parent)
    ? names.resolve(call.expression)
    : undefined;
  if (callee?.kind === "declared") return options.trusted(callee.declaration.getSourceFile().fileName);
  return callee?.kind === "api" || (callee?.kind === "library" && options.trusted(callee.file.fileName));
}
