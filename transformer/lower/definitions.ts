// Lowers a global as it is written. Whether its initialiser still describes it is for the index to say.
import type * as TS from "typescript";
import { emitsCommonJs } from "../internals.js";
import { UNDEFINED, block, get, keyName, literal, read, sequence, unsupported } from "../ir/build.js";
import type { Definition } from "../ir/definition.js";
import { declaredFieldId, staticFieldId } from "../ir/ids.js";
import type { Expr, GlobalId, Member } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { bind } from "./assignments.js";
import { exists, fieldKey, fieldsOf, lowerClass, parameterProperties } from "./classes.js";
import { effectsIn } from "./effect-types.js";
import { lowerEnum } from "./enums.js";
import { lowerFn, makeFn } from "./functions.js";
import { newUnit } from "./grammar.js";
import { setAt } from "./modules/timeline.js";
import { type Target, isJson } from "./names.js";
import { type Origin, type Project, classOf } from "./project.js";
import * as syntax from "./syntax.js";
import { declaredType } from "./types.js";
import type { Unit } from "./unit.js";

function isExportedVariable(checker: TS.TypeChecker, declaration: TS.Node): boolean {
  if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return false;
  if (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Constant) return false;
  if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export) return true;
  const module = checker.getSymbolAtLocation(declaration.getSourceFile());
  const isAliasOfIt = (each: TS.Symbol): boolean =>
    !!(each.flags & ts.SymbolFlags.Alias) && !!checker.getAliasedSymbol(each).declarations?.includes(declaration);
  return !!module && checker.getExportsOfModule(module).some(isAliasOfIt);
}

export function define(project: Project, id: GlobalId, origin: Origin): Definition {
  const { declaration } = origin;
  const unit = newUnit(project, declaration, "proof");
  const name = ts.isSourceFile(declaration) ? undefined : (declaration as TS.NamedDeclaration).name;
  const holder = origin.kind === "field" ? ts.findAncestor(declaration, ts.isClassLike)! : declaration;
  const isModule = ts.isSourceFile(holder) || syntax.isTopLevel(project.origins.get(project.idOf(holder))!.declaration);
  const init = lowerInit(unit, id, origin);
  const span = unit.span(name ?? declaration);
  const isTyped = name && (ts.isIdentifier(name) || origin.kind === "field");
  const type = isTyped ? project.checker.getTypeAtLocation(name) : undefined;
  const trusted = project.options.trusted(unit.file.fileName);
  const mayHoldEffects = trusted && ["call", "invoke", "new", "object", "get"].includes(init?.kind ?? "");
  const effects = type && mayHoldEffects ? effectsIn(project, type) : [];
  return {
    id,
    name: name?.getText() ?? (ts.isSourceFile(declaration) ? span.file : "default"),
    isOuter: !isModule,
    ...(isExportedVariable(project.checker, declaration) && { isExportedVariable: true }),
    ...(origin.kind === "field" && origin.staticOf && { staticOf: origin.staticOf }),
    ...(init && { init }),
    setAt: setAt(project, origin),
    type: type ? declaredType(project, type) : { kind: "unknown" },
    ...(effects.length > 0 && { effects }),
    trusted,
    span: ts.isSourceFile(declaration) ? { ...span, length: 0 } : span,
  };
}

export function lowerInit(unit: Unit, id: GlobalId, origin: Origin): Expr | undefined {
  switch (origin.kind) {
    case "declared": {
      const value = declared(unit, id, origin.declaration);
      return value && withNamespace(unit, origin.declaration, value);
    }
    case "pattern":
      return pattern(unit, origin.declaration);
    case "field":
      return field(unit, origin.declaration);
    case "module":
      return moduleObject(unit);
    case "json": {
      const [statement] = origin.declaration.statements;
      return statement && ts.isExpressionStatement(statement) ? unit.expr(statement.expression) : undefined;
    }
    case "policies":
      return policies(unit);
  }
}

/** What the namespace that `declaration` is, or is merged with, exports. */
export function namespaceMembers(project: Project, declaration: TS.Node): [string, Target][] {
  const name = ts.isSourceFile(declaration) ? declaration : (declaration as TS.NamedDeclaration).name;
  const symbol = name && project.checker.getSymbolAtLocation(name);
  return symbol && symbol.flags & ts.SymbolFlags.ValueModule ? project.names.exportsOf(symbol) : [];
}

function declared(unit: Unit, id: GlobalId, node: TS.Node): Expr | undefined {
  const owner = classOf(node);
  if (owner && !syntax.isVar(node)) {
    registerFields(unit, id, owner);
    return lowerClass(unit, owner, unit.purpose === "proof" ? id : undefined);
  }
  if (ts.isFunctionDeclaration(node) && syntax.hasBody(node)) return { kind: "function", fn: lowerFn(unit, node) };
  if (ts.isEnumDeclaration(node)) return lowerEnum(unit, node);
  if (ts.isModuleDeclaration(node)) return { kind: "object", members: [], span: unit.span(node.name) };
  if (ts.isExportAssignment(node)) return unit.expr(node.expression);

  // A `var` can be read before its initialiser has run, and a loop's variable has many values.
  const root = syntax.rootDeclaration(node);
  if (!ts.isVariableDeclaration(root) || !ts.isVariableStatement(root.parent.parent) || syntax.isVar(root))
    return undefined;
  if (root === node) return root.initializer ? unit.expr(root.initializer) : UNDEFINED;
  const whole = unit.project.patternId(root);
  const span = unit.span(node);
  return get({ kind: "global", id: whole, span }, literal(syntax.assignedName(node)), span);
}

