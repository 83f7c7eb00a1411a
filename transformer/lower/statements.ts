// Statements. Every jump becomes a `break` of a label.
import type * as TS from "typescript";
import { UNDEFINED, block, initialize, read, sequence, when } from "../ir/build.js";
import type { Expr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { bind } from "./assignments.js";
import { lowerClass } from "./classes.js";
import { initializeVariables, lowerStatements, openScope } from "./declarations.js";
import { lowerEnum } from "./enums.js";
import { lowerLoop } from "./loops.js";
import { boundNames, hasModifier, isTypeOnly } from "./syntax.js";
import { type Unit, jumpTo, labelled } from "./unit.js";

export function lowerStatement(unit: Unit, node: TS.Statement): Expr {
  if (ts.isExpressionStatement(node)) return unit.expr(node.expression);
  if (isErased(node)) return UNDEFINED;
  if (ts.isVariableStatement(node)) return sequence(initializeVariables(unit, node.declarationList));
  if (ts.isBlock(node)) return unit.scope(node.statements);
  if (ts.isIfStatement(node)) {
    const { expression, thenStatement, elseStatement } = node;
    return when(unit.expr(expression), unit.statement(thenStatement), elseStatement && unit.statement(elseStatement));
  }
  if (ts.isReturnStatement(node)) return { kind: "return", value: returned(unit, node) };
  if (ts.isThrowStatement(node)) return { kind: "throw", value: unit.expr(node.expression), span: unit.span(node) };
  if (ts.isIterationStatement(node, false)) return lowerLoop(unit, node, []);
  if (ts.isBreakOrContinueStatement(node)) return lowerJump(unit, node);
  if (ts.isLabeledStatement(node)) return lowerLabelled(unit, node);
  if (ts.isSwitchStatement(node)) return lowerSwitch(unit, node);
  if (ts.isTryStatement(node)) return lowerTry(unit, node);
  if (ts.isEnumDeclaration(node)) return lowerEnum(unit, node);
  if (ts.isClassDeclaration(node)) {
    const local = node.name && unit.variable(node.name);
    return local ? initialize(local, lowerClass(unit, node)) : lowerClass(unit, node);
  }
  if (ts.isWithStatement(node)) return unit.refuse(node, "a `with` statement", "Name the object at each use.");
  return unit.refuse(node, `this kind of statement (${ts.SyntaxKind[node.kind]})`, "Move it to the top of the file.");
}

/** Functions are made when their scope opens. */
function isErased(node: TS.Statement): boolean {
  return (
    isTypeOnly(node) ||
    ts.isFunctionDeclaration(node) ||
    ts.isEmptyStatement(node) ||
    ts.isDebuggerStatement(node) ||
    hasModifier(node, ts.SyntaxKind.DeclareKeyword)
  );
}

/** An asynchronous generator awaits it on the spot, so a `try` around the `return` sees a rejection. */
function returned(unit: Unit, node: TS.ReturnStatement): Expr {
  if (!node.expression) return UNDEFINED;
  const value = unit.expr(node.expression);
  return unit.frame.async && unit.frame.generator ? { kind: "await", value, span: unit.span(node) } : value;
}

function lowerJump(unit: Unit, node: TS.BreakOrContinueStatement): Expr {
  const isBreak = ts.isBreakStatement(node);
  const jump = unit.frame.jumps.findLast(({ names, breakable, next }) =>
    node.label ? names.includes(node.label.text) : isBreak ? breakable : next !== undefined,
  );
  const label = isBreak ? jump?.exit : jump?.next;
  return label ? jumpTo(label) : unit.refuse(node, "a jump with no target", "Put it inside a loop.");
}

function lowerLabelled(unit: Unit, node: TS.LabeledStatement): Expr {
  const names: string[] = [];
  let inner: TS.Statement = node;
  for (; ts.isLabeledStatement(inner); inner = inner.statement) names.push(inner.label.text);
  if (ts.isIterationStatement(inner, false)) return lowerLoop(unit, inner, names);
  const exit = unit.label();
  unit.frame.jumps.push({ names, breakable: false, exit });
  const body = unit.statement(inner);
  unit.frame.jumps.pop();
  return labelled(exit, body);
}

/** Each clause follows a label around all before it. The tests, innermost, break to the clause that matches. */
function lowerSwitch(unit: Unit, node: TS.SwitchStatement): Expr {
  const { clauses } = node.caseBlock;
  const lower = (value: Expr): Expr => {
    const exit = unit.label();
    const { locals, hoisted } = openScope(
      unit,
      clauses.flatMap((clause) => [...clause.statements]),
    );
    const starts = clauses.map(() => unit.label());
    for (let index = clauses.length - 2; index >= 0; index--) {
      if (clauses[index]!.statements.length === 0) starts[index] = starts[index + 1]!;
    }
    const tests = clauses.flatMap((clause, index) => {
      if (ts.isDefaultClause(clause)) return [];
      const right = unit.expr(clause.expression);
      const span = unit.span(clause.expression);
      return [when({ kind: "binary", operator: "===", left: value, right, span }, jumpTo(starts[index]!))];
    });
    let body = sequence([...tests, jumpTo(starts[clauses.findIndex(ts.isDefaultClause)] ?? exit)]);
    unit.frame.jumps.push({ names: [], breakable: true, exit });
    for (const [index, start] of starts.entries()) {
      if (start === starts[index + 1]) continue;
      body = sequence([labelled(start, body), ...lowerStatements(unit, clauses[index]!.statements)]);
    }
    unit.frame.jumps.pop();
    return block(locals, [...hoisted, labelled(exit, body)]);
  };
  const levels = clauses.filter((clause) => clause.statements.length > 0).length;
  return unit.nested(node, () => unit.hold(unit.expr(node.expression), lower), levels);
}

function lowerTry(unit: Unit, { tryBlock, catchClause, finallyBlock }: TS.TryStatement): Expr {
  let body = unit.statement(tryBlock);
  if (catchClause) {
    const name = catchClause.variableDeclaration?.name;
    const error = unit.fresh();
    const locals = name ? boundNames(name).map((each) => unit.declare(each)) : [];
    const binding = name ? [bind(unit, name, read(error))] : [];
    body = { kind: "catch", body, error, handler: block(locals, [...binding, unit.statement(catchClause.block)]) };
  }
  return finallyBlock ? { kind: "finally", body, cleanup: unit.statement(finallyBlock) } : body;
}
