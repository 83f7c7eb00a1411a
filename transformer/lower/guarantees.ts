// What an entry states: a contract, a list of them, or a function of its arguments that gives such a list.
import type * as TS from "typescript";
import type { Expr } from "../ir/nodes.js";
import type { ContractCall, Entry, Guarantee } from "../ir/program.js";
import { accessOf } from "../ir/spelling.js";
import { ts } from "../typescript.js";
import { newUnit } from "./grammar.js";
import type { Project } from "./project.js";
import * as syntax from "./syntax.js";

type Parameters = Pick<Entry, "params" | "paramNames">;

const SHAPE = "Write `(order) => [contract(order.total), ...]`: one array literal, of calls of contracts.";

const oneLine = (node: TS.Node): string => node.getText().replace(/\s*\n\s*/g, " ");

/** The calls that a function gives, if it is written as it must be. */
function callsIn({ body, modifiers }: TS.ArrowFunction): TS.CallExpression[] | undefined {
  const [only, other] = ts.isBlock(body) ? body.statements : [];
  const returned = ts.isBlock(body) ? only && !other && ts.isReturnStatement(only) && only.expression : body;
  const list = returned && syntax.unwrap(returned);
  if (modifiers?.length || !list || !ts.isArrayLiteralExpression(list) || list.elements.length === 0) return undefined;
  const calls = list.elements.map(syntax.unwrap);
  const isPlain = (node: TS.Node): node is TS.CallExpression =>
    ts.isCallExpression(node) && !ts.isOptionalChain(node) && !node.arguments.some(ts.isSpreadElement);
  return calls.every(isPlain) ? calls : undefined;
}

/** Whether a default or a key is computed from another parameter, which it could then change. */
function computesInParameters({ parameters }: TS.ArrowFunction): boolean {
  const names = parameters.flatMap(({ name }) => syntax.boundNames(name).map(({ text }) => text));
  const isDefault = (node: TS.Node): boolean =>
    (ts.isParameter(node.parent) || ts.isBindingElement(node.parent)) && node.parent.initializer === node;
  const isComputedFrom = (node: TS.Node): boolean =>
    ts.isIdentifier(node) && names.includes(node.text) && syntax.isReference(node) && !isDefault(chainFrom(node));
  return parameters.some((parameter) => codeIn(parameter).some(isComputedFrom));
}

/** In source order. */
function codeIn(root: TS.Node): TS.Node[] {
  const nodes: TS.Node[] = [];
  syntax.walk(root, (node) => !syntax.isTypeOnly(node) && nodes.push(node) > 0);
  return nodes;
}

/** A name with the properties that are read from it by fixed keys. */
function chainFrom(node: TS.Node): TS.Node {
  const outer = syntax.wrapped(node);
  const { parent } = outer;
  const isFixed =
    ts.isPropertyAccessExpression(parent) ||
    (ts.isElementAccessExpression(parent) && ts.isLiteralExpression(parent.argumentExpression));
  return isFixed && parent.expression === outer ? chainFrom(parent) : outer;
}

/** Why a function cannot state guarantees, if it is one. */
export function faultIn(node: TS.Expression): string | undefined {
  const fn = syntax.unwrap(node);
  if (ts.isFunctionExpression(fn)) return `Only an arrow function can state guarantees. ${SHAPE}`;
  if (!ts.isArrowFunction(fn)) return undefined;
  if (computesInParameters(fn))
    return "A default here may name another parameter, but not compute with it. Do that in the contract's argument.";
  if (callsIn(fn)) return undefined;
  return `Which guarantees this function states must not depend on the run. ${SHAPE}`;
}

/** A spread, like a named list, is one item whose value is an array. */
export function guaranteeOf(project: Project, node: TS.Expression, entry: Parameters): Guarantee {
  const lower = (part: TS.Expression): Guarantee["expr"] => newUnit(project, node, "proof").expr(part);
  const stated = {
    expr: lower(ts.isSpreadElement(node) ? node.expression : node),
    text: oneLine(node),
    span: project.files.span(node),
  };
  const fn = syntax.unwrap(node);
  if (!ts.isArrowFunction(fn)) return stated;

  const spell = speller(project, fn, entry);
  const usesIn = (part: TS.Node): Expr[] =>
    codeIn(part).flatMap((each) => (isFromOutside(project, fn, each) ? lower(chainFrom(each) as TS.Expression) : []));
  const calls = callsIn(fn)!.map((call): ContractCall => {
    const args = call.arguments.map((arg) => ({
      text: spell(syntax.unwrap(arg)),
      uses: [arg, ...fn.parameters].flatMap(usesIn),
    }));
    const text = `${oneLine(call.expression)}(${args.map((arg) => arg.text).join(", ")})`;
    const callee = newUnit(project, call.expression, "proof").expr(call.expression);
    return { callee, text, span: project.files.span(call), args };
  });
  return { ...stated, expr: withBindings(stated.expr), calls };
}

