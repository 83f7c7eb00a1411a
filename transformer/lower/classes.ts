// Classes. Fields are initialised in the order that the project's compiler options produce.
import type * as TS from "typescript";
import { UNDEFINED, block, get, initialize, keyName, literal, read, sequence } from "../ir/build.js";
import { staticFieldId } from "../ir/ids.js";
import type { ClassExpr, Expr, Fn, GlobalId, Local, Member } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import {
  decoratorAgainstClass,
  foreignDecorators,
  givenTo,
  refuseDecorator,
  wrappingDecorators,
} from "./decorators.js";
import { lowerBody, lowerFn, makeFn, memberKind } from "./functions.js";
import { lowerKey } from "./keys.js";
import { changedStaticField, targetOf } from "./modules/emit.js";
import { classOf, type Project } from "./project.js";
import {
  type FunctionWithBody,
  assignedName,
  decoratorsOf,
  hasBody,
  hasModifier,
  isConstant,
  isStatic,
  walk,
  wrapped,
} from "./syntax.js";
import { type Home, type Unit, unseen } from "./unit.js";

interface Shape {
  unit: Unit;
  node: TS.ClassLikeDeclaration;
  home(isStatic: boolean): Home;
  /** Each field's key. A computed one is evaluated once, with the class. */
  keys: Map<TS.PropertyDeclaration, () => Expr>;
}

/** With `global`, the class is that global: its static fields are globals too, and its static blocks ran long ago. */
export function lowerClass(unit: Unit, node: TS.ClassLikeDeclaration, global?: GlobalId): Expr {
  const span = unit.span(node);
  const obstacle = unit.purpose === "proof" && decoratorAgainstClass(unit.project, node);
  if (obstacle) return refuseDecorator(unit, obstacle);
  const changed = unit.purpose === "proof" && !defines(unit) && changedStaticField(unit, lineageOf(unit.project, node));
  if (changed) return changed;
  const misplaced = unit.purpose === "proof" && outOfOrder(unit, node);
  if (misplaced)
    return unit.refuse(misplaced, "a class with several computed names that may change", "Put each in a constant.");

  // Inside the class, its name is a binding of its own, which is ready before static fields run.
  const outer = unit.variables.get(node);
  const own = global === undefined ? unit.fresh(assignedName(node)) : undefined;
  if (own) unit.variables.set(node, own);
  const value = (): Expr => (own ? unit.use(own) : { kind: "global", id: global!, span });
  const shape: Shape = { unit, node, home: (isStatic) => ({ value, isStatic }), keys: new Map() };
  const locals: Local[] = [];
  const body: Expr[] = [];
  for (const field of fieldsOf(node)) {
    const key = fieldKey(unit, field);
    const held = keyName(key) === undefined ? unit.fresh() : undefined;
    shape.keys.set(field, () => (held ? unit.use(held) : key));
    if (held && !own && isStatic(field)) return unit.refuse(field, "a static field with a computed name", "Name it.");
    if (held) locals.push(held);
    if (held) body.push(initialize(held, key));
  }

  const made = makeClass(shape, global);
  if (!own) return block(locals, [...body, made]);
  body.push(initialize(own, made), ...runStatics(shape, own));
  const decorators = foreignDecorators(unit.project, node, true);
  if (decorators.length > 0) body.push(unseen([read(own), ...decorators.flatMap((d) => givenTo(unit, d))], span));
  if (outer) unit.variables.set(node, outer);
  else unit.variables.delete(node);
  return block([...locals, own], [...body, read(own)]);
}

/**
 * The IR works out the names of fields, then the parent, then the names of methods, then those of static ones. This
 * finds one that it would put before another, where neither is a constant.
 */
function outOfOrder(unit: Unit, node: TS.ClassLikeDeclaration): TS.Expression | undefined {
  const turnOf = (member: TS.ClassElement): number => (ts.isPropertyDeclaration(member) ? 0 : isStatic(member) ? 3 : 2);
  const names = node.members.flatMap((member) =>
    member.name && ts.isComputedPropertyName(member.name)
      ? { value: member.name.expression, turn: turnOf(member) }
      : [],
  );
  const parent = parentOf(node);
  const varying = [...(parent ? [{ value: parent, turn: 1 }] : []), ...names].filter(({ value }) =>
    varies(unit, value),
  );
  return varying.find(({ turn }, index) => turn < (varying[index - 1]?.turn ?? 0))?.value;
}