function registerFields(unit: Unit, owner: GlobalId, node: TS.ClassLikeDeclaration): void {
  const { project } = unit;
  const ids: GlobalId[] = [];
  project.fieldsOf.set(owner, ids);
  for (const declaration of [...fieldsOf(node), ...parameterProperties(node)]) {
    const { name } = declaration;
    if (ts.isComputedPropertyName(name) && !ts.isLiteralExpression(syntax.unwrap(name.expression))) continue;
    const key = ts.isParameter(declaration) ? literal(name.getText()) : fieldKey(unit, declaration);
    if (ts.isParameter(declaration) || !syntax.isStatic(declaration)) {
      ids.push(project.register(declaredFieldId(owner, keyName(key)!), { kind: "field", declaration }));
    } else if (exists(unit, declaration)) {
      const origin: Origin = { kind: "field", declaration, staticOf: { owner, key } };
      ids.push(project.register(staticFieldId(owner, keyName(key)!), origin));
    }
  }
}

function pattern(unit: Unit, node: TS.VariableDeclaration): Expr {
  const value = node.initializer ? unit.expr(node.initializer) : UNDEFINED;
  const locals = syntax.boundNames(node.name).map((name) => unit.declare(name));
  const members = locals.map((local): Member => ({ kind: "value", key: literal(local.name), value: read(local) }));
  return block(locals, [bind(unit, node.name, value), { kind: "object", members, span: unit.span(node) }]);
}

/** An initialiser that reads `this` sees the object half made, so only a function may mention it. */
function field(unit: Unit, node: TS.PropertyDeclaration | TS.ParameterDeclaration): Expr | undefined {
  if (ts.isParameter(node) || !node.initializer) return undefined;
  let value = syntax.unwrap(node.initializer);
  if (ts.isCallExpression(value) && unit.project.names.isApi(value.expression, "guaranteed"))
    value = value.arguments[1] ?? value;
  const readsThis =
    !ts.isArrowFunction(value) && syntax.contains(value, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
  return readsThis && !syntax.isStatic(node) ? undefined : unit.expr(node.initializer);
}

function withNamespace(unit: Unit, node: TS.Node, value: Expr): Expr {
  const members = exportedMembers(unit, node);
  if (members.length === 0) return value;
  if (value.kind === "object") return { ...value, members: [...value.members, ...members] };
  const span = unit.span(node);
  if (unit.purpose === "proof" && members.some(({ kind }) => kind === "getter")) {
    return unsupported("a namespace with a variable, merged with a function or a class", "Make it a constant.", span);
  }
  return unit.hold(value, (object) =>
    sequence([...members.map(({ key, value }): Expr => ({ kind: "define", object, key, value, span })), object]),
  );
}

function moduleObject(unit: Unit): Expr {
  const span = { ...unit.span(unit.file), length: 0 };
  const namespace = emitsCommonJs(unit.project.program, unit.file) ? "commonjs" : "esm";
  if (!isJson(unit.file)) return { kind: "object", members: exportedMembers(unit, unit.file), namespace, span };
  const value = unit.load({ kind: "json", file: unit.file }, unit.file);
  return {
    kind: "object",
    members: [
      { kind: "spread", value },
      { kind: "value", key: literal("default"), value },
    ],
    namespace: "commonjs",
    span,
  };
}

/** A getter stands for an export that can change, or that is unsupported only if it is read. */
function exportedMembers(unit: Unit, node: TS.Node): Member[] {
  const span = { ...unit.span(node), length: 0 };
  return namespaceMembers(unit.project, node).map(([name, target]) => {
    const source =
      target.kind === "declared" && unit.project.options.effectFree(target.declaration.getSourceFile().fileName);
    const value: Expr =
      source && ts.isSourceFile(node) && unit.purpose === "proof"
        ? { kind: "unread", source, span }
        : unit.project.valueOf(target, unit.file, span);
    const isFixed =
      target.kind === "declared" && (!syntax.isVariable(target.declaration) || syntax.isConstant(target.declaration));
    if (unit.purpose === "index" || (isFixed && !ts.isSourceFile(node)))
      return { kind: "value", key: literal(name), value };
    const fn = {
      ...makeFn(unit, unit.file.endOfFileToken, undefined, () => ({ body: { kind: "return", value } })),
      name,
      span,
    };
    return { kind: "getter", key: literal(name), value: { kind: "function", fn } };
  });
}

/** A `policyFor` that is not a statement of the file may or may not run, so it cannot be ignored either. */
function policies(unit: Unit): Expr {
  const items: Expr[] = [];
  syntax.walk(unit.file, (node) => {
    if (syntax.isTypeOnly(node) || ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return false;
    const isName = syntax.isAccess(node) || (ts.isIdentifier(node) && syntax.isReference(node));
    if (!isName || !unit.project.names.isApi(node, "policyFor")) return true;
    const call = syntax.wrapped(node).parent;
    const isStatement =
      ts.isCallExpression(call) && ts.isExpressionStatement(call.parent) && ts.isSourceFile(call.parent.parent);
    const instead = "Call `policyFor` in a statement of its own, at the top level of the effect's file.";
    items.push(isStatement ? unit.expr(call) : unit.refuse(node, "a `policyFor` that may or may not run", instead));
    return false;
  });
  return { kind: "array", items };
}
