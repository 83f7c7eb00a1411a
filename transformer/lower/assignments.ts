// Assignments and destructuring. A target's object and key are evaluated once, and before the value.
import type * as TS from "typescript";
import {
  UNDEFINED,
  block,
  get,
  initialize,
  isNullish,
  number,
  literal,
  read,
  sequence,
  throwTypeError,
  when,
} from "../ir/build.js";
import type { BinaryOperator, Expr, Node, Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { accessedKey, lowerKey } from "./keys.js";
import { isOwnExports } from "./modules/emit.js";
import { isAccess, isVar, privateMember, unwrap, wrapped } from "./syntax.js";
import { type Unit, unseen } from "./unit.js";

/** Stores a value, which it evaluates exactly once. */
type Sink = (value: Expr) => Expr;

interface Part {
  /** Absent in an array pattern, and for a rest. */
  key?: TS.PropertyName;
  isRest: boolean;
  /** Absent for a hole. */
  sink?: Sink;
  /** In an array pattern: the most that storing it does. Any code may change the items that are still to be read. */
  does?: "declares" | "assigns" | "runs code" | "runs code before its item is read";
}

/** Gives the variables of a declaration or a parameter their first values. */
export function bind(unit: Unit, name: TS.BindingName, value: Expr): Expr {
  if (ts.isIdentifier(name)) {
    const local = unit.variable(name);
    if (local && !isVar(name.parent)) return initialize(local, value);
    const target = unit.project.names.resolve(name);
    return target ? unit.store(target, value, name) : value;
  }
  const parts = name.elements.map((element): Part => {
    if (ts.isOmittedExpression(element)) return { isRest: false };
    return {
      key: element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined),
      isRest: element.dotDotDotToken !== undefined,
      sink: (item) => bind(unit, element.name, orDefault(unit, item, element.initializer)),
      does: effectOf(element.name, element.initializer),
    };
  });
  const destructure = ts.isArrayBindingPattern(name) ? destructureArray : destructureObject;
  return unit.nested(name, () => destructure(unit, parts, value, unit.span(name)));
}

export function orDefault(unit: Unit, value: Expr, initializer: TS.Expression | undefined): Expr {
  if (!initializer) return value;
  const span = unit.span(initializer);
  return unit.hold(value, (held) =>
    when({ kind: "binary", operator: "===", left: held, right: UNDEFINED, span }, unit.expr(initializer), held),
  );
}

/** `target = value`, where `target` may be a pattern. */
export function assign(unit: Unit, target: TS.Expression, value: Expr): Expr {
  const node = unwrap(target);
  const span = unit.span(node);
  if (ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node)) {
    const destructure = (held: Expr): Expr =>
      ts.isArrayLiteralExpression(node)
        ? destructureArray(unit, arrayParts(unit, node), held, span)
        : destructureObject(unit, objectParts(unit, node), held, span);
    return unit.hold(value, (held) => sequence([unit.nested(node, () => destructure(held)), held]));
  }
  const variable = unit.project.names.resolve(node);
  if (variable) return unit.store(variable, value, node);
  if (!isProperty(node)) return sequence([refuseTarget(unit, node), value]);
  // Any export may be another from then on.
  if (isOwnExports(unit, node))
    return { kind: "set", object: unit.ownExports(span), key: unseen([], span), value: unseen([value], span), span };
  return { kind: "set", object: unit.expr(node.expression), key: accessedKey(unit, node), value, span };
}

/** `target op= value`. */
export function compoundAssign(unit: Unit, node: TS.BinaryExpression, operator: string): Expr {
  return update(unit, node.left, (left, store) => {
    const right = unit.expr(node.right);
    if (operator === "&&" || operator === "||" || operator === "??") {
      return { kind: "logical", operator, left, right: store(right) };
    }
    return store({ kind: "binary", operator: operator as BinaryOperator, left, right, span: unit.span(node) });
  });
}

/** `++` and `--`. */
export function increment(unit: Unit, node: TS.PrefixUnaryExpression | TS.PostfixUnaryExpression): Expr {
  const by = node.operator === ts.SyntaxKind.PlusPlusToken ? 1 : -1;
  const span = unit.span(node);
  return update(unit, node.operand, (operand, store) => {
    if (ts.isPrefixUnaryExpression(node) || isDiscarded(node)) return store({ kind: "step", operand, by, span });
    return unit.hold({ kind: "step", operand, by: 0, span }, (old) =>
      sequence([store({ kind: "step", operand: old, by, span }), old]),
    );
  });
}

export function isDiscarded(node: TS.Node): boolean {
  const outer = wrapped(node);
  return (
    ts.isExpressionStatement(outer.parent) || (ts.isForStatement(outer.parent) && outer.parent.incrementor === outer)
  );
}

function update(unit: Unit, target: TS.Expression, change: (current: Expr, store: Sink) => Expr): Expr {
  const node = unwrap(target);
  const variable = unit.project.names.resolve(node);
  if (variable) return change(unit.load(variable, node), (value) => unit.store(variable, value, node));
  if (!isProperty(node)) return change(refuseTarget(unit, node), (value) => value);
  const span = unit.span(node);
  return unit.hold(unit.expr(node.expression), (object) =>
    unit.hold(accessedKey(unit, node), (key) =>
      change(get(object, key, span), (value) => ({ kind: "set", object, key, value, span })),
    ),
  );
}

/** A private method is not one: it cannot be assigned. */
function isProperty(node: TS.Expression): node is TS.AccessExpression {
  const member = ts.isPropertyAccessExpression(node) && ts.isPrivateIdentifier(node.name) && privateMember(node.name);
  if (member && ts.isMethodDeclaration(member)) return false;
  return isAccess(node) && node.expression.kind !== ts.SyntaxKind.SuperKeyword;
}