function varies({ project: { names } }: Unit, value: TS.Expression): boolean {
  const owner = ts.isPropertyAccessExpression(value) ? names.resolve(value.expression) : undefined;
  if (owner?.kind === "builtin" && owner.name === "Symbol") return false;
  if (owner?.kind === "declared" && ts.isEnumDeclaration(owner.declaration)) return false;
  const target = names.resolve(value);
  if (!target) return !ts.isLiteralExpression(value);
  return target.kind === "declared" && !isConstant(target.declaration) && !ts.isClassLike(target.declaration);
}

/** The fields that exist at run time. */
export function fieldsOf(node: TS.ClassLikeDeclaration): TS.PropertyDeclaration[] {
  const { DeclareKeyword, AbstractKeyword } = ts.SyntaxKind;
  return node.members
    .filter(ts.isPropertyDeclaration)
    .filter((field) => !hasModifier(field, DeclareKeyword) && !hasModifier(field, AbstractKeyword));
}

function constructorOf(node: TS.ClassLikeDeclaration): (TS.ConstructorDeclaration & FunctionWithBody) | undefined {
  return node.members
    .filter(ts.isConstructorDeclaration)
    .find((each): each is typeof each & FunctionWithBody => hasBody(each));
}

export function parameterProperties(node: TS.ClassLikeDeclaration): TS.ParameterDeclaration[] {
  const construct = constructorOf(node);
  return construct?.parameters.filter((parameter) => ts.isParameterPropertyDeclaration(parameter, construct)) ?? [];
}

/** Where a field is stored: an `accessor` field has a private name behind it. */
export function fieldKey(unit: Unit, field: TS.PropertyDeclaration): Expr {
  if (!ts.isAutoAccessorPropertyDeclaration(field)) return lowerKey(unit, field.name);
  return unit.project.privateKeyIn(field.parent, `#accessor:${field.name.getText()}`);
}

/** The fields that other code has no business with. One with a decorator may be set by a framework. */
function keptFields(unit: Unit, node: TS.ClassLikeDeclaration): ClassExpr["kept"] {
  const { Private, Protected, Readonly } = ts.ModifierFlags;
  const isKept = (field: TS.PropertyDeclaration | TS.ParameterDeclaration): boolean =>
    (ts.getCombinedModifierFlags(field) & (Private | Protected | Readonly)) !== 0 &&
    (ts.isParameter(field) || decoratorsOf(field).length === 0);
  const kept = lineageOf(unit.project, node)
    .flatMap((each) => [...fieldsOf(each), ...parameterProperties(each)])
    .filter(isKept);
  const names = (statics: boolean): string[] =>
    kept.flatMap((field) => (isStatic(field) === statics && ts.isIdentifier(field.name) ? field.name.text : []));
  return kept.length > 0 ? { fields: names(false), statics: names(true) } : undefined;
}

/** A decorator reaches the public members by way of the class, which escapes to it. */
function decoratedKeys({ unit, node, keys }: Shape): Expr[] {
  const isWrapped = (part: TS.Node): boolean => wrappingDecorators(unit.project, part).length > 0;
  const names = node.members
    .filter(isWrapped)
    .flatMap((member) => [member.name && lowerKey(unit, member.name), keys.get(member as TS.PropertyDeclaration)?.()]);
  return [...names.filter((key) => key?.kind === "private"), ...(isWrapped(node) ? [literal("constructor")] : [])];
}

function privateKeysOf({ unit, node, keys }: Shape): Expr[] {
  const named = node.members.flatMap(({ name }) => (name && ts.isPrivateIdentifier(name) ? lowerKey(unit, name) : []));
  const stored = [...keys].flatMap(([field, key]) => (ts.isAutoAccessorPropertyDeclaration(field) ? key() : []));
  return [...named, ...stored];
}

export function parentOf(node: TS.ClassLikeDeclaration): TS.Expression | undefined {
  return node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
}

/** A class and those of its ancestors that are named directly and have their source here, nearest first. */
export function lineageOf(project: Project, node: TS.ClassLikeDeclaration): TS.ClassLikeDeclaration[] {
  const lineage = new Set([node]);
  for (const each of lineage) {
    const target = parentOf(each) && project.names.resolve(parentOf(each)!);
    const parent = target?.kind === "declared" && classOf(target.declaration);
    if (parent) lineage.add(parent);
  }
  return [...lineage];
}

