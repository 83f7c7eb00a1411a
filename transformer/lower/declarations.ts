// Lexical scopes: what a list of statements declares, what is hoisted, and what `using` disposes of.
import type * as TS from "typescript";
import {
  UNDEFINED,
  block,
  builtin,
  get,
  initialize,
  isNullish,
  literal,
  sequence,
  throwTypeError,
  when,
} from "../ir/build.js";
import type { Expr, Local } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { bind } from "./assignments.js";
import { lowerFn } from "./functions.js";
import { boundNames, hasBody, hasModifier, isVar } from "./syntax.js";
import type { Unit } from "./unit.js";

export function lowerScope(unit: Unit, statements: readonly TS.Statement[]): Expr {
  const { locals, hoisted } = openScope(unit, statements);
  return block(locals, [...hoisted, ...lowerStatements(unit, statements)]);
}

/** Declares a scope's variables, and makes its functions, which are ready from its start. */
export function openScope(unit: Unit, statements: readonly TS.Statement[]): { locals: Local[]; hoisted: Expr[] } {
  const present = statements.filter((statement) => !hasModifier(statement, ts.SyntaxKind.DeclareKeyword));
  const locals = present.flatMap((statement) => {
    if (ts.isVariableStatement(statement)) return declareAll(unit, statement.declarationList);
    const isNamed = ts.isClassDeclaration(statement) || ts.isEnumDeclaration(statement) || isFunction(statement);
    return isNamed && statement.name && !unit.variable(statement.name) ? [unit.declare(statement.name)] : [];
  });
  const hoisted = present.filter(isFunction).flatMap((node) => {
    if (!node.name) return [];
    const value: Expr = { kind: "function", fn: lowerFn(unit, node) };
    const local = unit.variable(node.name)!;
    // It may share its name with a parameter or a `var`.
    if (locals.includes(local)) return [initialize(local, value)];
    return [unit.store(unit.project.names.resolve(node.name)!, value, node.name)];
  });
  return { locals, hoisted };
}

export function declareAll(unit: Unit, list: TS.VariableDeclarationList): Local[] {
  return isVar(list) ? [] : list.declarations.flatMap(({ name }) => boundNames(name)).map((name) => unit.declare(name));
}

export function lowerStatements(unit: Unit, statements: readonly TS.Statement[]): Expr[] {
  const body: Expr[] = [];
  for (const [index, statement] of statements.entries()) {
    if (ts.isVariableStatement(statement) && isUsing(statement.declarationList)) {
      const rest = (): Expr => sequence(lowerStatements(unit, statements.slice(index + 1)));
      return [...body, withVariables(unit, statement.declarationList, rest)];
    }
    const lowered = unit.statement(statement);
    if (lowered !== UNDEFINED) body.push(lowered);
  }
  return body;
}

export function initializeVariables(unit: Unit, list: TS.VariableDeclarationList): Expr[] {
  return list.declarations.flatMap(({ name, initializer }) => {
    if (!initializer && isVar(list)) return [];
    return [bind(unit, name, initializer ? unit.expr(initializer) : UNDEFINED)];
  });
}

/** Initialises `list`, and runs `rest` in its scope. */
export function withVariables(unit: Unit, list: TS.VariableDeclarationList, rest: () => Expr): Expr {
  if (!isUsing(list)) return sequence([...initializeVariables(unit, list), rest()]);
  const from = (index: number): Expr => {
    const declaration = list.declarations[index];
    if (!declaration) return rest();
    const value = declaration.initializer ? unit.expr(declaration.initializer) : UNDEFINED;
    return unit.nested(list.parent.parent, () => withVariable(unit, declaration, value, () => from(index + 1)), 3);
  };
  return from(0);
}

/** Binds one declaration for `rest`, and disposes of it afterwards if it is a `using`. */
export function withVariable(unit: Unit, declaration: TS.VariableDeclaration, value: Expr, rest: () => Expr): Expr {
  if (!isUsing(declaration.parent)) return sequence([bind(unit, declaration.name, value), rest()]);
  const span = unit.span(declaration);
  const awaits = (declaration.parent.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.AwaitUsing;
  return unit.hold(value, (resource) => {
    const lookUp = (name: string): Expr => get(resource, get(builtin("Symbol", span), literal(name), span), span);
    const found: Expr = awaits
      ? { kind: "logical", operator: "??", left: lookUp("asyncDispose"), right: lookUp("dispose") }
      : lookUp("dispose");
    const required: Expr = {
      kind: "logical",
      operator: "??",
      left: found,
      right: throwTypeError("Not disposable.", span),
    };
    return unit.hold(when(isNullish(resource, span), UNDEFINED, required), (callee) => {
      const call: Expr = { kind: "call", callee, receiver: resource, args: [], span };
      const dispose = when(isNullish(resource, span), UNDEFINED, call);
      const cleanup: Expr = awaits ? { kind: "await", value: dispose, span } : dispose;
      return sequence([bind(unit, declaration.name, resource), { kind: "finally", body: rest(), cleanup }]);
    });
  });
}

function isUsing(list: TS.Node): boolean {
  return (list.flags & ts.NodeFlags.Using) !== 0;
}

function isFunction(node: TS.Node): node is TS.FunctionDeclaration & { body: TS.Block } {
  return ts.isFunctionDeclaration(node) && hasBody(node);
}
