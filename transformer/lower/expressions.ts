// Expressions. Sound because each keeps JavaScript's order of evaluation, types play no part, and
// syntax that is not listed here is unsupported.
import type * as TS from "typescript";
import { UNDEFINED, literal, number, read, sequence, when } from "../ir/build.js";
import type { BinaryOperator, Expr, Member, UnaryOperator } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { assign, compoundAssign, increment, isDiscarded } from "./assignments.js";
import { lowerArguments, lowerChain, lowerDelete, lowerTaggedTemplate } from "./calls.js";
import { lowerClass } from "./classes.js";
import { lowerContext } from "./context.js";
import { lowerFn, lowerFunctionExpression, memberKind } from "./functions.js";
import { lowerKey } from "./keys.js";
import { withSpreadAsEmitted } from "./modules/emit.js";
import { hasBody, isAccess, unwrap } from "./syntax.js";
import { type Unit, unseen } from "./unit.js";

export function lowerExpression(unit: Unit, outer: TS.Expression): Expr {
  const node = unwrap(outer);
  if (ts.isIdentifier(node)) return identifier(unit, node);
  if (isAccess(node) || ts.isCallExpression(node)) return lowerChain(unit, node);
  if (ts.isStringLiteralLike(node)) return literal(node.text);
  if (ts.isNumericLiteral(node)) return number(Number(node.text), unit.span(node));
  if (ts.isBinaryExpression(node)) return binary(unit, node);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return lowerFunctionExpression(unit, node);
  if (ts.isObjectLiteralExpression(node)) return withSpreadAsEmitted(unit, node, object(unit, node));
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.flatMap((item): Extract<Expr, { kind: "array" }>["items"] =>
      ts.isOmittedExpression(item) ? [{ kind: "hole" }] : lowerArguments(unit, [item]),
    );
    return { kind: "array", items };
  }
  if (ts.isConditionalExpression(node)) {
    return when(unit.expr(node.condition), unit.expr(node.whenTrue), unit.expr(node.whenFalse));
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const operator = ts.tokenToString(node.operator);
    if (operator === "++" || operator === "--") return increment(unit, node);
    return unary(unit, node, operator as UnaryOperator, node.operand);
  }
  if (ts.isTypeOfExpression(node)) return unary(unit, node, "typeof", node.expression);
  if (ts.isVoidExpression(node)) return sequence([unit.expr(node.expression), UNDEFINED]);
  if (ts.isDeleteExpression(node)) return lowerDelete(unit, node);
  if (ts.isAwaitExpression(node)) return { kind: "await", value: unit.expr(node.expression), span: unit.span(node) };
  if (ts.isYieldExpression(node)) return lowerYield(unit, node);
  if (ts.isNewExpression(node)) {
    const callee = unit.expr(node.expression);
    const isContext = callee.kind === "builtin" && callee.name === "node:async_hooks.AsyncLocalStorage";
    if (isContext && unit.purpose === "proof") return lowerContext(unit, node);
    return { kind: "new", callee, args: lowerArguments(unit, node.arguments ?? []), span: unit.span(node) };
  }
  if (ts.isTemplateExpression(node)) {
    const tail = node.templateSpans.flatMap((each) => [unit.expr(each.expression), ...text(each.literal.text)]);
    return { kind: "template", parts: [...text(node.head.text), ...tail], span: unit.span(node) };
  }
  if (ts.isTaggedTemplateExpression(node)) return lowerTaggedTemplate(unit, node);
  if (ts.isClassExpression(node)) return lowerClass(unit, node);
  if (ts.isPrivateIdentifier(node)) return unit.project.privateKey(node);
  if (ts.isBigIntLiteral(node)) return { kind: "bigint", digits: BigInt(node.text.slice(0, -1)).toString() };
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf("/");
    return { kind: "regexp", pattern: node.text.slice(1, end), flags: node.text.slice(end + 1) };
  }
  return keyword(unit, node);
}

function keyword(unit: Unit, node: TS.Expression): Expr {
  switch (node.kind) {
    case ts.SyntaxKind.TrueKeyword:
      return literal(true);
    case ts.SyntaxKind.FalseKeyword:
      return literal(false);
    case ts.SyntaxKind.NullKeyword:
      return literal(null);
    case ts.SyntaxKind.ThisKeyword:
      return unit.self(node);
    case ts.SyntaxKind.MetaProperty:
      return metaProperty(unit, node as TS.MetaProperty);
    case ts.SyntaxKind.JsxElement:
    case ts.SyntaxKind.JsxSelfClosingElement:
    case ts.SyntaxKind.JsxFragment:
      return unit.refuse(node, "JSX", "Render outside the entry, and pass in the text.");
    default:
      return unit.refuse(node, `this kind of expression (${ts.SyntaxKind[node.kind]})`, "Write it another way.");
  }
}