function overridesOf({ checker }: Project, node: TS.ClassLikeDeclaration, heritage: TS.Expression): string[] {
  const parent = checker.getTypeAtLocation(heritage.parent);
  const isPackagesCode = (declaration: TS.Declaration): boolean =>
    declaration.getSourceFile().isDeclarationFile && ts.isFunctionLike(declaration);
  return node.members.flatMap((member) => {
    const name = member.name && "text" in member.name && !isStatic(member) ? member.name.text : undefined;
    return name !== undefined && parent.getProperty(name)?.declarations?.some(isPackagesCode) ? name : [];
  });
}

function makeClass(shape: Shape, global: GlobalId | undefined): ClassExpr {
  const { unit, node } = shape;
  const heritage = parentOf(node);
  const kept = unit.purpose === "index" && keptFields(unit, node);
  const decorated = unit.purpose === "index" ? decoratedKeys(shape) : [];
  const overrides = heritage && unit.purpose === "proof" ? overridesOf(unit.project, node, heritage) : [];
  const privates = global === undefined && unit.purpose === "proof" ? privateKeysOf(shape) : [];
  const made: ClassExpr = {
    kind: "class",
    name: assignedName(node),
    ...(heritage && { parent: unit.expr(heritage) }),
    ...construction(shape, heritage !== undefined),
    members: [],
    statics: [],
    staticFields: [],
    ...(kept && { kept }),
    ...(decorated.length > 0 && { decorated }),
    ...(privates.length > 0 && { privates }),
    ...(overrides.length > 0 && { overrides }),
    span: unit.span(node),
  };
  for (const member of node.members) {
    const members = isStatic(member) ? made.statics : made.members;
    if (hasBody(member) && member.name) {
      const key = lowerKey(unit, member.name);
      members.push({ kind: memberKind(member), key, value: { kind: "function", fn: lowerMethod(shape, member) } });
    }
    const key = ts.isPropertyDeclaration(member) && shape.keys.get(member)?.();
    if (key && ts.isAutoAccessorPropertyDeclaration(member)) members.push(...autoAccessors(unit, member, key));
    if (key && global !== undefined && isStatic(member) && exists(unit, member)) {
      const id = staticFieldId(global, keyName(key)!);
      made.staticFields.push({ key, global: id });
    }
  }
  return made;
}

function lowerMethod({ unit, home }: Shape, method: FunctionWithBody): Fn {
  const decorator = unit.purpose === "proof" && wrappingDecorators(unit.project, method)[0];
  if (decorator) return makeFn(unit, method, undefined, () => ({ body: refuseDecorator(unit, decorator) }));
  const fn = lowerFn(unit, method, home(isStatic(method)));
  const guarantees = decoratorsOf(method).flatMap((each) => unit.project.names.guaranteeCall(each) ?? []);
  if (guarantees.length === 0) return fn;
  // The index must see the arguments too: they are code like any other.
  const stated = unit.purpose === "index" ? guarantees.map((call) => unit.expr(call)) : [];
  return { ...fn, body: sequence([...stated, fn.body]), guarded: true };
}

function construction(shape: Shape, isDerived: boolean): Pick<ClassExpr, "construct" | "fields"> {
  const { unit, node } = shape;
  const construct = constructorOf(node);
  const properties = parameterProperties(node);
  const fields = fieldsOf(node).filter((field) => !isStatic(field));
  const initializeFields = (): Expr[] => fields.flatMap((field) => initializeField(shape, field));
  const nameOf = (parameter: TS.ParameterDeclaration): Expr => literal(parameter.name.getText());

  // Only native fields come before parameter properties. Otherwise the compiler moves them into the constructor.
  const isNative = defines(unit) && targetOf(unit.project) >= ts.ScriptTarget.ES2022;
  const inConstructor = properties.length > 0 && !isNative && unit.purpose === "proof";
  const prologue = (): Expr[] => [
    ...properties.map((parameter): Expr => {
      const value = unit.use(unit.variables.get(parameter)!);
      const kind = !isNative && defines(unit) && unit.purpose === "proof" ? "define" : "set";
      return { kind, object: unit.receiver(parameter), key: nameOf(parameter), value, span: unit.span(parameter) };
    }),
    ...(inConstructor ? initializeFields() : []),
  ];
  const reserved = isNative ? properties : [];
  const reserve = (parameter: TS.ParameterDeclaration): Expr => {
    const span = unit.span(parameter);
    return { kind: "define", object: unit.self(parameter), key: nameOf(parameter), value: UNDEFINED, span };
  };

  const lowerConstructor = (code: FunctionWithBody): Fn => {
    if (!isDerived) return lowerFn(unit, code, shape.home(false), prologue);
    const home = { ...shape.home(false), afterSuper: prologue };
    if (unit.purpose !== "proof") return lowerFn(unit, code, home);
    const call = soleSuperCall(code);
    if (call) return lowerFn(unit, code, { ...home, untilSuper: { pos: code.pos, end: call.end } });
    const construct = "a constructor that may not call `super()` exactly once";
    const instead = "Call it in a statement of the constructor's own body, before any `return`.";
    return makeFn(unit, code, undefined, () => ({ body: unit.refuse(code, construct, instead) }));
  };
  const hasFields = !inConstructor && fields.length + reserved.length > 0;
  const lowerFields = (): { body: Expr } => ({ body: sequence([...reserved.map(reserve), ...initializeFields()]) });
  return {
    ...(construct && { construct: lowerConstructor(construct) }),
    ...(hasFields && { fields: makeFn(unit, node, shape.home(false), lowerFields) }),
  };
}