function refuseTarget(unit: Unit, node: TS.Expression): Expr {
  return unit.refuse(
    node.parent,
    "an assignment to this target",
    "Assign to a variable, or to a property of an object.",
  );
}

/** An element of an assignment pattern, where `target = fallback` gives a default. */
function split(element: TS.Expression): [target: TS.Expression, fallback?: TS.Expression] {
  const hasDefault = ts.isBinaryExpression(element) && element.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return hasDefault ? [element.left, element.right] : [element];
}

function sinkOf(unit: Unit, element: TS.Expression): Sink {
  const [target, fallback] = split(element);
  return (value) => assign(unit, target, orDefault(unit, value, fallback));
}

function effectOf(target: TS.Node, fallback: TS.Expression | undefined): Part["does"] {
  if (isAccess(target)) return "runs code before its item is read";
  const isFixed = !fallback || isPrimitiveLiteral(fallback);
  if (!ts.isIdentifier(target) || !(isFixed || ts.isIdentifier(fallback))) return "runs code";
  return isFixed && ts.isBindingElement(target.parent) && !isVar(target.parent) ? "declares" : "assigns";
}

function isPrimitiveLiteral(node: TS.Expression): boolean {
  const { TrueKeyword, FalseKeyword, NullKeyword } = ts.SyntaxKind;
  return ts.isLiteralExpression(node) || [TrueKeyword, FalseKeyword, NullKeyword].includes(node.kind);
}

function arrayParts(unit: Unit, node: TS.ArrayLiteralExpression): Part[] {
  return node.elements.map((element) => {
    if (ts.isOmittedExpression(element)) return { isRest: false };
    const isRest = ts.isSpreadElement(element);
    const stored = isRest ? element.expression : element;
    const [target, fallback] = split(stored);
    return { isRest, sink: sinkOf(unit, stored), does: effectOf(unwrap(target), fallback) };
  });
}

function objectParts(unit: Unit, node: TS.ObjectLiteralExpression): Part[] {
  return node.properties.map((property) => {
    if (ts.isSpreadAssignment(property)) return { isRest: true, sink: sinkOf(unit, property.expression) };
    const key = property.name;
    if (ts.isPropertyAssignment(property)) return { key, isRest: false, sink: sinkOf(unit, property.initializer) };
    if (!ts.isShorthandPropertyAssignment(property)) return { key, isRest: false };
    const fallback = property.objectAssignmentInitializer;
    return { key, isRest: false, sink: (value) => assign(unit, property.name, orDefault(unit, value, fallback)) };
  });
}

function itemAt(items: Expr, position: number, isRest: boolean, span: Span): Expr {
  const index = number(position, span);
  return isRest
    ? { kind: "invoke", object: items, key: literal("slice"), args: [index], span }
    : get(items, index, span);
}

/** Takes the items afresh for each part, as an iterator reads them. Once they have run out, they stay so. */
function destructureInTurn(unit: Unit, parts: Part[], take: Node<"take">): Expr {
  const { span } = take;
  const open = { ...unit.fresh(), mutable: true };
  const steps = parts.map(({ isRest, sink }, position) => {
    const value = unit.hold({ ...take, count: isRest ? undefined : position + 1, isRepeated: true }, (items) => {
      const right = get(items, literal("length"), span);
      const inRange: Expr = { kind: "binary", operator: "<", left: number(position, span), right, span };
      const isOpen: Expr = { kind: "assign", id: open.id, value: when(read(open), inRange, literal(false)), span };
      return when(isOpen, itemAt(items, position, isRest, span), isRest ? { kind: "array", items: [] } : UNDEFINED);
    });
    return sink ? sink(value) : value;
  });
  // What is not iterable throws before any target is evaluated.
  return block([open], [{ ...take, count: 1 }, initialize(open, literal(true)), ...steps]);
}

function destructureArray(unit: Unit, parts: Part[], iterable: Expr, span: Span): Expr {
  const count = parts.some((part) => part.isRest) ? {} : { count: parts.length };
  const isInterleaved = parts.some(({ does }) => does && does !== "declares");
  const take: Node<"take"> = { kind: "take", iterable, ...count, ...(isInterleaved && { isInterleaved }), span };
  const mayChangeItems = parts.some(
    ({ does }, position) =>
      does === "runs code before its item is read" || (does === "runs code" && position < parts.length - 1),
  );
  if (mayChangeItems && unit.purpose === "proof")
    return unit.hold(iterable, (held) => destructureInTurn(unit, parts, { ...take, iterable: held }));
  return unit.hold(take, (items) =>
    sequence(parts.flatMap(({ isRest, sink }, position) => (sink ? sink(itemAt(items, position, isRest, span)) : []))),
  );
}

function destructureObject(unit: Unit, parts: Part[], value: Expr, span: Span): Expr {
  return unit.hold(value, (object) => {
    // Even an empty pattern throws on null and undefined.
    if (parts.length === 0) return get(object, literal("constructor"), span);
    const keys: Expr[] = [];
    const locals = [];
    // And a computed key is not evaluated first.
    const isComputed = parts[0]!.key && ts.isComputedPropertyName(parts[0]!.key);
    const body = isComputed ? [when(isNullish(object, span), throwTypeError("Cannot destructure it.", span))] : [];
    for (const { key: name, isRest, sink } of parts) {
      if (isRest && sink) body.push(sink({ kind: "omit", object, keys, span }));
      if (isRest || !name || !sink) continue;
      let key = lowerKey(unit, name);
      if (key.kind !== "literal") {
        const held = unit.fresh();
        locals.push(held);
        body.push(initialize(held, key));
        key = read(held);
      }
      keys.push(key);
      body.push(sink(get(object, key, unit.span(name))));
    }
    return block(locals, body);
  });
}
