// Property access, calls and optional chains.
import type * as TS from "typescript";
import { UNDEFINED, builtin, get, isNullish, literal, sequence, throwTypeError, when } from "../ir/build.js";
import { ANY_MODULE } from "../ir/module-facts.js";
import type { Argument, Expr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { typesOfCall } from "./clients/calls.js";
import { membersOf } from "./clients/members.js";
import { effectSignature } from "./effect-types.js";
import { inlinedMember } from "./enums.js";
import { injectedCallee } from "./injection/receivers.js";
import { isFake } from "./injection/sources.js";
import { accessedKey } from "./keys.js";
import { changedReceiver, isOwnExports } from "./modules/emit.js";
import { isAccess, unwrap } from "./syntax.js";
import { type Unit, unseen } from "./unit.js";

type Link = TS.AccessExpression | TS.CallExpression;
/** What follows in a chain, which a `?.` on null skips. */
type Rest = (value: Expr) => Expr;

export function lowerChain(unit: Unit, node: Link): Expr {
  return link(unit, node, UNDEFINED, (value) => value);
}

export function lowerDelete(unit: Unit, node: TS.DeleteExpression): Expr {
  const target = unwrap(node.expression);
  if (!isAccess(target)) return sequence([unit.expr(target), literal(true)]);
  if (isSuper(target.expression)) return unit.refuse(node, "`delete` on `super`", "Delete from `this`.");
  return operand(unit, target, literal(true), (object) => ({
    kind: "delete",
    object,
    key: accessedKey(unit, target),
    span: unit.span(node),
  }));
}

export function lowerArguments(unit: Unit, nodes: readonly TS.Expression[]): Argument[] {
  return nodes.map((node) =>
    ts.isSpreadElement(node)
      ? { kind: "spread", value: unit.expr(node.expression), span: unit.span(node) }
      : unit.expr(node),
  );
}

const CONTAINS_INVALID_ESCAPE = 2048;

/** A tag is given `undefined` for a piece such as `\u`. */
const cooked = (piece: TS.TemplateLiteralLikeNode & { templateFlags?: number }): Expr =>
  (piece.templateFlags ?? 0) & CONTAINS_INVALID_ESCAPE ? UNDEFINED : literal(piece.text);

export function lowerTaggedTemplate(unit: Unit, node: TS.TaggedTemplateExpression): Expr {
  const { template } = node;
  const span = unit.span(node);
  const spans = ts.isTemplateExpression(template) ? template.templateSpans : [];
  const pieces = [ts.isTemplateExpression(template) ? template.head : template, ...spans.map((each) => each.literal)];
  const raw = pieces.map((piece) => literal((piece.rawText ?? piece.text).replace(/\r\n?/g, "\n")));
  const strings = unit.hold({ kind: "array", items: pieces.map(cooked) }, (object) =>
    sequence([{ kind: "define", object, key: literal("raw"), value: { kind: "array", items: raw }, span }, object]),
  );
  const args = [strings, ...spans.map((each) => unit.expr(each.expression))];
  const tag = unwrap(node.tag);
  const typed = typesOfCall(unit, node);
  if (!isMethod(unit, tag)) return { kind: "call", callee: unit.expr(tag), args, ...typed, span };
  if (isSuper(tag.expression)) return { kind: "call", callee: unit.expr(tag), receiver: unit.self(tag), args, span };
  return { kind: "invoke", object: unit.expr(tag.expression), key: accessedKey(unit, tag), args, ...typed, span };
}

function link(unit: Unit, node: Link, skipped: Expr, rest: Rest): Expr {
  if (ts.isCallExpression(node)) return call(unit, node, skipped, rest);
  const target = unit.project.names.resolve(node);
  if (isOwnExports(unit, node)) return rest(unit.ownExports(unit.span(node)));
  const known = target ? unit.load(target, node) : inlinedMember(unit, node);
  if (known) return rest(known);
  if (isSuper(node.expression)) return rest(superGet(unit, node));
  return operand(unit, node, skipped, (object) => rest(get(object, accessedKey(unit, node), unit.span(node))));
}

/** Evaluates what stands to the left of `node`'s `.`, `[` or `(`. */
function operand(unit: Unit, node: Link, skipped: Expr, rest: Rest): Expr {
  const guarded: Rest = (value) =>
    node.questionDotToken ? unlessNullish(unit, node, value, skipped, rest) : rest(value);
  let left: TS.Expression = node.expression;
  while (ts.isNonNullExpression(left)) left = left.expression;
  if (!ts.isOptionalChain(node) || !ts.isOptionalChain(left)) return guarded(unit.expr(left));
  return unit.nested(left, () => link(unit, left as Link, skipped, guarded), 2);
}

function unlessNullish(unit: Unit, node: TS.Node, value: Expr, skipped: Expr, rest: Rest): Expr {
  return unit.hold(value, (held) => when(isNullish(held, unit.span(node)), skipped, rest(held)));
}

/** Whether nothing uses its value. */
function isDropped({ parent }: TS.Node): boolean {
  if (ts.isAwaitExpression(parent) || ts.isParenthesizedExpression(parent)) return isDropped(parent);
  return ts.isExpressionStatement(parent) || ts.isVoidExpression(parent);
}

function call(unit: Unit, node: TS.CallExpression, skipped: Expr, rest: Rest): Expr {
  const special = specialCall(unit, node) ?? changedReceiver(unit, unwrap(node.expression));
  if (special) return rest(special);
  const span = unit.span(node);
  const callee = unwrap(node.expression);
  const args = (): Argument[] => lowerArguments(unit, node.arguments);
  const pure = pureCallee(unit, callee);
  if (pure) return rest({ kind: "call", callee: pure, args: args(), span });
  const typed = { ...typesOfCall(unit, node), ...(unit.purpose === "proof" && isDropped(node) && { isDropped: true }) };
  if (!isMethod(unit, callee)) {
    return operand(unit, node, skipped, (value) => rest({ kind: "call", callee: value, args: args(), ...typed, span }));
  }
  const callOn = (receiver: Expr, method: Expr, next: Rest): Expr => {
    const proceed: Rest = (value) => next({ kind: "call", callee: value, receiver, args: args(), ...typed, span });
    return node.questionDotToken ? unlessNullish(unit, node, method, skipped, proceed) : proceed(method);
  };
  if (isSuper(callee.expression)) return callOn(unit.self(callee), superGet(unit, callee), rest);
  const injected = unit.purpose === "index" && node.arguments.length > 0 && injectedCallee(unit.project, callee);
  const invoke = (object: Expr, next: Rest): Expr =>
    node.questionDotToken
      ? unit.hold(object, (held) => callOn(held, get(held, accessedKey(unit, callee), span), next))
      : next({
          kind: "invoke",
          object,
          key: accessedKey(unit, callee),
          args: args(),
          ...typed,
          ...(injected && { injected }),
          span,
        });
  // Parentheses end a chain, so `(a?.b)()` calls undefined.
  const endsChain = ts.isOptionalChain(callee) && !ts.isOptionalChain(node);
  const onNull = endsChain
    ? sequence([{ kind: "array", items: args() }, throwTypeError("Not a function.", span)])
    : skipped;
  return operand(unit, callee, onNull, (object) => invoke(object, rest));
}

/** A function that a `pure` package exports, at any depth. */
function pureCallee(unit: Unit, callee: TS.Expression): Expr | undefined {
  const { options, names } = unit.project;
  if (!options.pure?.length || ts.isOptionalChain(callee)) return undefined;
  const target = names.resolve(callee);
  if (!target) return ts.isPropertyAccessExpression(callee) ? pureCallee(unit, unwrap(callee.expression)) : undefined;
  const value = target.kind === "declared" ? undefined : unit.load(target, callee);
  return value?.kind === "unread" && options.pure.includes(value.source) ? { ...value, pure: true } : undefined;
}

function isMethod(unit: Unit, callee: TS.Expression): callee is TS.AccessExpression {
  return isAccess(callee) && !unit.project.names.resolve(callee);
}

function specialCall(unit: Unit, node: TS.CallExpression): Expr | undefined {
  if (isSuper(node.expression)) return superCall(unit, node);
  const required = unit.project.names.resolve(node);
  if (required) return unit.load(required, node);
  const isImport = node.expression.kind === ts.SyntaxKind.ImportKeyword;
  const callee = isImport ? undefined : unit.project.names.resolve(node.expression);
  if (unit.purpose === "proof") {
    if (isImport) return unit.refuse(node, "a dynamic `import()`", "Import the module at the top of the file.");
    const [specifier] = node.arguments;
    if (callee?.kind === "builtin" && callee.name === "require" && specifier) {
      const instead =
        "If it is a package that makes no effects, list it under `effectFree`. Import a file of your own.";
      return unit.refuse(node, `\`require(${specifier.getText()})\`, whose code cannot be read`, instead);
    }
    const api = callee?.kind === "api" ? callee.name : undefined;
    return api === "effect" || api === "adopt" || api === "scope" ? declaration(unit, node, api) : undefined;
  }
  const name = callee?.kind === "builtin" ? callee.name : undefined;
  if (isImport || name === "require") return loadedModule(unit, node);
  // A fake is no candidate for where it is put: the door lets it in by itself.
  if (callee?.kind === "unsupported" && isFake(unit.project, node))
    return sequence([
      unseen([{ kind: "array", items: lowerArguments(unit, node.arguments) }], unit.span(node)),
      UNDEFINED,
    ]);
  return name === "eval" ? directEval(unit, node) : undefined;
}

/** A call that declares effects. Its second argument is trusted, and only its type is read. */
function declaration(unit: Unit, node: TS.CallExpression, as: "effect" | "adopt" | "scope"): Expr {
  const [name, body, spec] = node.arguments;
  if (!name || !body || node.arguments.some(ts.isSpreadElement)) {
    return unit.refuse(
      node,
      `a call of \`${as}\` whose arguments are not written out`,
      `Write \`${as}(name, ${as === "adopt" ? "client" : "body"}, spec)\`.`,
    );
  }
  const { project, file } = unit;
  const common = {
    name: unit.expr(name),
    spec: spec ? unit.expr(spec) : UNDEFINED,
    trusted: project.options.trusted(file.fileName),
    policies: project.fileGlobal("policies", file),
    span: unit.span(node),
  };
  if (as === "effect") return { kind: "effect", ...common, ...effectSignature(project, node) };
  const members = membersOf(project, project.checker.getTypeAtLocation(node));
  return {
    kind: "adopt",
    as,
    ...common,
    members,
    ...(as === "scope" && { async: effectSignature(project, node).async }),
  };
}

function loadedModule(unit: Unit, node: TS.CallExpression): Expr {
  const [specifier] = node.arguments;
  const span = unit.span(node);
  const target = specifier && ts.isStringLiteralLike(specifier) ? unit.project.names.module(specifier) : undefined;
  // The checker does not resolve `require` in TypeScript files.
  const isUnresolved =
    !target || (target.kind === "unsupported" && node.expression.kind !== ts.SyntaxKind.ImportKeyword);
  const module = isUnresolved ? builtin(ANY_MODULE, span) : unit.load(target, node);
  const promise: Expr = { kind: "call", callee: builtin("Promise.resolve", span), args: [module], span };
  const isImport = node.expression.kind === ts.SyntaxKind.ImportKeyword;
  return sequence([{ kind: "array", items: lowerArguments(unit, node.arguments) }, isImport ? promise : module]);
}

/** The text that `eval` runs can read and assign every variable in scope. */
function directEval(unit: Unit, node: TS.CallExpression): Expr {
  const { checker, names } = unit.project;
  const span = unit.span(node);
  const visible = checker
    .getSymbolsInScope(node, ts.SymbolFlags.Value | ts.SymbolFlags.Alias)
    .filter((symbol) => symbol.declarations?.some((declaration) => declaration.getSourceFile() === unit.file));
  const touched = visible.flatMap((symbol) => {
    const target = names.symbol(checker.getExportSymbolOfSymbol(symbol));
    const isOwn = !(symbol.flags & ts.SymbolFlags.Alias);
    return [unit.load(target, node), ...(isOwn ? [unit.store(target, unseen([], span), node)] : [])];
  });
  return unseen([{ kind: "array", items: lowerArguments(unit, node.arguments) }, unit.self(node), ...touched], span);
}

function isSuper(node: TS.Node): boolean {
  return node.kind === ts.SyntaxKind.SuperKeyword;
}

function superGet(unit: Unit, node: TS.AccessExpression): Expr {
  const home = unit.thisFrame()?.home;
  if (!home) return unit.refuse(node, "`super` outside a method of a class", "Name the parent, and call it directly.");
  const key = accessedKey(unit, node);
  return {
    kind: "superGet",
    home: home.value(),
    isStatic: home.isStatic,
    self: unit.self(node),
    key,
    span: unit.span(node),
  };
}

function superCall(unit: Unit, node: TS.CallExpression): Expr {
  const home = unit.thisFrame()?.home;
  if (!home?.afterSuper) return unit.refuse(node, "`super()` outside a derived constructor", "Remove the call.");
  const self = unit.receiver(node);
  const args = lowerArguments(unit, node.arguments);
  return sequence([
    { kind: "superCall", home: home.value(), self, args, span: unit.span(node) },
    ...home.afterSuper(),
    self,
  ]);
}
