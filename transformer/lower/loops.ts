// Every loop form, as `loop` or `each` inside labels.
import type * as TS from "typescript";
import { UNDEFINED, block, initialize, literal, read, sequence, when } from "../ir/build.js";
import type { Expr, Local } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { assign } from "./assignments.js";
import { declareAll, withVariable, withVariables } from "./declarations.js";
import { boundNames, contains, isConstant, isVar } from "./syntax.js";
import { type Unit, jumpTo, labelled } from "./unit.js";

/** `names` are the labels in front of the loop. */
export function lowerLoop(unit: Unit, node: TS.IterationStatement, names: string[]): Expr {
  const exit = unit.label();
  const span = unit.span(node);
  const body = (): Expr => {
    const next = unit.label();
    unit.frame.jumps.push({ names, breakable: true, exit, next });
    const lowered = unit.statement(node.statement);
    unit.frame.jumps.pop();
    return labelled(next, lowered);
  };
  const check = (test?: TS.Expression): Expr[] => (test ? [when(unit.expr(test), UNDEFINED, jumpTo(exit))] : []);
  const repeat = (steps: Expr[]): Expr => labelled(exit, { kind: "loop", body: sequence(steps), span });

  if (ts.isWhileStatement(node)) return repeat([...check(node.expression), body()]);
  if (ts.isDoStatement(node)) return repeat([body(), ...check(node.expression)]);
  if (!ts.isForStatement(node)) return labelled(exit, lowerEach(unit, node as TS.ForInOrOfStatement, body));

  const { initializer, condition, incrementor } = node;
  const loop = (turn: () => Expr): Expr =>
    repeat([...check(condition), turn(), ...(incrementor ? [unit.expr(incrementor)] : [])]);
  if (!initializer) return loop(body);
  if (!ts.isVariableDeclarationList(initializer)) return sequence([unit.expr(initializer), loop(body)]);

  const isLet = !isVar(initializer) && !initializer.declarations.some(isConstant);
  const counters = isLet ? initializer.declarations.flatMap(({ name }) => boundNames(name)) : [];
  const head = [initializer, condition, incrementor];
  if (counters.some((name) => head.some((part) => part && isCaptured(unit, name, part)))) {
    const construct = "a function in the head of a `for` loop that captures the loop's variable";
    if (unit.purpose === "proof") return unit.refuse(node, construct, "Move the function into the body of the loop.");
  }
  const captured = counters.filter((name) => isCaptured(unit, name, node.statement));
  const locals = declareAll(unit, initializer);
  return block(locals, [withVariables(unit, initializer, () => loop(() => withCopies(unit, captured, body)))]);
}

/** Each turn has variables of its own, which only a closure can tell. */
function withCopies(unit: Unit, names: TS.Identifier[], body: () => Expr): Expr {
  const pairs = names.map((name) => ({ name, counter: unit.variable(name)!, copy: unit.declare(name) }));
  const lowered = body();
  const copyBack = pairs.flatMap(({ name, counter, copy }): Expr[] => {
    unit.variables.set(unit.project.names.declarationOf(name), counter);
    if (!copy.mutable) return [];
    counter.mutable = true;
    return [{ kind: "assign", id: counter.id, value: read(copy), span: unit.span(name) }];
  });
  const copies = pairs.map(({ copy }) => copy);
  return block(copies, [...pairs.map(({ counter, copy }) => initialize(copy, read(counter))), lowered, ...copyBack]);
}

function isCaptured(unit: Unit, name: TS.Identifier, root: TS.Node): boolean {
  const { names } = unit.project;
  const declaration = names.declarationOf(name);
  return contains(root, (node) => {
    if (!ts.isIdentifier(node) || node.text !== name.text) return false;
    const target = names.resolve(node);
    if (target?.kind !== "declared" || target.declaration !== declaration) return false;
    const closure = ts.findAncestor(node, (outer) => ts.isFunctionLike(outer) || ts.isClassLike(outer));
    return closure !== undefined && closure.pos >= root.pos;
  });
}

function lowerEach(unit: Unit, node: TS.ForInOrOfStatement, body: () => Expr): Expr {
  const { initializer } = node;
  const span = unit.span(node);
  const source = unit.expr(node.expression);
  const item = unit.fresh();
  const turn = (): Expr => {
    if (!ts.isVariableDeclarationList(initializer)) return sequence([assign(unit, initializer, read(item)), body()]);
    const locals: Local[] = declareAll(unit, initializer);
    const [declaration] = initializer.declarations;
    return block(locals, [declaration ? withVariable(unit, declaration, read(item), body) : body()]);
  };
  if (ts.isForOfStatement(node)) {
    return { kind: "each", iterable: source, item, body: turn(), awaits: node.awaitModifier !== undefined, span };
  }
  return unit.hold(source, (object) => {
    // A key that was deleted since the loop began is skipped. `in` would throw on a string.
    const type: Expr = { kind: "unary", operator: "typeof", operand: object, span };
    const left: Expr = { kind: "binary", operator: "===", left: type, right: literal("string"), span };
    const right: Expr = { kind: "binary", operator: "in", left: read(item), right: object, span };
    const guarded = when({ kind: "logical", operator: "||", left, right }, turn());
    return { kind: "each", iterable: { kind: "keysIn", object, span }, item, body: guarded, awaits: false, span };
  });
}
