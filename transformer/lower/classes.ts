// Classes. Fields are initialised in the order that the project's compiler options produce.
import type * as TS from "typescript";
import type { ClassExpr, Expr, Fn, GlobalId, Local, Member } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { UNDEFINED, block, get, initialize, keyName, literal, read, sequence, unsupported } from "./build.js";
import { lowerBody, lowerFn, makeFn, memberKind } from "./functions.js";
import { staticFieldId } from "./ids.js";
import { lowerKey } from "./keys.js";
import { type FunctionWithBody, assignedName, decoratorsOf, hasBody, hasModifier, isStatic } from "./syntax.js";
import { type Home, type Unit, unseen } from "./unit.js";

const DECORATOR_ADVICE = "Remove the decorator, or move the code that the entry needs into a plain function.";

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
  const decorator = replacingDecorator(unit, node);
  if (decorator && unit.purpose === "proof") {
    return unsupported(`a class with the decorator \`${decorator.getText()}\``, DECORATOR_ADVICE, unit.span(decorator));
  }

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
  if (decorator)
    body.push(unseen([read(own), ...foreignDecorators(unit, node, true).map((d) => unit.expr(d.expression))], span));
  if (outer) unit.variables.set(node, outer);
  else unit.variables.delete(node);
  return block([...locals, own], [...body, read(own)]);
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

/** Decorators other than `@guarantee`; with `deep`, those of a class's members and parameters too. */
export function foreignDecorators(unit: Unit, node: TS.Node, deep = false): TS.Decorator[] {
  const own = decoratorsOf(node).filter((decorator) => !unit.project.names.guaranteeCall(decorator));
  if (!deep) return own;
  const parts: readonly TS.Node[] = ts.isClassLike(node)
    ? node.members
    : ts.isFunctionLike(node)
      ? node.parameters
      : [];
  return [...own, ...parts.flatMap((part) => foreignDecorators(unit, part, true))];
}

/**
 * A decorator that costs the whole class. One on a method costs only that method: it replaces what it
 * decorates. The index still takes each of them to be handed the class.
 */
function replacingDecorator(unit: Unit, node: TS.ClassLikeDeclaration): TS.Decorator | undefined {
  const decorators = foreignDecorators(unit, node, true);
  return decorators.find(({ parent }) => unit.purpose === "index" || !hasBody(parent));
}

function makeClass(shape: Shape, global: GlobalId | undefined): ClassExpr {
  const { unit, node } = shape;
  const heritage = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const made: ClassExpr = {
    kind: "class",
    name: assignedName(node),
    ...(heritage && { parent: unit.expr(heritage.expression) }),
    ...construction(shape, heritage !== undefined),
    members: [],
    statics: [],
    staticFields: [],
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
  const [decorator] = foreignDecorators(unit, method);
  if (decorator && unit.purpose === "proof") {
    const construct = `a method with the decorator \`${decorator.getText()}\``;
    return makeFn(unit, method, undefined, () => ({ body: unit.refuse(decorator, construct, DECORATOR_ADVICE) }));
  }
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
  const isNative = defines(unit) && targetOf(unit) >= ts.ScriptTarget.ES2022;
  const inConstructor = properties.length > 0 && !isNative && unit.purpose === "proof";
  const prologue = (): Expr[] => [
    ...properties.map((parameter): Expr => {
      const value = unit.use(unit.variables.get(parameter)!);
      const kind = !isNative && defines(unit) && unit.purpose === "proof" ? "define" : "set";
      return { kind, object: unit.self(parameter), key: nameOf(parameter), value, span: unit.span(parameter) };
    }),
    ...(inConstructor ? initializeFields() : []),
  ];
  const reserved = isNative ? properties : [];
  const reserve = (parameter: TS.ParameterDeclaration): Expr => {
    const span = unit.span(parameter);
    return { kind: "define", object: unit.self(parameter), key: nameOf(parameter), value: UNDEFINED, span };
  };

  const home = { ...shape.home(false), ...(isDerived && { afterSuper: prologue }) };
  const hasFields = !inConstructor && fields.length + reserved.length > 0;
  const lowerFields = (): { body: Expr } => ({ body: sequence([...reserved.map(reserve), ...initializeFields()]) });
  return {
    ...(construct && { construct: lowerFn(unit, construct, home, isDerived ? undefined : prologue) }),
    ...(hasFields && { fields: makeFn(unit, node, shape.home(false), lowerFields) }),
  };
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
  return key?.kind === "private" || (useDefineForClassFields ?? targetOf(unit) >= ts.ScriptTarget.ES2022);
}

/** The default depends on the release and on `module`. The name of the default library gives it away. */
function targetOf(unit: Unit): TS.ScriptTarget {
  const options = unit.project.program.getCompilerOptions();
  const isModern = (): boolean => /^lib\.es(next|202[2-9]|20[3-9])/.test(ts.getDefaultLibFileName(options));
  return options.target ?? (isModern() ? ts.ScriptTarget.ES2022 : ts.ScriptTarget.ES5);
}