function metaProperty(unit: Unit, node: TS.MetaProperty): Expr {
  if (node.keywordToken === ts.SyntaxKind.ImportKeyword) {
    return unit.refuse(node, "`import.meta`", "Read it outside the entry, and pass in the value.");
  }
  const span = unit.span(node);
  if (unit.purpose !== "proof") return { kind: "get", object: unit.self(node), key: literal("constructor"), span };
  const owner = ts.findAncestor(node, (outer) => ts.isFunctionLike(outer) || ts.isClassElement(outer));
  if (!owner || !ts.isConstructorDeclaration(owner))
    return unit.refuse(node, "`new.target`", "Read it in the body of a constructor, or name the class.");
  return { kind: "call", callee: { kind: "intrinsic", name: "newTarget" }, args: [unit.receiver(node)], span };
}

function identifier(unit: Unit, node: TS.Identifier): Expr {
  const target = unit.project.names.resolve(node)!;
  const frame = node.text === "arguments" && unit.purpose === "index" ? unit.thisFrame() : undefined;
  if (frame) frame.usesArguments = true;
  return unit.load(target, node);
}

function text(piece: string): Expr[] {
  return piece ? [literal(piece)] : [];
}

function unary(unit: Unit, node: TS.Node, operator: UnaryOperator, operand: TS.Expression): Expr {
  return { kind: "unary", operator, operand: unit.expr(operand), span: unit.span(node) };
}

function binary(unit: Unit, node: TS.BinaryExpression): Expr {
  const { kind } = node.operatorToken;
  const operator = ts.tokenToString(kind)!;
  if (operator === "=") return assign(unit, node.left, unit.expr(node.right));
  if (kind >= ts.SyntaxKind.FirstCompoundAssignment && kind <= ts.SyntaxKind.LastCompoundAssignment) {
    return compoundAssign(unit, node, operator.slice(0, -1));
  }
  const left = unit.expr(node.left);
  const right = unit.expr(node.right);
  if (operator === ",") return sequence([left, right]);
  if (operator === "&&" || operator === "||" || operator === "??") return { kind: "logical", operator, left, right };
  const span = unit.span(node);
  if (operator !== "!==" && operator !== "!=") {
    return { kind: "binary", operator: operator as BinaryOperator, left, right, span };
  }
  const operand: Expr = { kind: "binary", operator: operator === "!==" ? "===" : "==", left, right, span };
  return { kind: "unary", operator: "!", operand, span };
}

function object(unit: Unit, node: TS.ObjectLiteralExpression): Expr {
  if (node.properties.some(setsPrototype)) {
    return unit.refuse(node, "`__proto__` in an object literal", "Use a class, or a Map.");
  }
  const members = node.properties.map((property): Member | { kind: "spread"; value: Expr } => {
    if (ts.isSpreadAssignment(property)) return { kind: "spread", value: unit.expr(property.expression) };
    const key = lowerKey(unit, property.name);
    if (ts.isPropertyAssignment(property)) return { kind: "value", key, value: unit.expr(property.initializer) };
    if (ts.isShorthandPropertyAssignment(property)) return { kind: "value", key, value: unit.expr(property.name) };
    if (!hasBody(property))
      return { kind: "value", key, value: unit.refuse(property, "a method without a body", "Add one.") };
    return { kind: memberKind(property), key, value: { kind: "function", fn: lowerFn(unit, property) } };
  });
  return { kind: "object", members, span: unit.span(node) };
}

function setsPrototype(property: TS.ObjectLiteralElementLike): boolean {
  return ts.isPropertyAssignment(property) && "text" in property.name && property.name.text === "__proto__";
}

function lowerYield(unit: Unit, node: TS.YieldExpression): Expr {
  const span = unit.span(node);
  const value = node.expression ? unit.expr(node.expression) : UNDEFINED;
  if (!node.asteriskToken) return { kind: "yield", value, span };
  if (!isDiscarded(node)) {
    if (unit.purpose === "index") return { kind: "yield", value: unseen([value], span), span };
    return unit.refuse(node, "the result of `yield*`", "Yield the value, instead of returning it from the generator.");
  }
  const item = unit.fresh();
  const body: Expr = { kind: "yield", value: read(item), span };
  return { kind: "each", iterable: value, item, body, awaits: unit.frame.async, span };
}
