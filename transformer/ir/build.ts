// Shorthands for IR nodes.
import type { Expr, Local, Span } from "./nodes.js";

export const UNDEFINED: Expr = { kind: "literal" };

export function literal(value: string | boolean | null): Expr {
  return { kind: "literal", value };
}

/** Any double, including those that JSON cannot hold. */
export function number(value: number, span: Span): Expr {
  if (value === -Infinity || Object.is(value, -0)) {
    return { kind: "unary", operator: "-", operand: number(-value, span), span };
  }
  return Number.isFinite(value) ? { kind: "literal", value } : builtin(String(value), span);
}

export function builtin(name: string, span: Span): Expr {
  return { kind: "builtin", name, span };
}

export function read(local: Local): Expr {
  return { kind: "local", id: local.id };
}

export function initialize(local: Local, value: Expr): Expr {
  return { kind: "initialize", id: local.id, value };
}

export function block(locals: Local[], body: Expr[]): Expr {
  if (locals.length === 0 && body.length <= 1) return body[0] ?? UNDEFINED;
  return { kind: "block", locals, body };
}

export function sequence(body: Expr[]): Expr {
  return block([], body);
}

export function when(test: Expr, then: Expr, otherwise: Expr = UNDEFINED): Expr {
  return { kind: "if", test, then, otherwise };
}

export function get(object: Expr, key: Expr, span: Span): Expr {
  return { kind: "get", object, key, span };
}

export function isNullish(value: Expr, span: Span): Expr {
  return { kind: "binary", operator: "==", left: value, right: literal(null), span };
}

export function throwTypeError(message: string, span: Span): Expr {
  const value: Expr = { kind: "new", callee: builtin("TypeError", span), args: [literal(message)], span };
  return { kind: "throw", value, span };
}

export function unsupported(construct: string, instead: string, span: Span): Expr {
  return { kind: "unsupported", construct, instead, span };
}

/** The property that a constant key names. Private names keep their id, which starts with `#`. */
export function keyName(key: Expr): string | undefined {
  if (key.kind === "private") return key.id;
  return key.kind === "literal" ? String(key.value) : undefined;
}