const isSuperCall = (node: TS.Node): boolean =>
  ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;

/** The `super(...)` of a constructor that has just one, and cannot return without it. */
function soleSuperCall(construct: FunctionWithBody): TS.Node | undefined {
  const calls: TS.Node[] = [];
  let returnsEarly = false;
  walk(construct, (node) => {
    if (isSuperCall(node)) calls.push(node);
    if (ts.isReturnStatement(node) && calls.length === 0)
      returnsEarly ||= ts.findAncestor(node, ts.isFunctionLike) === construct;
    return node === construct || !ts.isConstructorDeclaration(node);
  });
  const statement = calls.length === 1 && !returnsEarly && wrapped(calls[0]!).parent;
  return statement && ts.isExpressionStatement(statement) && statement.parent === construct.body ? calls[0] : undefined;
}

function initializeField({ unit, keys }: Shape, field: TS.PropertyDeclaration): Expr[] {
  const key = keys.get(field)!();
  const kind = defines(unit, key) ? "define" : "set";
  if (kind === "set" && !field.initializer) return [];
  const value = field.initializer ? unit.expr(field.initializer) : UNDEFINED;
  return [{ kind, object: unit.self(field), key, value, span: unit.span(field.name) }];
}

/** Runs static fields and blocks in order, each as a method of the class. */
function runStatics(shape: Shape, own: Local): Expr[] {
  const { unit, node, keys } = shape;
  return node.members.flatMap((member): Expr[] => {
    if (!ts.isPropertyDeclaration(member) && !ts.isClassStaticBlockDeclaration(member)) return [];
    const isField = ts.isPropertyDeclaration(member);
    if (isField && !(isStatic(member) && keys.has(member))) return [];
    const fn = makeFn(unit, member, shape.home(true), () => ({
      body: ts.isPropertyDeclaration(member) ? sequence(initializeField(shape, member)) : lowerBody(unit, member.body),
    }));
    if (isField && unit.purpose === "index") fn.initializes = true;
    return [{ kind: "call", callee: { kind: "function", fn }, receiver: read(own), args: [], span: fn.span }];
  });
}

function autoAccessors(unit: Unit, field: TS.PropertyDeclaration, storage: Expr): Member[] {
  const key = lowerKey(unit, field.name);
  const span = unit.span(field);
  const getter = makeFn(unit, field, undefined, () => ({
    body: { kind: "return", value: get(unit.self(field), storage, span) },
  }));
  const setter = makeFn(unit, field, undefined, () => {
    const value = unit.fresh("value");
    return { params: [value], body: { kind: "set", object: unit.self(field), key: storage, value: read(value), span } };
  });
  return [
    { kind: "getter", key, value: { kind: "function", fn: getter } },
    { kind: "setter", key, value: { kind: "function", fn: setter } },
  ];
}

/** A field without an initialiser is only a type, unless fields are defined. */
export function exists(unit: Unit, field: TS.PropertyDeclaration): boolean {
  return (
    field.initializer !== undefined ||
    ts.isPrivateIdentifier(field.name) ||
    ts.isAutoAccessorPropertyDeclaration(field) ||
    defines(unit)
  );
}

/** Whether fields are defined, as opposed to assigned. Private ones always are. */
function defines(unit: Unit, key?: Expr): boolean {
  const { useDefineForClassFields } = unit.project.program.getCompilerOptions();
  return key?.kind === "private" || (useDefineForClassFields ?? targetOf(unit.project) >= ts.ScriptTarget.ES2022);
}
