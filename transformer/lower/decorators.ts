// Decorators other than `@guarantee`. One that only records metadata is no obstacle; any other may replace what it is on.
//
// Sound because a decorator is known by the package that declares it, and the door checks that the members which the
// proof read are still those that were written.
import type * as TS from "typescript";
import { unsupported } from "../ir/build.js";
import type { Expr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import type { Project } from "./project.js";
import { decoratorsOf, hasBody, isVariable, unwrap } from "./syntax.js";
import type { Unit } from "./unit.js";

const METADATA_PACKAGES =
  /^(@nestjs\/.*|typeorm|class-validator|class-transformer|tsyringe|inversify|@inversifyjs\/.*)$/;

/** The decorators of those packages that do wrap or replace. */
const WRAPPING = /^(Transaction|GrpcStreamMethod|autoInjectable)$/;

const MAX_FACTORIES = 8;

/** With `deep`, those of a class's members and parameters too. */
export function foreignDecorators(project: Project, node: TS.Node, deep = false): TS.Decorator[] {
  const own = decoratorsOf(node).filter((decorator) => !project.names.guaranteeCall(decorator));
  if (!deep) return own;
  const parts: readonly TS.Node[] = ts.isClassLike(node)
    ? node.members
    : ts.isFunctionLike(node)
      ? node.parameters
      : [];
  return [...own, ...parts.flatMap((part) => foreignDecorators(project, part, true))];
}

export function wrappingDecorators(project: Project, node: TS.Node): TS.Decorator[] {
  return foreignDecorators(project, node).filter(({ expression }) => !onlyRecords(project, expression));
}

/** One that costs the whole class. With `experimentalDecorators`, one on a method costs only that method. */
export function decoratorAgainstClass(project: Project, node: TS.ClassLikeDeclaration): TS.Decorator | undefined {
  const { experimentalDecorators } = project.program.getCompilerOptions();
  return foreignDecorators(project, node, true).find(({ parent, expression }) => {
    if (onlyRecords(project, expression)) return false;
    // What one on a parameter returns is ignored, and the door sees whatever it does to the class.
    return !(project.options.hasDoor && experimentalDecorators && (hasBody(parent) || ts.isParameter(parent)));
  });
}

export function refuseDecorator(unit: Unit, decorator: TS.Decorator, otherwise = ""): Expr {
  const span = unit.span(decorator);
  const name = calleeOf(decorator.expression).getText();
  const instead = `If it only records metadata, list its package or its file under \`decorators\`. ${otherwise}`;
  const construct = `the decorator \`@${name}\` at ${span.file}:${span.line}, which may replace what it is on`;
  return unsupported(construct, instead.trim(), span);
}

/** For the index: what a decorator's code gets hold of, besides the class. */
export function givenTo(unit: Unit, { expression }: TS.Decorator): Expr[] {
  const call = unwrap(expression);
  const isLibrary =
    ts.isCallExpression(call) && isListed(unit.project, call.expression) && !sourceOf(unit.project, call.expression);
  const given = isLibrary
    ? call.arguments.map((each) => (ts.isSpreadElement(each) ? each.expression : each))
    : [expression];
  return given.map((each) => unit.expr(each));
}

function calleeOf(expression: TS.Expression): TS.Expression {
  const inner = unwrap(expression);
  return ts.isCallExpression(inner) ? calleeOf(inner.expression) : inner;
}

function declarationOf({ checker }: Project, name: TS.Expression): { name: string; node: TS.Declaration } | undefined {
  const found = checker.getSymbolAtLocation(unwrap(name));
  const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
  const node = symbol?.declarations?.find(hasBody) ?? symbol?.valueDeclaration;
  return symbol && node && { name: symbol.name, node };
}

/** The declaration of a name that the program itself defines. */
function sourceOf(project: Project, name: TS.Expression): TS.Declaration | undefined {
  const target = project.names.resolve(name);
  return target?.kind === "declared" ? target.declaration : undefined;
}

function isListed(project: Project, name: TS.Expression): boolean {
  const declared = declarationOf(project, name);
  if (!declared || !project.options.hasDoor) return false;
  const { fileName, isDeclarationFile } = declared.node.getSourceFile();
  if (project.options.decorators?.(fileName)) return true;
  const isKnown = isDeclarationFile && METADATA_PACKAGES.test(project.files.packageOf(fileName)?.name ?? "");
  // A member of one of the program's own objects has only the type of the package's decorator.
  const holder = ts.isPropertyAccessExpression(name) && sourceOf(project, name.expression);
  return isKnown && !(holder && isVariable(holder)) && !WRAPPING.test(declared.name);
}

/** Whether a decorator, or a factory of decorators, comes down to listed ones. */
function onlyRecords(project: Project, expression: TS.Expression, depth = 0): boolean {
  const inner = unwrap(expression);
  const further = (next: TS.Expression): boolean => depth < MAX_FACTORIES && onlyRecords(project, next, depth + 1);
  if (ts.isCallExpression(inner)) {
    const composes = declarationOf(project, inner.expression)?.name === "applyDecorators";
    return further(inner.expression) && (!composes || inner.arguments.every(further));
  }
  if (isListed(project, inner)) return true;
  const source = ts.isArrowFunction(inner) || ts.isFunctionExpression(inner) ? inner : sourceOf(project, inner);
  if (source && isVariable(source)) {
    const isConstant = ts.isVariableDeclaration(source) && ts.getCombinedNodeFlags(source) & ts.NodeFlags.Const;
    return !!isConstant && !!source.initializer && further(source.initializer);
  }
  if (!source || !hasBody(source)) return false;
  const [statement, another] = ts.isBlock(source.body) ? source.body.statements : [];
  const returned = statement && !another && ts.isReturnStatement(statement) ? statement.expression : undefined;
  const result = ts.isBlock(source.body) ? returned : source.body;
  return result !== undefined && ts.isCallExpression(unwrap(result)) && further(result);
}