/** All but the last expression of an arrow function's body bind its parameters. */
function withBindings(expr: Expr): Expr {
  if (expr.kind !== "function" || expr.fn.body.kind !== "block") return expr;
  return { ...expr, fn: { ...expr.fn, bindings: expr.fn.body.body.length - 1 } };
}

/** Whether it names something that the program declares, or imports, outside `fn`. */
function isFromOutside({ checker }: Project, fn: TS.Node, node: TS.Node): boolean {
  if (!ts.isIdentifier(node) || !syntax.isReference(node)) return false;
  const { declarations = [] } = symbolOf(checker, node) ?? {};
  return declarations.some(
    (each) => !each.getSourceFile().isDeclarationFile && !ts.findAncestor(each, (outer) => outer === fn),
  );
}

const symbolOf = (checker: TS.TypeChecker, node: TS.Identifier): TS.Symbol | undefined =>
  ts.isShorthandPropertyAssignment(node.parent)
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);

/** Prints a part of `fn` with the entry's names for its arguments. A reader, and a policy, go by those. */
function speller(
  { checker }: Project,
  fn: TS.ArrowFunction,
  { params, paramNames }: Parameters,
): (node: TS.Node) => string {
  const declarationOf = (node: TS.Identifier): TS.Node | undefined => symbolOf(checker, node)?.valueDeclaration;
  const isOwn = (node: TS.Node | undefined): node is TS.ParameterDeclaration | TS.BindingElement =>
    !!node && (ts.isParameter(node) || ts.isBindingElement(node)) && syntax.rootDeclaration(node).parent === fn;
  const isTaken = (name: string): boolean =>
    codeIn(fn).some((node) => {
      if (!ts.isIdentifier(node) || node.text !== name) return false;
      const declaration = declarationOf(node);
      const isLocal =
        !!declaration &&
        [syntax.isVariable, ts.isParameter, ts.isFunctionExpression, ts.isFunctionDeclaration].some((is) =>
          is(declaration),
        );
      return !isOwn(declaration) && (isLocal || syntax.isReference(node));
    });

  const argument = (index: number): string => {
    const name = index < params.elements.length ? paramNames[index]! : " ";
    return name.includes(" ") || isTaken(name) ? `arguments[${index}]` : name;
  };
  const place = (node: TS.ParameterDeclaration | TS.BindingElement): string => {
    if (ts.isParameter(node)) {
      const index = fn.parameters.indexOf(node);
      return node.dotDotDotToken ? `[...arguments].slice(${index})` : argument(index);
    }
    const whole = value(node.parent.parent as typeof node);
    const index = (node.parent.elements as readonly TS.Node[]).indexOf(node);
    if (ts.isArrayBindingPattern(node.parent))
      return node.dotDotDotToken ? `[...${whole}].slice(${index})` : `${whole}[${index}]`;
    if (node.dotDotDotToken) return `((${oneLine(node.parent)}) => ${oneLine(node.name)})(${whole})`;
    const key = node.propertyName ?? node.name;
    return (
      whole + (ts.isComputedPropertyName(key) ? `[${print(key.expression)}]` : accessOf((key as TS.Identifier).text))
    );
  };
  const value = (node: TS.ParameterDeclaration | TS.BindingElement): string =>
    node.initializer ? `(${place(node)} === undefined ? ${print(node.initializer)} : ${place(node)})` : place(node);

  const printing = new Set<TS.Node>();
  const substituteNode = (_hint: TS.EmitHint, node: TS.Node): TS.Node => {
    const declaration = ts.isIdentifier(node) && node.parent ? declarationOf(node) : undefined;
    if (!isOwn(declaration) || printing.has(declaration)) return node;
    printing.add(declaration);
    const label = ts.isShorthandPropertyAssignment(node.parent) ? `${oneLine(node)}: ` : "";
    const text = label + value(declaration);
    printing.delete(declaration);
    return ts.factory.createIdentifier(text);
  };
  const print = (node: TS.Node): string =>
    ts
      .createPrinter({ removeComments: true }, { substituteNode })
      .printNode(ts.EmitHint.Unspecified, node, fn.getSourceFile())
      .replace(/\s*\n\s*/g, " ");
  return print;
}
