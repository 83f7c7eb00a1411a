// What an entry states: a contract, a list of them, or a function of its arguments that gives such a list.
import type * as TS from "typescript";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { ContractCall, Entry, Guarantee } from "../ir/program.js";
import { accessOf } from "../ir/spelling.js";
import { eachProperty } from "../ir/walk.js";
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

/** Why a function cannot state guarantees, if it is one. */
export function faultIn(node: TS.Expression): string | undefined {
  const fn = syntax.unwrap(node);
  if (ts.isFunctionExpression(fn)) return `Only an arrow function can state guarantees. ${SHAPE}`;
  if (!ts.isArrowFunction(fn) || callsIn(fn)) return undefined;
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
  const globalsIn = (...parts: TS.Node[]): GlobalId[] => {
    const spans = parts.map((part) => project.files.span(part));
    const isInside = (at: Span): boolean =>
      spans.some(({ start, length }) => start <= at.start && at.start < start + length);
    const ids = new Set<GlobalId>();
    eachProperty(stated.expr, (each, key) => {
      if (key === "id" && each.kind === "global" && isInside(each.span as Span)) ids.add(each.id as GlobalId);
    });
    return [...ids].sort();
  };
  const calls = callsIn(fn)!.map((call): ContractCall => {
    const args = call.arguments.map((arg) => ({ text: spell(syntax.unwrap(arg)), uses: globalsIn(arg, ...fn.parameters) }));
    const text = `${oneLine(call.expression)}(${args.map((arg) => arg.text).join(", ")})`;
    const callee = newUnit(project, call.expression, "proof").expr(call.expression);
    return { callee, text, span: project.files.span(call), args };
  });
  return { ...stated, calls };
}

/** Prints a part of `fn` with the entry's names for its arguments. A reader, and a policy, go by those. */
function speller(
  { checker }: Project,
  fn: TS.ArrowFunction,
  { params, paramNames }: Parameters,
): (node: TS.Node) => string {
  const declarationOf = (node: TS.Identifier): TS.Node | undefined =>
    (ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node)
    )?.valueDeclaration;
  const isOwn = (node: TS.Node | undefined): node is TS.ParameterDeclaration | TS.BindingElement =>
    !!node && (ts.isParameter(node) || ts.isBindingElement(node)) && syntax.rootDeclaration(node).parent === fn;
  const isTaken = (name: string): boolean =>
    syntax.contains(fn, (node) => {
      const isNamed = ts.isIdentifier(node) && node.text === name;
      const declaration = isNamed ? declarationOf(node) : undefined;
      return !!declaration && !isOwn(declaration) && (syntax.isVariable(declaration) || ts.isParameter(declaration));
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
