// Functions: parameters, hoisted `var`s, and what is captured.
import type * as TS from "typescript";
import { UNDEFINED, block, initialize, read } from "../ir/build.js";
import type { Expr, Fn, Local, Member } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { bind, orDefault } from "./assignments.js";
import { changedFunction } from "./modules/emit.js";
import { type FunctionWithBody, assignedName, boundNames, hasModifier, isVar, walk } from "./syntax.js";
import { type Frame, type Home, type Unit, unseen } from "./unit.js";

interface Parts {
  params?: Local[];
  rest?: Local;
  bindings?: number;
  body: Expr;
}

/** Makes a function whose parts `lower` produces inside a new frame. */
export function makeFn(unit: Unit, node: TS.Node, home: Home | undefined, lower: () => Parts): Fn {
  const outer = unit.frame;
  const async = ts.isFunctionLike(node) && hasModifier(node, ts.SyntaxKind.AsyncKeyword);
  const generator = "asteriskToken" in node && node.asteriskToken !== undefined;
  const frame: Frame = {
    outer,
    bindsThis: !ts.isArrowFunction(node),
    async,
    generator,
    home,
    captures: new Set(),
    jumps: [],
  };
  unit.frame = frame;
  const { params = [], rest, bindings, body } = lower();
  unit.frame = outer;
  return {
    name: assignedName(node),
    params,
    ...(rest && { rest }),
    ...(frame.self && { self: frame.self }),
    captures: [...frame.captures],
    body,
    async,
    generator,
    ...(generator && bindings ? { bindings } : {}),
    span: unit.span(node),
  };
}

/** `prologue` runs once the parameters are bound. */
export function lowerFn(unit: Unit, node: FunctionWithBody, home?: Home, prologue?: () => Expr[]): Fn {
  return makeFn(unit, node, home, () => {
    const changed = changedFunction(unit, node) ?? unit.shadowed(node);
    if (changed) return { body: changed };
    const declared = runtimeParameters(node);
    const locals: Local[] = [];
    const slots = declared.map((parameter) => {
      if (ts.isIdentifier(parameter.name) && !parameter.initializer) return unit.declare(parameter.name);
      locals.push(...boundNames(parameter.name).map((name) => unit.declare(name)));
      return unit.fresh();
    });
    const body = declared.flatMap(({ name, initializer }, index) => {
      const slot = slots[index]!;
      return slot.name ? [] : [bind(unit, name, orDefault(unit, read(slot), initializer))];
    });
    const bindings = body.length;
    body.push(...(prologue?.() ?? []));
    body.push(ts.isBlock(node.body) ? lowerBody(unit, node.body) : { kind: "return", value: unit.expr(node.body) });

    let rest = declared.at(-1)?.dotDotDotToken ? slots.pop() : undefined;
    if (unit.frame.usesArguments) {
      rest ??= unit.fresh();
      body.push(unseen([...slots, rest].map(read), unit.span(node)));
    }
    return { params: slots, rest, bindings, body: block(locals, body) };
  });
}

/** The body of a function or a static block. */
export function lowerBody(unit: Unit, body: TS.Block): Expr {
  const hoisted: Local[] = [];
  walk(body, (node) => {
    if (ts.isVariableDeclaration(node) && isVar(node)) {
      for (const name of boundNames(node.name)) if (!unit.variable(name)) hoisted.push(unit.declare(name));
    }
    return !ts.isExpression(node) && !ts.isFunctionLike(node) && !ts.isClassLike(node);
  });
  return block(hoisted, [...hoisted.map((local) => initialize(local, UNDEFINED)), unit.scope(body.statements)]);
}

export function lowerFunctionExpression(unit: Unit, node: TS.FunctionExpression | TS.ArrowFunction): Expr {
  if (!node.name) return { kind: "function", fn: lowerFn(unit, node) };
  const own = unit.declare(node.name);
  const fn = lowerFn(unit, node);
  if (!fn.captures.includes(own.id)) return { kind: "function", fn };
  return block([own], [initialize(own, { kind: "function", fn }), read(own)]);
}

export function memberKind(node: TS.Node): Member["kind"] {
  return ts.isGetAccessor(node) ? "getter" : ts.isSetAccessor(node) ? "setter" : "value";
}

/** Without the `this` parameter, which is only a type. */
function runtimeParameters(node: TS.SignatureDeclaration): TS.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== "this");
}
